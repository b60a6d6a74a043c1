/* What a site's time means for the pace of a run. States say which call a thread was in;
 * activities say whether it was working or waiting, and for whom. */
#pragma once

#include "model/run.h"

enum activity activity_of(const struct site *site);

/* Whether it is a thread's own work, which a programmer can make faster. */
bool activity_is_work(enum activity activity);

/* The part of a site's time for which it kept a CPU usefully busy. */
double activity_cpu_seconds(const struct site *site);
