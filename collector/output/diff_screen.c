#include "output/diff.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "output/draft.h"
#include "output/limit_text.h"
#include "output/spot_words.h"
#include "output/story.h"
#include "output/table.h"

#include <math.h>
#include <stdlib.h>

#define ROW_SHARE 0.12 /* of the largest change, for a finding to earn a row */

enum {
    MOST_ROWS = 6,
    FEWEST_ROWS = 2,
    MOST_WARNINGS = 3,
    MOST_MOVES = 3,
    BAR_COLUMNS = 10,
    HANG = 2,
};

/* How much the screen shows. It is cut back until it fits. */
struct extent {
    unsigned rows, warnings;
    bool tail, moves;
};

static void print_outcome(const struct comparison *comparison, const struct terminal *terminal)
{
    static const enum style styles[VERDICT_COUNT] = {
        [VERDICT_INCONCLUSIVE] = STYLE_CAUTION,
        [VERDICT_FASTER] = STYLE_BETTER,
        [VERDICT_SLOWER] = STYLE_WORSE,
        [VERDICT_UNCHANGED] = STYLE_STRONG,
    };
    enum verdict verdict = comparison->outcome.verdict;
    terminal_paragraph(terminal, HANG, "%s",
                       terminal_styled(terminal, STYLE_STRONG, story_outcome(comparison)));
    terminal_paragraph(terminal, HANG, "Verdict: %s. %s",
                       terminal_styled(terminal, styles[verdict], verdict_name(verdict)),
                       story_evidence(comparison));
    const char *noise_floor = story_noise_floor(comparison);
    if (noise_floor)
        terminal_paragraph(terminal, HANG, "%s", noise_floor);
}

static void print_shift(const struct comparison *comparison, const struct terminal *terminal)
{
    const char *headline = story_headline(comparison), *shift = story_shift(comparison);
    terminal_blank_line(terminal);
    terminal_paragraph(terminal, 0, "%s%s%s",
                       headline ? terminal_styled(terminal, STYLE_STRONG, headline) : "",
                       headline && shift ? " " : "", shift ? shift : "");
}

static double change_at(const GPtrArray *findings, unsigned index)
{
    return index < findings->len ? fabs(((struct finding *)findings->pdata[index])->spot.change)
                                 : 0;
}

static void add_rows(struct table *table, const struct comparison *comparison,
                     const GPtrArray *findings, unsigned count, const struct terminal *terminal)
{
    const char *unit = comparison->unit;
    double largest =
        fmax(change_at(comparison->findings.shrank, 0), change_at(comparison->findings.grew, 0));
    for (unsigned i = 0; i < count; i++) {
        const struct finding *finding = findings->pdata[i];
        const struct spot *spot = &finding->spot;
        enum style style = spot->change < 0 ? STYLE_BETTER : STYLE_WORSE;
        table_add_row(
            table, state_name(spot->place.state), words_finding_where(finding),
            format_weight(spot->amount[SIDE_A].weight, unit),
            format_weight(spot->amount[SIDE_B].weight, unit),
            terminal_styled(terminal, style, format_weight_change(spot->change, unit)),
            terminal_styled(terminal, style, text_bar(fabs(spot->change) / largest, BAR_COLUMNS)));
        table_add_note(table, words_finding_details(finding));
    }
}

static bool names_an_offset(const GPtrArray *findings, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (function_is_unnamed(words_finding_where(findings->pdata[i])))
            return true;
    return false;
}

static void print_findings(const struct comparison *comparison, unsigned rows,
                           const struct terminal *terminal)
{
    const GPtrArray *shrank = comparison->findings.shrank, *grew = comparison->findings.grew;
    unsigned less = MIN(shrank->len, 1), more = MIN(grew->len, 1);
    if (!less && !more)
        return;
    double least = ROW_SHARE * fmax(change_at(shrank, 0), change_at(grew, 0));
    while (less + more < rows && fmax(change_at(shrank, less), change_at(grew, more)) >= least)
        ++*(change_at(shrank, less) >= change_at(grew, more) ? &less : &more);

    const char *grouped_by = comparison->sides[SIDE_A].profile->grouped_by;
    g_autoptr(Table) table = table_create("lnrrrl");
    table_add_heading(table, "state", grouped_by ? grouped_by : "function", "before", "after",
                      "change");
    add_rows(table, comparison, shrank, less, terminal);
    add_rows(table, comparison, grew, more, terminal);
    terminal_blank_line(terminal);
    table_print(table, terminal);

    const char *offsets = names_an_offset(shrank, less) || names_an_offset(grew, more)
                              ? "; stripped code goes by its offset"
                              : "";
    unsigned left_out = shrank->len + grew->len - less - more;
    const char *rest =
        left_out ? name_printf("; %s below", format_counted(left_out, "smaller change")) : "";
    terminal_paragraph(
        terminal, HANG, "  %s",
        terminal_styled(terminal, STYLE_FAINT,
                        name_printf("(%s%s%s)", story_basis(comparison), offsets, rest)));
}

static void print_moves(const GPtrArray *moves, const struct terminal *terminal)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(moves->len, MOST_MOVES); i++)
        g_string_append_printf(list, "%s%s", i ? "; " : "", story_move(moves->pdata[i]));
    if (moves->len > MOST_MOVES)
        g_string_append_printf(list, "; and %u more", moves->len - MOST_MOVES);
    if (moves->len)
        terminal_paragraph(terminal, HANG, "Moved, not saved: %s.", list->str);
}

/* Of the op that is the outcome, or else of the one with the most time. */
static void print_tail(const struct comparison *comparison, const struct terminal *terminal)
{
    const char *wanted = comparison->outcome.metric.op;
    FOR_EACH (struct op_change, change, comparison->ops) {
        if ((wanted && change->op != wanted) || !change->latency[SIDE_A] ||
            !change->latency[SIDE_B])
            continue;
        terminal_paragraph(terminal, HANG, "Tail of %s before: %s.", change->op,
                           words_tail(change->latency[SIDE_A]));
        terminal_paragraph(terminal, HANG, "Tail of %s after: %s.", change->op,
                           words_tail(change->latency[SIDE_B]));
        return;
    }
}

static unsigned count_serious(const GPtrArray *warnings)
{
    unsigned count = 0;
    FOR_EACH (struct warning, warning, warnings)
        count += !warning_is_minor(warning);
    return count;
}

static void print_warnings(const GPtrArray *warnings, unsigned count,
                           const struct terminal *terminal)
{
    terminal_warnings(terminal, &(GPtrArray){warnings->pdata, count});
    unsigned more = count_serious(warnings) - count;
    if (more)
        terminal_paragraph(terminal, HANG, "%s below.",
                           format_counted(more, count ? "more warning" : "warning"));
}

static void print_context(const struct comparison *comparison, const struct extent *extent,
                          const struct terminal *terminal)
{
    struct draft draft;
    draft_open(&draft, terminal);
    const char *allocator = story_allocator(comparison);
    if (allocator)
        terminal_paragraph(&draft.terminal, HANG, "%s", allocator);
    if (extent->moves)
        print_moves(comparison->moves, &draft.terminal);
    if (extent->tail)
        print_tail(comparison, &draft.terminal);
    limit_text_shift(&draft.terminal, comparison->sides[SIDE_A].limit,
                     comparison->sides[SIDE_B].limit, comparison->amdahl_change,
                     comparison->outcome.metric.op ? NAN : comparison->outcome.change);
    print_warnings(comparison->warnings, extent->warnings, &draft.terminal);
    char *text = draft_close(&draft);
    fprintf(terminal->out, "%s%s", *text ? "\n" : "", text);
    free(text);
}

static unsigned count_lines(const char *text)
{
    unsigned lines = 0;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

static bool cut_back(struct extent *extent)
{
    if (extent->warnings > 1)
        extent->warnings--;
    else if (extent->rows > FEWEST_ROWS)
        extent->rows--;
    else if (extent->moves)
        extent->moves = false;
    else if (extent->tail)
        extent->tail = false;
    else if (extent->warnings)
        extent->warnings = 0;
    else
        return false;
    return true;
}

unsigned diff_print_first_screen(const struct comparison *comparison,
                                 const struct terminal *terminal)
{
    struct extent extent = {MOST_ROWS, MIN(count_serious(comparison->warnings), MOST_WARNINGS),
                            true, true};
    for (bool done = false; !done;) {
        struct draft draft;
        draft_open(&draft, terminal);
        print_outcome(comparison, &draft.terminal);
        print_shift(comparison, &draft.terminal);
        print_findings(comparison, extent.rows, &draft.terminal);
        print_context(comparison, &extent, &draft.terminal);
        char *text = draft_close(&draft);
        done = count_lines(text) <= DIFF_FIRST_SCREEN_LINES || !cut_back(&extent);
        if (done)
            fputs(text, terminal->out);
        free(text);
    }
    return extent.warnings;
}
