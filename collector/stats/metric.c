#include "stats/metric.h"

#include "base/each.h"
#include "base/name.h"

#include <math.h>
#include <string.h>

static double latency(struct metric metric, const struct run *run)
{
    struct histogram histogram = {0};
    FOR_EACH (struct op, op, run->ops)
        if (op->name == metric.op)
            histogram_add(&histogram, op);
    return histogram_statistic(&histogram, metric.statistic);
}

static const struct {
    const char *unit;
    enum counter counter;
    const char *name, *title;
    const char *name_per_work, *title_per_work; /* if it adds up */
} metrics[METRIC_KIND_COUNT] = {
    [METRIC_ELAPSED] = {"seconds", COUNTER_COUNT, "elapsed", "Elapsed time", "time_per_work",
                        "Time per unit of work"},
    [METRIC_LATENCY] = {.unit = "seconds", .counter = COUNTER_COUNT}, /* named for its op */
    [METRIC_CPU] = {"seconds", COUNTER_CPU, "cpu", "CPU time", "cpu_per_work",
                    "CPU time per unit of work"},
    [METRIC_PEAK_RSS] = {"bytes", COUNTER_PEAK_RSS, "peak_rss", .title = "Peak memory"},
    [METRIC_ALLOCATED_BYTES] = {"bytes", COUNTER_ALLOCATED_BYTES, "allocated_bytes", "Allocated",
                                "allocated_bytes_per_work", "Allocated per unit of work"},
    [METRIC_INSTRUCTIONS] = {"instructions", COUNTER_INSTRUCTIONS, "instructions", "Instructions",
                             "instructions_per_work", "Instructions per unit of work"},
    [METRIC_REPORTED_TIME] = {"seconds", COUNTER_REPORTED_TIME, "reported",
                              .title = "Reported time"},
    [METRIC_REPORTED] = {"count", COUNTER_REPORTED, "reported", .title = "Reported figure"},
};

bool metric_parse(const char *text, struct metric *metric)
{
    for (enum metric_kind kind = 0; kind < METRIC_REPORTED_TIME; kind++)
        if (g_strcmp0(text, metrics[kind].name) == 0) {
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

bool metric_adds_up(struct metric metric)
{
    return metrics[metric.kind].name_per_work;
}

const char *metric_name(struct metric metric, enum basis basis)
{
    if (metric.op)
        return name_printf("%s:%s", metric.op, statistic_name(metric.statistic));
    return basis == BASIS_PER_WORK && metric_adds_up(metric) ? metrics[metric.kind].name_per_work
                                                             : metrics[metric.kind].name;
}

const char *metric_title(struct metric metric, enum basis basis)
{
    if (metric.op)
        return name_printf("Latency of %s, %s", metric.op, statistic_name(metric.statistic));
    if (basis == BASIS_PER_RUN || !metric_adds_up(metric))
        return metrics[metric.kind].title;
    return basis == BASIS_PER_WORK ? metrics[metric.kind].title_per_work
                                   : name_printf("%s per second", metrics[metric.kind].title);
}

const char *metric_unit(struct metric metric)
{
    return metrics[metric.kind].unit;
}

bool metric_is_time(struct metric metric)
{
    return strcmp(metric_unit(metric), "seconds") == 0;
}

bool metric_is_memory(struct metric metric)
{
    return strcmp(metric_unit(metric), "bytes") == 0;
}

enum counter metric_counter(struct metric metric)
{
    return metrics[metric.kind].counter;
}

double metric_of_run(struct metric metric, enum basis basis, const struct run *run)
{
    if (metric.op)
        return latency(metric, run);
    double divisor = metric_adds_up(metric) ? basis_divisor(basis, run) : 1;
    if (metric.kind != METRIC_ELAPSED)
        return run->counters.values[metric_counter(metric)] / divisor;
    return basis == BASIS_PER_SECOND ? NAN : run->elapsed / divisor; /* which would always be 1 */
}

bool metric_is_known(struct metric metric, const GPtrArray *runs)
{
    FOR_EACH (struct run, run, runs)
        if (isnan(metric_of_run(metric, BASIS_PER_RUN, run)))
            return false;
    return runs->len > 0;
}
