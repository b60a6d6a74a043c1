#include "stats/student.h"

#include <math.h>

/* From here on, t and the normal distribution agree to five digits. */
#define NORMAL_DOF 1e6

enum {
    FRACTION_TERMS = 2000,
    BISECTIONS = 60,
};

/* Term n of the incomplete beta function's continued fraction, 1 / (1 + d1 / (1 + d2 / ...)). */
static double fraction_term(int n, double a, double b, double x)
{
    int m = n / 2;
    double numerator = n % 2 ? -(a + m) * (a + b + m) : m * (b - m);
    return numerator * x / ((a + n - 1) * (a + n));
}

static double away_from_zero(double value)
{
    return fabs(value) < 1e-300 ? 1e-300 : value;
}

/* The regularised incomplete beta function by Lentz's method, for x below about a / (a + b). */
static double incomplete_beta(double a, double b, double x)
{
    double fraction = 1, c = 1, d = 0;
    for (int n = 1; n < FRACTION_TERMS; n++) {
        double term = fraction_term(n, a, b, x);
        d = 1 / away_from_zero(1 + term * d);
        c = away_from_zero(1 + term / c);
        fraction *= c * d;
        if (fabs(c * d - 1) < 1e-13)
            break;
    }
    double log_beta = lgamma(a) + lgamma(b) - lgamma(a + b);
    return exp(a * log(x) + b * log1p(-x) - log_beta) / (a * fraction);
}

double student_tail(double t, double dof)
{
    if (dof > NORMAL_DOF)
        return erfc(fabs(t) / M_SQRT2);
    double a = dof / 2, b = 0.5, x = dof / (dof + t * t);
    return x < (a + 1) / (a + b + 2) ? incomplete_beta(a, b, x) : 1 - incomplete_beta(b, a, 1 - x);
}

double student_critical(double alpha, double dof)
{
    double low = 0, high = 2;
    while (student_tail(high, dof) > alpha) {
        low = high;
        high *= 2;
    }
    for (int i = 0; i < BISECTIONS && high - low > 1e-7 * high; i++) {
        double middle = (low + high) / 2;
        *(student_tail(middle, dof) > alpha ? &low : &high) = middle;
    }
    return (low + high) / 2;
}
