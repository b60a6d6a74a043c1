#include "stats/outcome.h"

#include "stats/series.h"
#include "stats/student.h"

#include <math.h>

/* Standard errors to spare, so that the runs suggested settle it four times in five. */
#define POWER_ERRORS 0.84

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {"inconclusive", "faster", "slower", "unchanged"};
    return names[verdict];
}

bool verdict_is_change(enum verdict verdict)
{
    return verdict == VERDICT_FASTER || verdict == VERDICT_SLOWER;
}

static double value_at(const struct outcome *outcome, const GPtrArray *runs, unsigned index)
{
    return index < runs->len ? metric_of_run(outcome->metric, outcome->basis, runs->pdata[index])
                             : NAN;
}

static void collect_values(struct outcome *outcome, const GPtrArray *a, const GPtrArray *b)
{
    for (unsigned i = 0; i < MAX(a->len, b->len); i++) {
        double values[SIDE_COUNT] = {value_at(outcome, a, i), value_at(outcome, b, i)};
        bool is_pair = values[SIDE_A] > 0 && values[SIDE_B] > 0;
        FOR_EACH_SIDE (side)
            if (outcome->paired ? is_pair : values[side] > 0)
                g_array_append_val(outcome->values[side], values[side]);
        if (outcome->paired && is_pair)
            outcome->widest_pair =
                fmax(outcome->widest_pair, fabs(values[SIDE_B] / values[SIDE_A] - 1));
    }
}

static enum verdict verdict_of(const struct outcome *outcome)
{
    if (outcome->high < 0 && outcome->change <= -outcome->min_effect)
        return VERDICT_FASTER;
    if (outcome->low > 0 && outcome->change >= outcome->min_effect)
        return VERDICT_SLOWER;
    if (outcome->low > -outcome->min_effect && outcome->high < outcome->min_effect)
        return VERDICT_UNCHANGED;
    return VERDICT_INCONCLUSIVE;
}

/* Supposes that the change measured is the true one. `deviation` is that of one pair. */
static unsigned runs_to_settle(const struct outcome *outcome, double deviation)
{
    double size = fabs(outcome->change);
    double room =
        size >= outcome->min_effect ? fabs(log1p(outcome->change)) : outcome->min_effect - size;
    unsigned runs = outcome->paired ? outcome->values[SIDE_A]->len + 1 : 3;
    while (runs < OUTCOME_MOST_RUNS_NEEDED &&
           (student_critical(OUTCOME_ALPHA, runs - 1) + POWER_ERRORS) * deviation >
               room * sqrt(runs))
        runs += 1 + runs / 10;
    return MIN(runs, OUTCOME_MOST_RUNS_NEEDED);
}

static void estimate_interval(struct outcome *outcome, const GArray *a, const GArray *b)
{
    struct estimate estimate = series_difference(a, b, outcome->paired);
    double deviation = outcome->paired ? estimate.error * sqrt(a->len)
                                       : hypot(series_deviation(a), series_deviation(b));
    /* Runs made in two batches share their batch's drift, which more runs do not average away. */
    if (!outcome->paired)
        estimate.error = deviation;
    double margin = estimate_margin(estimate, OUTCOME_ALPHA);
    outcome->low = expm1(estimate.value - margin);
    outcome->high = expm1(estimate.value + margin);
    outcome->correlation = outcome->paired ? series_correlation(a, b) : NAN;
    outcome->verdict = verdict_of(outcome);
    if (outcome->verdict == VERDICT_INCONCLUSIVE)
        outcome->runs_needed = runs_to_settle(outcome, deviation);
}

void outcome_init(struct outcome *outcome, const GPtrArray *a, const GPtrArray *b, bool paired,
                  enum basis basis, const struct outcome_rules *rules)
{
    *outcome = (struct outcome){
        .metric = rules->metric,
        .basis = basis,
        .paired = paired,
        .values = {series_create(0), series_create(0)},
        .low = NAN,
        .high = NAN,
        .widest_pair = NAN,
        .correlation = NAN,
    };
    collect_values(outcome, a, b);
    g_autoptr(GArray) logs_a = series_logarithms(outcome->values[SIDE_A]);
    g_autoptr(GArray) logs_b = series_logarithms(outcome->values[SIDE_B]);
    outcome->mean[SIDE_A] = exp(series_mean(logs_a));
    outcome->mean[SIDE_B] = exp(series_mean(logs_b));
    outcome->change = outcome->mean[SIDE_B] / outcome->mean[SIDE_A] - 1;
    outcome->min_effect =
        rules->min_effect / (rules->min_effect_is_absolute ? outcome->mean[SIDE_A] : 1);
    if (logs_a->len > 1 && logs_b->len > 1)
        estimate_interval(outcome, logs_a, logs_b);
}

void outcome_deinit(struct outcome *outcome)
{
    FOR_EACH_SIDE (side)
        g_clear_pointer(&outcome->values[side], g_array_unref);
}
