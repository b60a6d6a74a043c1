#include "output/report.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "output/limit_text.h"
#include "output/overview_text.h"
#include "output/spot_words.h"

#include <math.h>

#define ROW_SHARE 0.005 /* of the work, for a spot to earn a row */
#define NOTABLE_SHARE 0.05

enum {
    MOST_THREADS = 8,
    MOST_OPS = 10,
    MOST_LABEL_SETS = 10,
    BAR_COLUMNS = 10,
    HANG = 2,
};

/* "cpu 52%, lock 47%" */
static const char *main_states(const double ledger[STATE_COUNT], double total)
{
    const double notable = 0.05;
    g_autoptr(GString) list = g_string_new(NULL);
    for (enum state state = 0; state < STATE_COUNT; state++)
        if (ledger[state] > notable * total)
            g_string_append_printf(list, "%s%s %s", list->len ? ", " : "", state_name(state),
                                   format_share(ledger[state] / total));
    return name_intern(list->str);
}

static void print_opening(const struct summary *summary, const struct terminal *terminal)
{
    const struct overview *overview = &summary->overview;
    const struct profile *profile = overview->profile;
    terminal_paragraph(terminal, HANG, "%s: %s.", profile->source, overview_description(overview));
    const char *elapsed = overview_elapsed(overview), *work = overview_work(overview);
    if (elapsed)
        terminal_paragraph(terminal, HANG, "%s%s%s",
                           terminal_styled(terminal, STYLE_STRONG, elapsed), work ? " " : "",
                           work ? work : "");
    if (profile_is_recording(profile) && overview->total > 0)
        terminal_paragraph(terminal, HANG, "Thread time: %s (%s).",
                           format_duration(overview->total),
                           main_states(overview->ledger, overview->total));
    const char *contention = words_allocator_lock(summary->allocator);
    if (contention && overview->ledger[STATE_ALLOCATOR] > NOTABLE_SHARE * summary->working_total)
        terminal_paragraph(terminal, HANG, "%s.", words_capitalised(contention));
    limit_text_summary(terminal, overview->limit);
    terminal_warnings(terminal, summary->warnings);
}

static void print_working(const struct summary *summary, const struct terminal *terminal)
{
    const struct profile *profile = summary->overview.profile;
    if (!summary->working->len)
        return;
    terminal_heading(terminal, profile_is_in_seconds(profile)
                                   ? "Where threads worked or were held up: thread time per run"
                                   : name_printf("Where the %s went", profile->unit));
    g_autoptr(Table) table = table_create("lnrrl");
    table_add_heading(table, "state", profile->grouped_by ? profile->grouped_by : "function", "own",
                      "share");
    FOR_EACH (struct spot, spot, summary->working) {
        double weight = spot->amount[SIDE_A].weight, share = weight / summary->working_total;
        if (share < ROW_SHARE && spot != summary->working->pdata[0])
            break;
        table_add_row(table, state_name(spot->place.state), words_where(spot),
                      format_weight(weight, profile->unit), format_share(share),
                      text_bar(share, BAR_COLUMNS));
        table_add_note(table, words_details(spot));
    }
    table_print(table, terminal);
    terminal_paragraph(
        terminal, HANG, "  %s",
        terminal_styled(terminal, STYLE_FAINT,
                        name_printf("(shares are of %s)",
                                    format_weight(summary->working_total, profile->unit))));
}

static void print_waiting(const struct summary *summary, const struct terminal *terminal)
{
    g_autoptr(Table) table = table_create("lnlnrl");
    table_add_heading(table, "state", "function", "call", "threads", "time");
    unsigned rows = 0;
    FOR_EACH (struct spot, spot, summary->waiting) {
        const struct amount *amount = &spot->amount[SIDE_A];
        if (amount->weight < ROW_SHARE * summary->overview.elapsed && !amount->still_waiting)
            continue;
        table_add_row(table, state_name(spot->place.state), words_where(spot), spot->place.call,
                      words_threads(spot), format_duration(amount->weight),
                      amount->still_waiting ? "still waiting" : NULL);
        rows++;
    }
    if (!rows)
        return;
    terminal_heading(terminal, "Where threads were parked: waiting for work, a peer or a timer");
    table_print(table, terminal);
}

static void print_ledger(const struct overview *overview, const struct terminal *terminal)
{
    if (!profile_is_recording(overview->profile) || overview->total == 0)
        return;
    terminal_heading(terminal, "Ledger: the time of all threads added up, per run");
    g_autoptr(Table) table = table_create("lrrl");
    table_add_row(table, "all", format_duration(overview->total), format_share(1),
                  isnan(overview->running)
                      ? NULL
                      : name_printf("%s running, %s waiting", format_duration(overview->running),
                                    format_duration(fmax(overview->total - overview->running, 0))));
    for (enum state state = 0; state < STATE_COUNT; state++)
        table_add_row(table, state_name(state), format_duration(overview->ledger[state]),
                      format_share(overview->ledger[state] / overview->total),
                      state_meaning(state));
    table_print(table, terminal);
    overview_print_allocations(overview, NULL, terminal);
}

static void print_ops(const GPtrArray *latencies, const struct terminal *terminal)
{
    if (!latencies->len)
        return;
    terminal_heading(terminal, "Ops");
    g_autoptr(Table) table = latency_table_create();
    bool has_marks = false;
    for (unsigned i = 0; i < MIN(latencies->len, MOST_OPS); i++) {
        const struct latency *latency = latencies->pdata[i];
        latency_table_add(table, latency->op, latency);
        for (unsigned j = 0; j < MIN(latency->by_labels->len, MOST_LABEL_SETS); j++) {
            const struct latency *part = latency->by_labels->pdata[j];
            latency_table_add(table, name_printf("  %s", part->labels ? part->labels : "no labels"),
                              part);
        }
        table_add_note(table, words_tail(latency));
        has_marks |= latency_has_marks(latency);
    }
    latency_table_print(table, has_marks, terminal);
}

static void print_threads(const struct summary *summary, const struct terminal *terminal)
{
    const GPtrArray *threads = summary->threads;
    if (threads->len < 2 || !profile_is_recording(summary->overview.profile))
        return;
    terminal_heading(terminal, summary->overview.profile->runs->len > 1
                                   ? "Threads of the newest run, busiest first"
                                   : "Threads, busiest first");
    g_autoptr(Table) table = table_create("rnrn");
    table_add_heading(table, "id", "name", "lifetime", "spent in");
    for (unsigned i = 0; i < MIN(threads->len, MOST_THREADS); i++) {
        const struct thread *thread = threads->pdata[i];
        const char *name = thread->name ? thread->name : "?";
        table_add_row(table, name_printf("%d", thread->tid),
                      thread->count > 1 ? name_printf("%s ×%u", name, thread->count) : name,
                      format_duration(thread->lifetime),
                      main_states(thread->ledger, thread->lifetime));
    }
    table_print(table, terminal);
    if (threads->len > MOST_THREADS)
        terminal_paragraph(terminal, HANG, "  And %s more, which --json lists.",
                           format_count(threads->len - MOST_THREADS));
}

static void print_provenance(const struct run *run, const struct terminal *terminal)
{
    if (!run->facts->len)
        return;
    terminal_heading(terminal, "How it was recorded");
    g_autoptr(Table) table = table_create("nn");
    FOR_EACH (struct fact, fact, run->facts)
        table_add_row(table, fact->key, fact->value);
    table_print(table, terminal);
}

void report_print(const struct summary *summary, const struct terminal *terminal)
{
    print_opening(summary, terminal);
    print_ops(summary->overview.latencies, terminal);
    print_working(summary, terminal);
    print_waiting(summary, terminal);
    print_ledger(&summary->overview, terminal);
    limit_text_details(terminal, "How busy each resource is", summary->overview.limit);
    print_threads(summary, terminal);
    print_provenance(summary->newest, terminal);
}
