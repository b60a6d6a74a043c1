/* Memory, faults, switches and the processor's counts. */
#include "report/sections.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "report/words.h"

#include <math.h>

/* In the order to show them. The ledger has CPU time, and the outcome what was reported. */
static const struct counter_words {
    enum counter counter;
    const char *title, *unit;
} rows[] = {
    {COUNTER_PROCESSES, "processes", "count"},
    {COUNTER_PEAK_RSS, "peak memory", "bytes"},
    {COUNTER_ALLOCATED_BYTES, "allocated", "bytes"},
    {COUNTER_ALLOCATIONS, "allocations", "count"},
    {COUNTER_MINOR_FAULTS, "page faults", "count"},
    {COUNTER_MAJOR_FAULTS, "page faults from disk", "count"},
    {COUNTER_VOLUNTARY_SWITCHES, "voluntary switches", "count"},
    {COUNTER_INVOLUNTARY_SWITCHES, "involuntary switches", "count"},
    {COUNTER_INSTRUCTIONS, "instructions", "count"},
    {COUNTER_CYCLES, "cycles", "count"},
    {COUNTER_CACHE_MISSES, "cache misses", "count"},
};

static const char *figure(const struct counter_words *row, const struct counters *counters)
{
    return format_weight(counters->values[row->counter], row->unit);
}

static double per_cycle(const struct counters *counters)
{
    return counters->instructions / counters->cycles;
}

static const char *cause_words(const struct finding *finding)
{
    const struct hotspot *hotspot = &finding->hotspot;
    if (hotspot->state != STATE_ALLOCATOR)
        return name_printf("Most of the switches go with %s.", words_joined(words_phrase(hotspot)));
    return name_printf("%s %s is allocated %s.", format_bytes(fabs(hotspot->change)),
                       hotspot->change < 0 ? "less" : "more", words_finding_phrase(finding).where);
}

static void add_cycles_change(struct section *section, const struct counter_changes *changes)
{
    const struct counters *a = &changes->sides[SIDE_A], *b = &changes->sides[SIDE_B];
    bool grew = b->cycles > a->cycles;
    const char *cause = changes->cycles == CYCLES_BY_INSTRUCTIONS
                            ? name_printf("it runs %s instructions", grew ? "more" : "fewer")
                            : name_printf("its instructions stall %s", grew ? "more" : "less");
    section_add(
        section, BLOCK_PARAGRAPH,
        "Cycles changed by %s, mostly because %s: instructions %s, and per cycle %.2f → %.2f.",
        format_change(b->cycles / a->cycles - 1), cause,
        format_change(b->instructions / a->instructions - 1), per_cycle(a), per_cycle(b));
}

void add_counter_changes(struct section *section, const struct comparison *comparison)
{
    const struct counter_changes *changes = &comparison->counters;
    g_autoptr(GString) list = g_string_new(NULL);
    g_autoptr(GString) causes = g_string_new(NULL);
    for (const struct counter_words *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        if (!changes->is_large[row->counter] || row->counter == COUNTER_CYCLES ||
            row->counter == metric_counter(comparison->outcome.metric))
            continue;
        g_string_append_printf(list, "%s%s %s → %s", list->len ? "; " : "", row->title,
                               figure(row, &changes->sides[SIDE_A]),
                               figure(row, &changes->sides[SIDE_B]));
        const struct finding *cause = changes->cause[row->counter];
        bool is_in_findings = cause && cause->hotspot.unit == comparison->unit &&
                              cause->hotspot.state == STATE_ALLOCATOR;
        if (cause && !is_in_findings && !strstr(causes->str, cause_words(cause)))
            g_string_append_printf(causes, " %s", cause_words(cause));
    }
    if (list->len)
        section_add(section, BLOCK_PARAGRAPH, "Also changed%s: %s.%s",
                    comparison->basis == BASIS_PER_RUN
                        ? ""
                        : name_printf(", with counts %s", basis_phrase(comparison->basis)),
                    list->str, causes->str);
    if (changes->cycles != CYCLES_STEADY)
        add_cycles_change(section, changes);
}

static void add_row(struct block *table, const char *title, const char *before, const char *after,
                    double a, double b)
{
    table_add_row(table, title, before, after,
                  after && a > 0 && a != b ? format_change(b / a - 1) : NULL);
}

void counters_section(GPtrArray *document, const struct overview *overview,
                      const struct counters *a, const struct counters *b)
{
    const struct counters *last = b ?: a;
    const struct run *run = profile_newest_run(overview->profile);
    struct section *section = document_add_section(document, "counters", "Memory and counters",
                                                   basis_phrase(overview->basis));
    struct block *table = NULL;
    for (const struct counter_words *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        double before = a->values[row->counter], after = last->values[row->counter];
        if (!(fmax(before, after) > (row->counter == COUNTER_PROCESSES)))
            continue;
        if (!table && (table = section_add_table(section, "lrrr")) && b)
            table_add_heading(table, "", "before", "after", "change");
        add_row(table, row->title, figure(row, a), b ? figure(row, b) : NULL, before, after);
    }
    if (!table)
        return;
    if (!isnan(per_cycle(a) + per_cycle(last)))
        add_row(table, "instructions per cycle", name_printf("%.2f", per_cycle(a)),
                b ? name_printf("%.2f", per_cycle(b)) : NULL, per_cycle(a), per_cycle(last));
    if (last->peak_rss > 0 && (overview->processes > 1 || overview->basis != BASIS_PER_RUN))
        section_add(section, BLOCK_NOTE, "The peak is that of the largest single process.");
    if (last->allocations > 0 && run->is_window)
        section_add(section, BLOCK_NOTE, "Within a range, allocations are estimated from samples.");
    if (isnan(last->instructions) && run->why_no_hardware_counters)
        section_add(section, BLOCK_NOTE, "Instructions and cycles are missing, because %s.",
                    run->why_no_hardware_counters);
}
