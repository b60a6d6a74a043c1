#include "output/limit_text.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "output/spot_words.h"
#include "output/table.h"

#include <math.h>
#include <string.h>

enum {
    BAR_COLUMNS = 10,
    HANG = 2,
};

/* A function is named as what a resource is used for from this share of its use on. */
static const double MAIN_USE = 0.5, NOTABLE_USE = 0.05;

static const char *brief(const char *name)
{
    return name ? words_function(name) : "?";
}

static const char *threads_name(const char *pool, double count)
{
    if (pool && function_is_unnamed(pool))
        return count > 1
                   ? name_printf("the %s threads started at %s", format_count(count), brief(pool))
                   : name_printf("the thread started at %s", brief(pool));
    if (count > 1)
        return name_printf("the %s %s threads", format_count(count), brief(pool));
    return name_printf("thread %s", brief(pool));
}

const char *limit_text_name(const struct limit *limit)
{
    switch (limit->kind) {
    case LIMIT_LOCK:
        return name_printf("%s %s", g_str_has_prefix(limit->name, "lock in ") ? "the" : "lock",
                           brief(limit->name));
    case LIMIT_THREAD:
        return threads_name(limit->name, limit->count);
    case LIMIT_CPUS:
        return name_printf("the %s", limit->name);
    case LIMIT_OUTSIDE:
        return limit->name;
    default:
        return "unknown";
    }
}

const char *limit_text_phrase(const struct limit *limit)
{
    if (limit->kind == LIMIT_UNKNOWN)
        return limit_text_name(limit);
    if (limit->kind == LIMIT_OUTSIDE)
        return name_printf("outside the program, in %s", limit->name);
    return name_printf("%s, %s %s of the time", limit_text_name(limit),
                       limit->kind == LIMIT_LOCK ? "held" : "busy", format_share(limit->busy));
}

/* ", mostly in store", or nothing. */
static const char *main_use(const struct resource *resource)
{
    if (!resource || resource->uses->len == 0)
        return "";
    const struct tally_entry *use = &g_array_index(resource->uses, struct tally_entry, 0);
    return use->seconds >= MAIN_USE
               ? name_printf(", mostly %s%s", strstr(use->name, " in ") ? "" : "in ",
                             brief(use->name))
               : "";
}

static const char *outside_advice(const struct limit_analysis *analysis)
{
    if (analysis->resources->len == 0)
        return "";
    const struct resource *busiest = analysis->resources->pdata[0];
    return name_printf(" Nothing in it is busy more than %s of the time.",
                       format_share(busiest->limit.busy));
}

static const char *advice(const struct limit_analysis *analysis)
{
    const struct limit *limit = &analysis->limit;
    bool saturated = limit_is_saturated(limit);
    switch (limit->kind) {
    case LIMIT_OUTSIDE:
        return outside_advice(analysis);
    case LIMIT_CPUS:
        return saturated ? " Only less CPU time, or more CPUs, will help."
                         : " Threads queued for them: other programs may have had the rest.";
    case LIMIT_LOCK:
        if (!saturated)
            return " Threads lose more time in taking turns at it than in holding it.";
        break;
    default:
        if (!saturated)
            return " It is only the busiest: threads take turns, or work in phases.";
        if (analysis->alone)
            return "";
    }
    if (limit->busy >= 1)
        return " More speed elsewhere gains nothing.";
    return name_printf(" More speed elsewhere gains at most %s.", format_share(1 - limit->busy));
}

static void print_limit(const struct terminal *terminal, const char *label, const char *history,
                        const struct limit_analysis *analysis)
{
    terminal_paragraph(terminal, HANG, "%s %s%s.%s%s",
                       terminal_styled(terminal, STYLE_STRONG, label),
                       limit_text_phrase(&analysis->limit), main_use(analysis->limiting),
                       advice(analysis), history);
}

void limit_text_summary(const struct terminal *terminal, const struct limit_analysis *analysis)
{
    if (analysis->limit.kind != LIMIT_UNKNOWN)
        print_limit(terminal, "Limit:", "", analysis);
}

static void print_promise(const struct terminal *terminal, double promised, double measured)
{
    if (!(promised < 0) || isnan(measured))
        return;
    terminal_paragraph(
        terminal, HANG, "By Amdahl's law the saving promised %s less time; measured: %s %s.",
        format_share(-promised), format_share(fabs(measured)), measured > 0 ? "more" : "less");
}

void limit_text_shift(const struct terminal *terminal, const struct limit_analysis *before,
                      const struct limit_analysis *after, double promised, double measured)
{
    const struct limit *was = &before->limit;
    if (after->limit.kind == LIMIT_UNKNOWN) {
        if (was->kind != LIMIT_UNKNOWN)
            print_limit(terminal, "Limit before:", "", before);
    } else if (limit_moved(was, &after->limit)) {
        const char *history = name_printf(" Before, the limit was %s.", limit_text_phrase(was));
        print_limit(terminal, "The limit moved, and is now", history, after);
    } else {
        print_limit(terminal, was->kind == LIMIT_UNKNOWN ? "Limit now:" : "Limit, as before:", "",
                    after);
    }
    print_promise(terminal, promised, measured);
}

static const char *uses_list(const struct resource *resource)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < resource->uses->len; i++) {
        const struct tally_entry *use = &g_array_index(resource->uses, struct tally_entry, i);
        if (i == 0 || use->seconds >= NOTABLE_USE)
            g_string_append_printf(list, "%s%s %s", i ? ", " : "", brief(use->name),
                                   format_share(use->seconds));
    }
    return name_intern(list->str);
}

static void print_resources(const struct terminal *terminal, const struct limit_analysis *analysis)
{
    enum {
        USES_COLUMNS = 36
    };
    g_autoptr(Table) table = table_create("nrlrn");
    table_add_heading(table, "resource", "busy", "", "waited for", "used by");
    FOR_EACH (struct resource, resource, analysis->resources) {
        const char *uses = uses_list(resource);
        bool fits = text_width(uses) <= USES_COLUMNS;
        table_add_row(table, limit_text_name(&resource->limit), format_share(resource->limit.busy),
                      text_bar(resource->limit.busy, BAR_COLUMNS),
                      resource->waited > 0 ? format_duration(resource->waited) : "",
                      fits ? uses : "");
        if (!fits)
            table_add_note(table, uses);
    }
    table_print(table, terminal);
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
        return name_printf("%s%s%s", wait->object ? limit_text_name(&lock) : "a lock",
                           *place ? ", which is released" : "", place);
    }
    if (!wait->waker)
        return wait->object ? brief(wait->object) : "a wake-up from an unknown thread";
    const char *waker = threads_name(wait->waker->name, wait->waker->alive);
    if (!wait->object)
        return name_printf("a wake-up from %s%s", waker, place);
    return name_printf("%s, signalled by %s%s", brief(wait->object), waker, place);
}

static void print_chain(const struct terminal *terminal, const struct limit_analysis *analysis)
{
    FOR_EACH (struct wait, wait, analysis->chain)
        terminal_paragraph(terminal, 2 * HANG, "  %s waited %s in %s for %s.",
                           words_capitalised(threads_name(wait->waiter->name, wait->waiter->alive)),
                           format_duration(wait->seconds), brief(wait->function), awaited(wait));
    const struct resource *end = analysis->chain_end;
    if (end)
        terminal_paragraph(terminal, 2 * HANG, "  %s %s %s %s of the time%s.",
                           words_capitalised(limit_text_name(&end->limit)),
                           end->limit.count > 1 ? "were" : "was",
                           end->limit.kind == LIMIT_LOCK ? "held" : "busy",
                           format_share(end->limit.busy), main_use(end));
}

void limit_text_details(const struct terminal *terminal, const char *heading,
                        const struct limit_analysis *analysis)
{
    if (analysis->limit.kind == LIMIT_UNKNOWN)
        return;
    terminal_heading(terminal, heading);
    print_resources(terminal, analysis);
    if (analysis->chain->len > 0)
        terminal_blank_line(terminal);
    print_chain(terminal, analysis);
}
