#include "output/overview_text.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"

#include <math.h>

enum {
    COMMAND_COLUMNS = 60
};

static const char *dates(const GPtrArray *runs)
{
    const struct run *oldest = runs->pdata[0], *newest = runs->pdata[runs->len - 1];
    const char *first = format_date(oldest->started), *last = format_date(newest->started);
    if (isnan(oldest->started))
        return "";
    return first == last ? name_printf(", %s", first) : name_printf(", %s to %s", first, last);
}

const char *overview_description(const struct overview *overview)
{
    const struct profile *profile = overview->profile;
    const struct run *run = profile->runs->pdata[0];
    if (!profile_is_recording(profile))
        return name_printf("a %s file%s", profile->format, dates(profile->runs));
    if (!run->processes->len)
        return "nothing recorded";
    const struct process *first = run->processes->pdata[0];
    const char *command = first->command ? first->command : first->name ? first->name : "?";
    double processes = round(overview->processes);
    return name_printf("%s of %s%s; %s%s, %s", format_counted(profile->runs->len, "run"),
                       text_shorten(command, COMMAND_COLUMNS), dates(profile->runs),
                       format_counted(round(overview->threads), "thread"),
                       processes > 1 ? name_printf(" in %s processes", format_count(processes))
                                     : "",
                       format_counted(overview->cpus, "CPU"));
}

const char *overview_elapsed(const struct overview *overview)
{
    if (!(overview->elapsed > 0))
        return NULL;
    return name_printf("Elapsed time: %s%s%s.", format_duration(overview->elapsed),
                       overview->profile->runs->len > 1 ? " per run" : "",
                       overview->complete ? "" : ", unfinished");
}

const char *overview_work(const struct overview *overview)
{
    if (!(overview->elapsed > 0 && overview->work > 0))
        return NULL;
    return name_printf("It did %s of work, one every %s.", format_counted(overview->work, "unit"),
                       format_duration(overview->elapsed / overview->work));
}

static const char *allocations(const struct overview *overview)
{
    return name_printf("%s (%s)", format_count(overview->allocations),
                       format_bytes(overview->allocated_bytes));
}

void overview_print_allocations(const struct overview *before, const struct overview *after,
                                const struct terminal *terminal)
{
    if (before->allocations > 0 || (after && after->allocations > 0))
        terminal_paragraph(terminal, 2, "  Allocations %s, counted exactly: %s%s%s.",
                           basis_phrase(before->basis), allocations(before), after ? " → " : "",
                           after ? allocations(after) : "");
}

const char *state_meaning(enum state state)
{
    static const char *const meanings[STATE_COUNT] = {
        [STATE_CPU] = "running, outside the calls below",
        [STATE_ALLOCATOR] = "in malloc, free and their relatives",
        [STATE_LOCK] = "waiting for a lock",
        [STATE_FSYNC] = "making writes durable",
        [STATE_WAIT] = "waiting for another thread",
        [STATE_IO] = "in a file, pipe or socket call",
        [STATE_IDLE] = "in a sleep, poll or join",
        [STATE_RUNQUEUE] = "ready, and waiting for a CPU",
        [STATE_OTHER] = "unexplained",
    };
    return meanings[state];
}

struct table *latency_table_create(void)
{
    struct table *table = table_create("nrrrrrrrr");
    table_add_heading(table, "op", "count", "mean", "on CPU", "p50", "p95", "p99", "p99.9", "max");
    return table;
}

static const char *statistic_cell(const struct latency *latency, enum statistic statistic)
{
    return name_printf("%s%s", latency_is_settled(latency, statistic) ? "" : "*",
                       format_duration(latency->seconds[statistic]));
}

void latency_table_add(struct table *table, const char *name, const struct latency *latency)
{
    table_add_row(table, name, format_count(latency->count),
                  statistic_cell(latency, STATISTIC_MEAN), format_duration(latency->on_cpu),
                  statistic_cell(latency, STATISTIC_P50), statistic_cell(latency, STATISTIC_P95),
                  statistic_cell(latency, STATISTIC_P99), statistic_cell(latency, STATISTIC_P999),
                  statistic_cell(latency, STATISTIC_MAX));
}

void latency_table_print(const struct table *table, bool has_marks, const struct terminal *terminal)
{
    table_print(table, terminal);
    if (has_marks)
        terminal_paragraph(terminal, 4,
                           "  * Too few to tell: p99 takes %s instances, and p99.9 %s.",
                           format_count(statistic_observations_needed(STATISTIC_P99)),
                           format_count(statistic_observations_needed(STATISTIC_P999)));
}

bool latency_has_marks(const struct latency *latency)
{
    bool has_marks = !latency_is_settled(latency, STATISTIC_P999);
    FOR_EACH (struct latency, part, latency->by_labels)
        has_marks |= latency_has_marks(part);
    return has_marks;
}
