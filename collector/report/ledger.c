/* All of the threads' time by state, and thread by thread. */
#include "report/sections.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "classify/threads.h"

#include <math.h>

#define MAIN_STATE_SHARE 0.05

enum {
    MOST_THREADS = 8
};

const char *ledger_main_states(const double ledger[STATE_COUNT], double total)
{
    g_autoptr(GString) list = g_string_new(NULL);
    FOR_EACH_STATE (state)
        if (ledger[state] > MAIN_STATE_SHARE * total)
            g_string_append_printf(list, "%s%s %s", list->len ? ", " : "", state_name(state),
                                   format_share(ledger[state] / total));
    return name_intern(list->str);
}

/* `whole` is NAN for two sides. */
static void add_row(struct block *table, const char *name, double a, double b, double whole,
                    const char *meaning)
{
    if (isnan(whole))
        table_add_row(table, name, format_duration(a), format_duration(b),
                      format_weight_change(b - a, "seconds"), meaning);
    else
        table_add_row(table, name, format_duration(a), format_share(a / whole), NULL, meaning);
}

static void add_comparison_notes(struct section *section, const struct comparison *comparison)
{
    const double *agent = comparison->agent_time;
    if (agent[SIDE_A] + agent[SIDE_B] > 0 &&
        comparison->sides[SIDE_A].profile->column == VALUE_SECONDS)
        section_add(section, BLOCK_NOTE,
                    "Of cpu, %s → %s is the profiler's own, and is left out of the findings.",
                    format_duration(agent[SIDE_A]), format_duration(agent[SIDE_B]));
    if (!isnan(comparison->findings.common_factor))
        section_add(section, BLOCK_NOTE,
                    "A typical %s now takes %s the CPU time. The machine's speed alone can "
                    "move that.",
                    profile_frame_kind(comparison->sides[SIDE_A].profile),
                    format_factor(comparison->findings.common_factor));
}

void ledger_section(GPtrArray *document, const struct overview *a, const struct overview *b,
                    const struct comparison *comparison)
{
    const struct overview *last = b ?: a;
    if (!profile_is_recording(a->profile) || !profile_is_recording(last->profile) ||
        a->total + last->total == 0)
        return;
    struct section *section = document_add_section(
        document, "ledger", "Ledger",
        name_printf("the time of all threads added up, %s", basis_phrase(a->basis)));
    section->is_essential = true;
    struct block *table = section_add_table(section, "srrrl");
    double whole = b ? NAN : a->total;
    table_add_heading(table, "", b ? "before" : "time", b ? "after" : "share", b ? "change" : NULL);
    add_row(table, "all", a->total, last->total, whole, NULL);
    if (!isnan(a->running + last->running)) {
        add_row(table, "  running", a->running, last->running, whole, "on a CPU, in any state");
        add_row(table, "  waiting", fmax(a->total - a->running, 0),
                fmax(last->total - last->running, 0), whole, "off it");
    }
    FOR_EACH_STATE (state)
        add_row(table, state_name(state), a->ledger[state], last->ledger[state], whole,
                state_info(state)->meaning);
    if (comparison)
        add_comparison_notes(section, comparison);
}

void threads_section(GPtrArray *document, const struct overview *overview)
{
    const struct profile *profile = overview->profile;
    g_autoptr(GPtrArray) threads = threads_busiest_first(profile_newest_run(profile));
    if (threads->len < 2 || !profile_is_recording(profile))
        return;
    struct section *section =
        document_add_section(document, "threads",
                             profile->runs->len > 1 ? "Threads of the newest run, busiest first"
                                                    : "Threads, busiest first",
                             NULL);
    struct block *table = section_add_table(section, "rnrl");
    table_add_heading(table, "id", "name", "lifetime", "spent in");
    for (unsigned i = 0; i < MIN(threads->len, MOST_THREADS); i++) {
        const struct thread *thread = threads->pdata[i];
        table_add_row(table, name_printf("%d", thread->tid), thread_title(thread),
                      format_duration(thread->lifetime),
                      ledger_main_states(thread->ledger, thread->lifetime));
    }
    if (threads->len > MOST_THREADS)
        section_add(section, BLOCK_NOTE, "And %s more, which --json lists.",
                    format_count(threads->len - MOST_THREADS));
}
