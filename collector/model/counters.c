#include "model/counters.h"

#include <math.h>

#define X(id, field, key, adds_up) {key, adds_up},
static const struct {
    const char *key;
    bool adds_up;
} table[] = {COUNTERS(X)};
#undef X

struct counters counters_unknown(void)
{
    struct counters counters;
    FOR_EACH_COUNTER (counter)
        counters.values[counter] = NAN;
    return counters;
}

const char *counter_key(enum counter counter)
{
    return table[counter].key;
}

bool counter_adds_up(enum counter counter)
{
    return table[counter].adds_up;
}

void counters_overlay(struct counters *counters, const struct counters *better)
{
    FOR_EACH_COUNTER (counter)
        if (!isnan(better->values[counter]))
            counters->values[counter] = better->values[counter];
}

void counters_add(struct counters *counters, const struct counters *more)
{
    FOR_EACH_COUNTER (counter) {
        double *value = &counters->values[counter], sum = *value + more->values[counter];
        *value = table[counter].adds_up && !isnan(sum) ? sum : fmax(*value, more->values[counter]);
    }
}

void counters_forget_sums(struct counters *counters)
{
    FOR_EACH_COUNTER (counter)
        if (table[counter].adds_up)
            counters->values[counter] = NAN;
}
