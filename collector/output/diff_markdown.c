#include "output/diff.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "output/limit_text.h"
#include "output/spot_words.h"
#include "output/story.h"

#include <math.h>
#include <string.h>

enum {
    MOST_FINDINGS = 5,
    MOST_MOVES = 5,
};

/* Names stay text: no markup, links, HTML, mentions or references to issues. */
static const char *escaped(const char *text)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    for (; *text; text++) {
        if (strchr("\\`*_[]<>|~&$", *text))
            g_string_append_c(plain, '\\');
        g_string_append_c(plain, *text);
        if (*text == '@' || *text == '#')
            g_string_append(plain, "&#8203;");
    }
    return name_intern(plain->str);
}

static void print_paragraph(FILE *out, const char *text)
{
    if (text)
        fprintf(out, "\n%s\n", escaped(text));
}

static void print_rows(FILE *out, const GPtrArray *findings, const char *unit)
{
    for (unsigned i = 0; i < MIN(findings->len, MOST_FINDINGS); i++) {
        const struct finding *finding = findings->pdata[i];
        const struct spot *spot = &finding->spot;
        fprintf(out, "| %s | %s | %s | %s | **%s** | %s |\n", state_name(spot->place.state),
                escaped(words_finding_where(finding)),
                format_weight(spot->amount[SIDE_A].weight, unit),
                format_weight(spot->amount[SIDE_B].weight, unit),
                format_weight_change(spot->change, unit), escaped(words_finding_details(finding)));
    }
}

static void print_findings(FILE *out, const struct comparison *comparison)
{
    const struct findings *findings = &comparison->findings;
    if (!findings->shrank->len && !findings->grew->len)
        return;
    fputs("\n| State | Where | Before | After | Change | Why |\n|---|---|--:|--:|--:|---|\n", out);
    print_rows(out, findings->shrank, comparison->unit);
    print_rows(out, findings->grew, comparison->unit);
    bool cut = MAX(findings->shrank->len, findings->grew->len) > MOST_FINDINGS;
    print_paragraph(out, name_printf("Figures are %s.%s", story_basis(comparison),
                                     cut ? " Smaller changes are left out." : ""));
}

static void print_ledger(FILE *out, const struct comparison *comparison)
{
    const struct overview *a = &comparison->sides[SIDE_A], *b = &comparison->sides[SIDE_B];
    if (!profile_is_recording(a->profile) || !profile_is_recording(b->profile))
        return;
    fprintf(out, "\n<details><summary>Ledger: thread time %s</summary>\n",
            basis_phrase(comparison->basis));
    fputs("\n| State | Before | After |\n|---|--:|--:|\n", out);
    for (enum state state = 0; state < STATE_COUNT; state++)
        fprintf(out, "| %s | %s | %s |\n", state_name(state), format_duration(a->ledger[state]),
                format_duration(b->ledger[state]));
    print_paragraph(out, story_measurement(comparison));
    fputs("\n</details>\n", out);
}

void diff_print_markdown(const struct comparison *comparison, FILE *out)
{
    fprintf(out, "### shiftprof: %s\n\n**%s** %s\n", verdict_name(comparison->outcome.verdict),
            escaped(story_outcome(comparison)), escaped(story_evidence(comparison)));
    print_paragraph(out, story_noise_floor(comparison));
    print_paragraph(out, story_headline(comparison));
    print_paragraph(out, story_shift(comparison));
    print_findings(out, comparison);
    print_paragraph(out, story_allocator(comparison));
    for (unsigned i = 0; i < MIN(comparison->moves->len, MOST_MOVES); i++)
        fprintf(out, "%s- Moved, not saved: %s.\n", i ? "" : "\n",
                escaped(story_move(comparison->moves->pdata[i])));

    const struct limit *limit = &comparison->sides[SIDE_B].limit->limit;
    if (limit->kind != LIMIT_UNKNOWN)
        print_paragraph(out, name_printf("Limit now: %s.", limit_text_phrase(limit)));
    FOR_EACH (struct warning, warning, comparison->warnings)
        fprintf(out, "\n> **Warning:** %s\n", escaped(warning->message));
    print_ledger(out, comparison);
}
