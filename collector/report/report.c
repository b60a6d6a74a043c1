#include "report/report.h"

#include "base/each.h"
#include "base/format.h"
#include "report/headline.h"
#include "report/sections.h"

enum {
    MOST_ROWS = 6,
    FEWEST_ROWS = 2,
    MOST_WARNINGS = 3,
};

/* How much the first screen shows. */
struct screen {
    unsigned rows, warnings;
    bool tail, moves;
};

static unsigned count_serious(const GPtrArray *warnings)
{
    unsigned count = 0;
    FOR_EACH (struct warning, warning, warnings)
        count += warning_level(warning->code) != LEVEL_MINOR;
    return count;
}

static bool cut_back(struct screen *screen)
{
    if (screen->warnings > 1)
        screen->warnings--;
    else if (screen->rows > FEWEST_ROWS)
        screen->rows--;
    else if (screen->moves)
        screen->moves = false;
    else if (screen->tail)
        screen->tail = false;
    else if (screen->warnings)
        screen->warnings = 0;
    else
        return false;
    return true;
}

static void add_changes(struct section *section, const struct comparison *comparison,
                        const struct screen *screen)
{
    /* Per run, different work makes findings out of nothing. */
    if (comparison->explanation.kind != EXPLANATION_DIFFERENT_WORK) {
        add_main_findings(section, comparison, screen->rows);
        add_allocator_change(section, comparison);
        add_counter_changes(section, comparison);
    }
    if (screen->moves)
        add_main_moves(section, comparison->moves);
    if (screen->tail)
        add_tail_change(section, comparison);
    add_limit_change(section, comparison);
}

static GPtrArray *first_screen(const struct comparison *comparison, const struct screen *screen)
{
    GPtrArray *document = document_create();
    outcome_section(document, comparison);

    struct section *section = document_add_section(document, "shift", NULL, NULL);
    struct headline headline = headline_of(comparison);
    section_add_labelled(section, BLOCK_HEADLINE, STYLE_STRONG, headline.lead, headline.rest);
    if (!comparison->is_void)
        add_changes(section, comparison, screen);

    section_add_warnings(section, comparison->warnings, 0, screen->warnings);
    unsigned more = count_serious(comparison->warnings) - screen->warnings;
    if (more)
        section_add(section, BLOCK_PARAGRAPH, "%s below.",
                    format_counted(more, screen->warnings ? "more warning" : "warning"));
    return document;
}

GPtrArray *report_comparison(const struct comparison *comparison, document_height *height)
{
    const struct overview *a = &comparison->sides[SIDE_A], *b = &comparison->sides[SIDE_B];
    const GPtrArray *warnings = comparison->warnings;
    struct screen screen = {MOST_ROWS, MIN(count_serious(warnings), MOST_WARNINGS), true, true};
    GPtrArray *document = first_screen(comparison, &screen);
    while (height(document) > FIRST_SCREEN_LINES && cut_back(&screen)) {
        g_ptr_array_unref(document);
        document = first_screen(comparison, &screen);
    }

    ledger_section(document, a, b, comparison);
    section_add_warnings(document_add_section(document, "warnings", NULL, NULL), warnings,
                         screen.warnings, warnings->len);
    findings_sections(document, comparison);
    counters_section(document, b, &comparison->counters.sides[SIDE_A],
                     &comparison->counters.sides[SIDE_B]);
    op_changes_section(document, comparison->ops);
    resources_section(document, "How busy each resource is now", b->limit);
    provenance_section(document, a, b, comparison);
    return document;
}

GPtrArray *report_summary(const struct summary *summary)
{
    const struct overview *overview = &summary->overview;
    GPtrArray *document = document_create();
    summary_section(document, summary);
    latencies_section(document, overview->latencies);
    hotspots_sections(document, summary);
    ledger_section(document, overview, NULL, NULL);
    counters_section(document, overview, &overview->counters, NULL);
    resources_section(document, "How busy each resource is", overview->limit);
    threads_section(document, overview);
    provenance_section(document, overview, NULL, NULL);
    return document;
}
