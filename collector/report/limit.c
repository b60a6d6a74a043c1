/* What limits a run, how busy each resource is, and who waits for whom. */
#include "report/sections.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "base/text.h"
#include "report/words.h"

#include <math.h>

#define LISTED_USE 0.05

static const char *brief(const char *name)
{
    return name ? words_function(name) : "?";
}

/* Threads that start in stripped code go by their program. */
static const char *threads_name(const char *pool, struct pool_key key, double count)
{
    if (pool && function_kind(pool) == FRAME_UNNAMED)
        return count > 1 ? name_printf("%s threads of %s", format_count(count), key.program)
                         : name_printf("a thread of %s", key.program);
    if (count > 1)
        return name_printf("the %s %s threads", format_count(count), brief(pool));
    return name_printf("thread %s", brief(pool));
}

const char *limit_name(const struct limit *limit)
{
    switch (limit->kind) {
    case LIMIT_LOCK:
        return name_printf("%s %s", name_is_within(limit->name) ? "the" : "lock",
                           brief(limit->name));
    case LIMIT_THREAD:
        return threads_name(limit->name, limit->pool, limit->count);
    case LIMIT_CPUS:
        return name_printf("the %s", limit->name);
    case LIMIT_OUTSIDE:
        return limit->name;
    default:
        return "unknown";
    }
}

/* "held 87% of the time" */
static const char *use_phrase(const struct limit *limit)
{
    return name_printf("%s %s%s of the time", limit->kind == LIMIT_LOCK ? "held" : "busy",
                       limit->busy_is_guessed ? "roughly " : "", format_share(limit->busy));
}

const char *limit_phrase(const struct limit *limit)
{
    if (!limit_is_known(limit))
        return limit_name(limit);
    if (limit->kind == LIMIT_OUTSIDE)
        return name_printf("outside the program, in %s", limit->name);
    return name_printf("%s, %s", limit_name(limit), use_phrase(limit));
}

/* ", mostly in store", or nothing. */
static const char *main_use(const struct resource *resource)
{
    if (!resource || resource->uses->len == 0)
        return "";
    const struct tally_entry *use = &g_array_index(resource->uses, struct tally_entry, 0);
    return use->seconds >= SHARE_MOST && function_kind(use->name) != FRAME_UNNAMED
               ? name_printf(", mostly %s%s", name_is_within(use->name) ? "" : "in ",
                             brief(use->name))
               : "";
}

static const char *outside_advice(const struct limit_analysis *analysis)
{
    if (analysis->resources->len == 0)
        return "";
    const struct resource *busiest = analysis->resources->pdata[0];
    return name_printf(" Nothing in the run is busy more than %s of the time.",
                       format_share(busiest->limit.busy));
}

static const char *advice(const struct limit_analysis *analysis)
{
    const struct limit *limit = &analysis->limit;
    bool saturated = limit_is_saturated(limit);
    switch (limit->kind) {
    case LIMIT_OUTSIDE:
        return outside_advice(analysis);
    case LIMIT_UNEXPLAINED:
        return name_printf("%s No recorded wait says why.", outside_advice(analysis));
    case LIMIT_CPUS:
        return saturated ? " Only less CPU time, or more CPUs, will help."
                         : " Threads queued for them: other programs may have had the rest.";
    case LIMIT_LOCK:
        if (!saturated)
            return " Threads lose more time in taking turns at it than in holding it.";
        break;
    default:
        if (!saturated)
            return " Threads take turns or work in phases, so speed in others can help too.";
        if (analysis->alone)
            return "";
    }
    if (limit->busy >= 0.99)
        return " More speed elsewhere gains next to nothing.";
    return name_printf(" More speed elsewhere gains at most %s.", format_share(1 - limit->busy));
}

static void add_labelled_limit(struct section *section, const char *label,
                               const struct limit_analysis *analysis, const char *history)
{
    if (analysis->limit.kind != LIMIT_UNKNOWN)
        section_add_labelled(section, BLOCK_PARAGRAPH, STYLE_STRONG, label,
                             name_printf("%s%s.%s%s", limit_phrase(&analysis->limit),
                                         main_use(analysis->limiting), advice(analysis), history));
}

void add_limit(struct section *section, const struct limit_analysis *analysis)
{
    add_labelled_limit(section, "Limit:", analysis, "");
}

void add_limit_change(struct section *section, const struct comparison *comparison)
{
    const struct limit_analysis *before = comparison->sides[SIDE_A].limit,
                                *after = comparison->sides[SIDE_B].limit;
    if (after->limit.kind == LIMIT_UNKNOWN)
        add_labelled_limit(section, "Limit before:", before, "");
    else if (limit_moved(&before->limit, &after->limit))
        add_labelled_limit(section, "The limit moved, and is now", after,
                           name_printf(" Before, the limit was %s.", limit_phrase(&before->limit)));
    else
        add_labelled_limit(section,
                           limit_is_known(&before->limit) && limit_is_known(&after->limit)
                               ? "Limit, as before:"
                               : "Limit now:",
                           after, "");

    double promised = comparison->explanation.amdahl_change, measured = comparison->outcome.change;
    enum explanation_kind kind = comparison->explanation.kind;
    bool is_saving = kind == EXPLANATION_SHIFT ||
                     (kind == EXPLANATION_SAVING && !comparison->explanation.is_replacement);
    if (is_saving && promised < 0 && !isnan(measured) &&
        comparison->outcome.metric.kind == METRIC_ELAPSED)
        section_add(section, BLOCK_PARAGRAPH,
                    "By Amdahl's law the saving promised %s less time; measured: %s %s.",
                    format_share(-promised), format_share(fabs(measured)),
                    measured > 0 ? "more" : "less");
}

static const char *uses_list(const struct resource *resource)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < resource->uses->len; i++) {
        const struct tally_entry *use = &g_array_index(resource->uses, struct tally_entry, i);
        if (i == 0 || use->seconds >= LISTED_USE)
            g_string_append_printf(list, "%s%s %s", i ? ", " : "", brief(use->name),
                                   format_share(use->seconds));
    }
    return name_intern(list->str);
}

static void add_resources(struct section *section, const struct limit_analysis *analysis)
{
    enum {
        USES_COLUMNS = 36
    };
    struct block *table = section_add_table(section, "nrbrn");
    table_add_heading(table, "resource", "busy", "", "waited for", "used by");
    FOR_EACH (struct resource, resource, analysis->resources) {
        const char *uses = uses_list(resource);
        bool fits = text_width(uses) <= USES_COLUMNS;
        struct table_row *row = table_add_row(
            table, limit_name(&resource->limit), format_share(resource->limit.busy), NULL,
            resource->waited > 0 ? format_duration(resource->waited) : NULL, fits ? uses : NULL);
        row->bar = resource->limit.busy;
        row_add_note(row, fits ? NULL : uses);
    }
}

static const char *awaited(const struct wait *wait)
{
    const char *place =
        wait->waker_function ? name_printf(" in %s", brief(wait->waker_function)) : "";
    if (wait->activity == ACTIVITY_TIMER)
        return "a timer";
    if (wait->activity == ACTIVITY_PEER)
        return wait->object ? brief(wait->object) : "a client, a pipe or the network";
    if (wait->activity == ACTIVITY_LOCK) {
        struct limit lock = {.kind = LIMIT_LOCK, .name = wait->object};
        return name_printf("%s%s%s", wait->object ? limit_name(&lock) : "a lock",
                           *place ? ", which is released" : "", place);
    }
    if (!wait->waker)
        return wait->object ? brief(wait->object) : "a wake-up from an unknown thread";
    const char *waker = threads_name(wait->waker->name, wait->waker->key, wait->waker->alive);
    if (wait->state == STATE_IO)
        return name_printf("%s%s, at the other end of a pipe", waker, place);
    if (!wait->object)
        return name_printf("a wake-up from %s%s", waker, place);
    return name_printf("%s, signalled by %s%s", brief(wait->object), waker, place);
}

static void add_chain(struct section *section, const struct limit_analysis *analysis)
{
    FOR_EACH (struct wait, wait, analysis->chain)
        section_add(section, BLOCK_NOTE, "%s waited %s in %s for %s.",
                    words_capitalised(
                        threads_name(wait->waiter->name, wait->waiter->key, wait->waiter->alive)),
                    format_duration(wait->seconds), brief(wait->function), awaited(wait));
    const struct resource *end = analysis->chain_end;
    if (end)
        section_add(section, BLOCK_NOTE, "%s %s %s%s.", words_capitalised(limit_name(&end->limit)),
                    end->limit.count > 1 ? "were" : "was", use_phrase(&end->limit), main_use(end));
}

void resources_section(GPtrArray *document, const char *title,
                       const struct limit_analysis *analysis)
{
    if (analysis->limit.kind == LIMIT_UNKNOWN)
        return;
    struct section *section = document_add_section(document, "resources", title, NULL);
    add_resources(section, analysis);
    add_chain(section, analysis);
}
