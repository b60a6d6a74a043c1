/* What was recorded, where and how. */
#include "report/sections.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "base/text.h"
#include "report/words.h"

#include <math.h>

enum {
    COMMAND_COLUMNS = 60
};

const char *weight_noun(const struct profile *profile)
{
    return profile->column == VALUE_SECONDS  ? "thread time"
           : profile->column == VALUE_ON_CPU ? "CPU time"
           : profile->column == VALUE_BYTES  ? "bytes allocated"
                                             : profile->unit;
}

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
    /* A process that executes another program is recorded anew, with its main thread. */
    double processes = fmin(overview->processes, overview->counters.processes * overview->divisor);
    double threads = round(overview->threads - (overview->processes - processes));
    processes = round(processes);
    return name_printf(
        "%s of %s%s; %s%s, %s", format_counted(profile->runs->len, "run"),
        text_cut(command, COMMAND_COLUMNS), dates(profile->runs), format_counted(threads, "thread"),
        processes > 1 ? name_printf(" in %s processes", format_count(processes)) : "",
        format_counted(overview->cpus, "CPU"));
}

static void add_comparison_notes(struct section *section, const struct comparison *comparison)
{
    FOR_EACH_SIDE (side) {
        const struct overview *overview = &comparison->sides[side];
        const char *work = overview->work > 0
                               ? name_printf("; %s of work", format_counted(overview->work, "unit"))
                               : "";
        section_add(section, BLOCK_NOTE, "%s is %s: %s%s.", words_capitalised(side_name(side)),
                    overview->profile->source, overview_description(overview), work);
    }
    const double *cost = comparison->agent_cost;
    if (!isnan(comparison->outcome.correlation))
        section_add(section, BLOCK_NOTE, "The two runs of a pair have a correlation of %.2f.",
                    comparison->outcome.correlation);
    if (comparison->experiment && comparison->experiment->is_duet)
        section_add(
            section, BLOCK_NOTE,
            "The sides ran at once on one CPU, so only their CPU time is shown. They shared "
            "its caches, and a change in cache use may read differently alone.");
    if (!isnan(cost[SIDE_A] + cost[SIDE_B]))
        section_add(section, BLOCK_NOTE,
                    "The outcome is from runs without profiling. Profiled runs took %s (before) "
                    "and %s (after): the agent's cost, and noise.",
                    format_change(cost[SIDE_A]), format_change(cost[SIDE_B]));
    if (comparison->findings.tested && comparison->findings.sites_tested > 1)
        section_add(section, BLOCK_NOTE,
                    "The findings' intervals allow for %u places having been tested.",
                    comparison->findings.sites_tested);
}

void provenance_section(GPtrArray *document, const struct overview *a, const struct overview *b,
                        const struct comparison *comparison)
{
    struct section *section = document_add_section(
        document, "provenance", b ? "What was compared" : "How it was recorded", NULL);
    if (comparison)
        add_comparison_notes(section, comparison);
    const struct run *before = profile_newest_run(a->profile),
                     *after = profile_newest_run((b ?: a)->profile);
    if (!before->facts->len && !after->facts->len)
        return;
    struct block *table = section_add_table(section, "ntt");
    if (b)
        table_add_heading(table, "", "before", "after, if it differs");
    FOR_EACH (struct fact, fact, before->facts) {
        const char *later = run_fact(after, fact->key) ?: "none";
        table_add_row(table, fact->key, fact->value, later == fact->value ? NULL : later);
    }
    FOR_EACH (struct fact, fact, after->facts)
        if (!run_fact(before, fact->key))
            table_add_row(table, fact->key, "none", fact->value);
}
