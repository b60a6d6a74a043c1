#include "stats/metric.h"

#include "base/each.h"
#include "base/name.h"

#include <math.h>
#include <string.h>

/* A run's length per second says nothing. */
static double elapsed(G_GNUC_UNUSED struct metric metric, enum basis basis, const struct run *run)
{
    return basis == BASIS_PER_SECOND ? NAN : run->elapsed / basis_divisor(basis, run);
}

static double latency(struct metric metric, G_GNUC_UNUSED enum basis basis, const struct run *run)
{
    struct histogram histogram = {0};
    FOR_EACH (struct op, op, run->ops)
        if (op->name == metric.op)
            histogram_add(&histogram, op);
    return histogram_statistic(&histogram, metric.statistic);
}

static const struct {
    const char *unit;
    double (*of_run)(struct metric metric, enum basis basis, const struct run *run);
    const char *names[2], *titles[2]; /* per run, and per unit of work */
} metrics[METRIC_KIND_COUNT] = {
    [METRIC_ELAPSED] = {"seconds",
                        elapsed,
                        {"elapsed", "time_per_work"},
                        {"Elapsed time", "Time per unit of work"}},
    [METRIC_LATENCY] = {"seconds", latency, {0}, {0}}, /* named for its op */
};

bool metric_parse(const char *text, struct metric *metric)
{
    for (enum metric_kind kind = 0; kind < METRIC_KIND_COUNT; kind++)
        if (g_strcmp0(text, metrics[kind].names[0]) == 0) {
            *metric = (struct metric){.kind = kind};
            return true;
        }
    const char *colon = strrchr(text, ':');
    for (enum statistic statistic = 0; colon && colon != text && statistic < STATISTIC_COUNT;
         statistic++)
        if (strcmp(colon + 1, statistic_name(statistic)) == 0) {
            *metric =
                (struct metric){METRIC_LATENCY, name_intern_length(text, colon - text), statistic};
            return true;
        }
    return false;
}

const char *metric_name(struct metric metric, enum basis basis)
{
    return metric.op ? name_printf("%s:%s", metric.op, statistic_name(metric.statistic))
                     : metrics[metric.kind].names[basis == BASIS_PER_WORK];
}

const char *metric_title(struct metric metric, enum basis basis)
{
    return metric.op ? name_printf("Latency of %s, %s", metric.op, statistic_name(metric.statistic))
                     : metrics[metric.kind].titles[basis == BASIS_PER_WORK];
}

const char *metric_unit(struct metric metric)
{
    return metrics[metric.kind].unit;
}

double metric_of_run(struct metric metric, enum basis basis, const struct run *run)
{
    return metrics[metric.kind].of_run(metric, basis, run);
}
