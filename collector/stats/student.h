/* Student's t distribution. `dof` is positive, and INFINITY gives the normal distribution. */
#pragma once

/* The chance of a value at least as far from zero as `t`, on either side. */
double student_tail(double t, double dof);

/* The `t` whose two-sided tail is `alpha`: 1.96 for 0.05 and INFINITY. */
double student_critical(double alpha, double dof);
