#include "report/headline.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "report/words.h"

#include <math.h>

#define MORE_THAN_ALL 1.1

/* Some findings in a few words, and how much of their sum those words cover. */
struct gist {
    const char *words;
    double share;
    bool has_noun; /* "CPU time in parse", as opposed to "in parse" */
};

static bool is_time(const struct comparison *comparison)
{
    return profile_is_in_seconds(comparison->sides[SIDE_A].profile);
}

static struct phrase finding_phrase(const struct comparison *comparison,
                                    const struct finding *finding)
{
    if (is_time(comparison))
        return words_finding_phrase(finding);
    /* So that bytes allocated are not read as the peak, which may be the outcome. */
    bool is_bytes = comparison->sides[SIDE_A].profile->column == VALUE_BYTES;
    return (struct phrase){is_bytes ? "allocations" : NULL,
                           name_printf("in %s", words_finding_where(finding))};
}

static struct gist gist_by_name(const struct comparison *comparison, const GPtrArray *findings,
                                double sum)
{
    struct phrase first = finding_phrase(comparison, findings->pdata[0]), second = {0};
    double of_first = 0, of_second = 0;
    FOR_EACH (struct finding, finding, findings) {
        struct phrase phrase = finding_phrase(comparison, finding);
        bool is_first = words_joined(phrase) == words_joined(first);
        second = !is_first && !words_joined(second) ? phrase : second;
        of_first += is_first ? fabs(finding->hotspot.change) / sum : 0;
        of_second +=
            words_joined(phrase) == words_joined(second) ? fabs(finding->hotspot.change) / sum : 0;
    }
    if (of_first >= SHARE_BULK || !words_joined(second))
        return (struct gist){words_joined(first), of_first, first.what};
    second.what = g_strcmp0(second.what, first.what) == 0 && second.where ? NULL : second.what;
    return (struct gist){name_printf("%s%s and %s", words_joined(first), second.what ? "," : "",
                                     words_joined(second)),
                         of_first + of_second, first.what};
}

/* Launching processes is one cause, with a count, however many places its time is in. */
static struct gist gist_of_launches(const struct comparison *comparison, const GPtrArray *findings,
                                    double sum)
{
    const struct counter_changes *counters = &comparison->counters;
    double more = counters->sides[SIDE_B].processes - counters->sides[SIDE_A].processes, share = 0;
    FOR_EACH (struct finding, finding, findings)
        FOR_EACH (struct entry, entry, finding->hotspot.entries)
            if (g_str_equal(entry->function, MARKER_PROCESS_START) ||
                g_str_equal(entry->function, MARKER_PROCESS_EXIT))
                share += entry_change(entry) * copysign(1, more) / sum;
    const char *words = name_printf("CPU time to start and end processes (%s → %s)",
                                    format_count(counters->sides[SIDE_A].processes),
                                    format_count(counters->sides[SIDE_B].processes));
    return (struct gist){words, counters->is_large[COUNTER_PROCESSES] ? share : 0, true};
}

/* By the names of one or two if they cover most, and else by what they have in common. */
static struct gist gist_of(const struct comparison *comparison, const GPtrArray *findings,
                           double sum, const char *under)
{
    if (!findings->len)
        return (struct gist){0};
    struct gist launches = gist_of_launches(comparison, findings, sum);
    struct gist gist = gist_by_name(comparison, findings, sum);
    if (launches.share >= fmax(SHARE_NOTABLE, SHARE_MOST * gist.share))
        return launches;
    enum state state = ((struct finding *)findings->pdata[0])->hotspot.state;
    double in_state = 0;
    FOR_EACH (struct finding, finding, findings)
        in_state += finding->hotspot.state == state ? fabs(finding->hotspot.change) / sum : 0;
    if (gist.share >= SHARE_BULK || in_state < SHARE_BULK || !is_time(comparison))
        return gist;
    under = words_place(under, ((struct finding *)findings->pdata[0])->hotspot.stack);
    if (!under && gist.share > SHARE_MOST)
        return gist;
    const char *place = under ? name_printf("under %s", under) : "in several places";
    return (struct gist){words_joined((struct phrase){state_info(state)->noun, place}), SHARE_BULK,
                         true};
}

static const char *extent_of(struct gist gist)
{
    return gist.share >= SHARE_NEARLY_ALL ? "" : gist.share > SHARE_MOST ? ", mostly" : ", partly";
}

/* "1.2 s of CPU time in parse", "1.2 s, mostly fsync time in commit". */
static const char *amount_of(const struct comparison *comparison, double weight, struct gist gist)
{
    return name_printf("%s%s %s%s", format_amount(weight, comparison->unit), extent_of(gist),
                       gist.has_noun && !*extent_of(gist) ? "of " : "", gist.words);
}

/* A filtered profile, or another tool's, does not show all the places where time can go. */
static const char *horizon(const struct comparison *comparison)
{
    FOR_EACH_SIDE (side) {
        const struct profile *profile = comparison->sides[side].profile;
        if (profile->partial || !profile_is_recording(profile))
            return ", as far as these profiles show";
    }
    return "";
}

static const char *cost_words(const struct comparison *comparison, struct gist less,
                              struct gist more)
{
    double share = 1 / comparison->findings.reappeared_share;
    const char *offset =
        less.words ? name_printf("Less %s made up for %s of that.",
                                 less.words == more.words ? "in other code there" : less.words,
                                 share > 1 ? "all" : format_share(share))
                   : name_printf("Nothing shrank to make up for it%s.", horizon(comparison));
    return name_printf("cost %s. %s", amount_of(comparison, comparison->findings.added, more),
                       offset);
}

static const char *saving_words(const struct comparison *comparison, struct gist less,
                                struct gist more)
{
    double share = comparison->findings.reappeared_share;
    const char *saving =
        name_printf("saved %s", amount_of(comparison, comparison->findings.saved, less));
    double reached = comparison->explanation.saving_reached;
    if (!more.words && reached < SHARE_MOST)
        return name_printf(
            "%s. Nothing grew beyond noise, yet little of the saving reached the outcome.", saving);
    if (!more.words && reached < SHARE_BULK)
        return name_printf("%s. Nothing grew beyond noise, yet only part of the saving reached the "
                           "outcome.",
                           saving);
    if (!more.words)
        return name_printf("%s. None of it came back elsewhere%s.", saving, horizon(comparison));

    const char *how =
        more.words == less.words
            ? " in other code there"
            : name_printf("%s %s%s", extent_of(more), more.has_noun ? "as " : "", more.words);
    if (share > 1)
        return name_printf("%s, but all of it%s (%s) came back%s.", saving,
                           share > MORE_THAN_ALL ? " and more" : "", format_share(share), how);
    if (share >= SHARE_MOST)
        return name_printf("%s, but %s of it came back%s.", saving, format_share(share), how);
    return name_printf("%s, and %s of it came back%s.%s", saving, format_share(share), how,
                       reached < SHARE_MOST ? " Still, little of the saving reached the outcome."
                                            : "");
}

static const char *replacement_words(const struct comparison *comparison, struct gist less,
                                     struct gist more)
{
    double saved = comparison->findings.saved, added = comparison->findings.added;
    const char *successor =
        more.words == less.words
            ? name_printf("%s in other code there", format_amount(added, comparison->unit))
            : amount_of(comparison, added, more);
    return name_printf("%s %s on balance: %s%s gave way to %s.", saved > added ? "saved" : "cost",
                       format_amount(fabs(saved - added), comparison->unit),
                       amount_of(comparison, saved, less), *extent_of(less) ? "," : "", successor);
}

/* NULL if there are none. */
static const char *findings_words(const struct comparison *comparison, bool as_cost)
{
    const struct findings *findings = &comparison->findings;
    struct gist less =
        gist_of(comparison, findings->shrank, findings->saved, findings->shrank_under);
    struct gist more = gist_of(comparison, findings->grew, findings->added, findings->grew_under);
    if (!less.words && !more.words)
        return NULL;
    const char *scope = comparison->explanation.adds_up_threads ? "over all threads" : NULL;
    if (comparison->basis != BASIS_PER_RUN)
        scope = name_printf("%s%s%s", basis_phrase(comparison->basis), scope ? " and " : "",
                            scope ?: "");
    const char *subject =
        scope ? name_printf("%s, the change", words_capitalised(scope)) : "The change";
    if (comparison->explanation.is_replacement && comparison->explanation.kind != EXPLANATION_SHIFT)
        return name_printf("%s %s", subject, replacement_words(comparison, less, more));
    return name_printf("%s %s", subject,
                       as_cost ? cost_words(comparison, less, more)
                               : saving_words(comparison, less, more));
}

/* How small a change would have been found, or NULL. */
static const char *reach_words(const struct comparison *comparison)
{
    const struct findings *findings = &comparison->findings;
    double whole = comparison->aggregate->working[SIDE_A];
    if (!(findings->reach < whole))
        return findings->tested && findings->seen_once
                   ? "With one run a side, only large changes can be seen."
                   : NULL;
    return name_printf(
        "%s change of %s in one %s, or %s of the work, would probably have been found.",
        findings->seen_once ? "With one run a side, only a" : "A",
        format_amount(findings->reach, comparison->unit),
        profile_frame_kind(comparison->sides[SIDE_A].profile),
        format_share(findings->reach / whole));
}

static const char *suspect_words(const struct comparison *comparison)
{
    enum state state = comparison->explanation.suspect;
    if (state == STATE_COUNT)
        return reach_words(comparison);
    return name_printf("The largest difference is in %s, %s → %s; more runs would show whether it "
                       "is real, and where.",
                       state_info(state)->noun,
                       format_duration(comparison->sides[SIDE_A].ledger[state]),
                       format_duration(comparison->sides[SIDE_B].ledger[state]));
}

static struct headline parallelism_headline(const struct comparison *comparison)
{
    const double *threads = comparison->explanation.parallelism,
                 *work = comparison->aggregate->working;
    return (struct headline){
        threads[SIDE_B] > threads[SIDE_A] ? "More of the work ran in parallel."
                                          : "Less of the work ran in parallel.",
        name_printf("On average %.1f threads were at work before, and %.1f after. The work itself "
                    "took %s → %s of thread time %s.",
                    threads[SIDE_A], threads[SIDE_B], format_duration(work[SIDE_A]),
                    format_duration(work[SIDE_B]), basis_phrase(comparison->basis))};
}

struct headline headline_of(const struct comparison *comparison)
{
    const struct findings *findings = &comparison->findings;
    const struct work_done *done = &comparison->work_done;
    if (comparison->is_void)
        return (struct headline){"These runs cannot show what changed.", NULL};
    if (!comparison->aggregate->entries->len)
        return (struct headline){"Nothing was recorded that could explain it.", NULL};
    switch (comparison->explanation.kind) {
    case EXPLANATION_NONE:
        return (struct headline){findings->tested ? "Nothing changed beyond noise."
                                                  : "Nothing changed by much.",
                                 suspect_words(comparison)};
    case EXPLANATION_SHIFT:
        return (struct headline){limit_moved(&comparison->sides[SIDE_A].limit->limit,
                                             &comparison->sides[SIDE_B].limit->limit)
                                     ? "The bottleneck moved."
                                     : "The time moved.",
                                 findings_words(comparison, false)};
    case EXPLANATION_DIFFERENT_WORK:
        return (struct headline){
            "The sides seem to have done different amounts of work.",
            name_printf("In about the same time, there were %s %s before and %s after (%s).",
                        format_count(done->count[SIDE_A]), done->what,
                        format_count(done->count[SIDE_B]),
                        format_factor(done->count[SIDE_B] / done->count[SIDE_A]))};
    case EXPLANATION_PARALLELISM:
        return parallelism_headline(comparison);
    case EXPLANATION_UNKNOWN:
        if (findings->saved + findings->added == 0)
            return (struct headline){"No one place changed beyond noise.",
                                     suspect_words(comparison)};
        return (struct headline){"The findings do not account for the outcome.",
                                 findings_words(comparison, findings->added > findings->saved)};
    default:
        return (struct headline){
            NULL, findings_words(comparison, comparison->explanation.kind == EXPLANATION_COST)};
    }
}
