#include "report/words.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "base/text.h"
#include "classify/activity.h"
#include "classify/blame.h"
#include "stats/thresholds.h"

#include <math.h>
#include <string.h>

#define SAME_COST 1.15

enum {
    FUNCTION_COLUMNS = 40,
    BRIEF_COLUMNS = 24,
    FILE_COLUMNS = 32,
    PATH_COLUMNS = 90,
    MOST_PARTS = 3,
    CALLS_TO_COMPARE = 30, /* fewer say nothing of what a call usually costs */
};

/* Where the last `count` parts of a qualified name begin. */
static const char *last_parts(const char *name, unsigned count)
{
    int depth = 0;
    for (const char *at = name + strlen(name); at > name + 1; at--) {
        depth += (strchr(">)}", at[-1]) != NULL) - (strchr("<({", at[-1]) != NULL);
        if (depth == 0 && at[-1] == ':' && at[-2] == ':' && --count == 0)
            return at;
    }
    return name;
}

static const char *brief_name(const char *function)
{
    bool is_brief = text_width(function) <= BRIEF_COLUMNS;
    return text_shorten(is_brief ? function : last_parts(function, 2), FUNCTION_COLUMNS);
}

const char *words_function(const char *function)
{
    const char *what;
    if (name_split(function, &what, &function))
        return name_within(what, brief_name(function));
    return brief_name(function);
}

const char *words_capitalised(const char *text)
{
    return *text ? name_printf("%c%s", g_ascii_toupper(text[0]), text + 1) : text;
}

static const char *part_name(const struct part *part, enum aspect aspect)
{
    if (aspect == ASPECT_FILE)
        return text_shorten(part->name, FILE_COLUMNS);
    const char *name = words_function(part->name);
    return name_is_within(name) ? name_printf("a %s", name) : name;
}

/* "Release", after "Shard::Lookup". */
static const char *without_class_of(const char *name, const char *first)
{
    size_t length = last_parts(first, 1) - first;
    return strncmp(name, first, length) == 0 ? name + length : name;
}

/* "store", or "a.db-journal (66%) and a.db (25%)". NULL if no part stands out. */
static const char *list_parts(const struct hotspot *hotspot, enum aspect aspect, bool with_shares)
{
    const struct part *parts = (const struct part *)hotspot->parts[aspect]->data;
    unsigned count = 0;
    while (count < MIN(hotspot->parts[aspect]->len, MOST_PARTS) &&
           parts[count].share >= SHARE_NOTABLE)
        count++;
    const char *first = count ? part_name(&parts[0], aspect) : NULL;
    if (!count || parts[0].share >= SHARE_NEARLY_ALL)
        return first;
    g_autoptr(GString) list = g_string_new(first);
    for (unsigned i = 0; i < count; i++) {
        if (i)
            g_string_append_printf(list, "%s%s", i + 1 == count ? " and " : ", ",
                                   without_class_of(part_name(&parts[i], aspect), first));
        if (with_shares)
            g_string_append_printf(list, " (%s)", format_share(parts[i].share));
    }
    return name_intern(list->str);
}

/* As a program calls it: glibc's "__memcmp_evex_movbe" is its memcmp for one kind of processor. */
static const char *library_name(const char *function)
{
    static GRegex *decorated;
    decorated = decorated
                    ?: g_regex_new("^__(?:GI_+|isoc\\d+_|libc_)?([a-z]\\w*?)(?:_(?:s?sse|avx|evex|"
                                   "erms|fma|generic|asimd|simd|sve|a64fx|chk)\\w*)?$",
                                   0, 0, NULL);
    g_autofree char *plain = g_regex_replace(decorated, function, -1, 0, "\\1", 0, NULL);
    return words_function(name_intern(plain));
}

/* The wrapped call or library function that it spent most of its time in, or NULL. */
static const char *name_inside(const struct hotspot *hotspot)
{
    const char *inside = hotspot_main_part(hotspot, ASPECT_CALL, SHARE_NEARLY_ALL)
                             ?: hotspot_main_part(hotspot, ASPECT_LIBRARY_CALL, SHARE_MOST);
    return inside ? library_name(inside) : NULL;
}

/* Stripped code leads with the nearest real name: inside it, outside it, or its module's. */
static const char *stripped_where(const struct hotspot *hotspot)
{
    const char *inside = name_inside(hotspot), *module = function_module(hotspot->function);
    if (inside)
        return hotspot->under
                   ? name_printf("%s under %s", inside, words_function(hotspot->under))
                   : name_printf("%s in %s", inside,
                                 function_offset(hotspot->function) ? hotspot->function : module);
    const char *name = hotspot->under ? name_printf("under %s", words_function(hotspot->under))
                                      : name_printf("code of %s", module);
    const char *offset = function_offset(hotspot->function);
    return offset ? name_printf("%s (%s)", name, hotspot->under ? hotspot->function : offset)
                  : name;
}

const char *words_where(const struct hotspot *hotspot)
{
    if (hotspot->is_unnamed)
        return stripped_where(hotspot);
    const char *function = words_function(hotspot->function);
    return hotspot->under ? name_printf("%s under %s", function, words_function(hotspot->under))
                          : function;
}

const char *words_place(const char *function, const struct stack *stack)
{
    while (stack && stack->frame->function != function)
        stack = stack->caller;
    while (stack && stack->frame->kind == FRAME_UNNAMED)
        stack = stack->caller;
    bool is_place = stack && !stack_is_start(stack) && stack->frame->kind == FRAME_FUNCTION &&
                    !stack->frame->runtime;
    return is_place ? words_function(stack->frame->function) : NULL;
}

const char *words_finding_where(const struct finding *finding)
{
    const struct hotspot *hotspot = &finding->hotspot;
    const char *function = hotspot->function;
    const char *only = hotspot_main_part(hotspot, ASPECT_FUNCTION, SHARE_NEARLY_ALL);
    if (finding->scope == FINDING_OWN || only == function)
        return words_where(hotspot);
    if (only && !hotspot->is_unnamed)
        return name_printf("%s under %s", words_function(only), words_function(function));
    if (!words_finding_is_general(finding))
        return name_printf("%s and its callees", hotspot->is_unnamed ? stripped_where(hotspot)
                                                                     : words_function(function));
    const char *under = words_place(function, hotspot->stack);
    return under ? name_printf("all functions under %s", under) : name_intern("all functions");
}

bool words_finding_is_general(const struct finding *finding)
{
    const struct hotspot *hotspot = &finding->hotspot;
    return finding->scope == FINDING_COMMON &&
           !hotspot_main_part(hotspot, ASPECT_FUNCTION, SHARE_NEARLY_ALL);
}

const char *words_allocator_lock(struct allocator_use use)
{
    if (!(use.in_own_lock >= SHARE_NOTABLE))
        return NULL;
    return name_printf("threads contended for the allocator's own lock, which was %s of its time%s",
                       format_share(use.in_own_lock),
                       use.on_cpu > SHARE_MOST ? ", mostly on a CPU" : "");
}

struct phrase words_phrase(const struct hotspot *hotspot)
{
    const struct state_info *state = state_info(hotspot->state);
    const char *call = hotspot_main_part(hotspot, ASPECT_CALL, SHARE_NEARLY_ALL);
    bool call_is_work = state->source == SOURCE_TIMED && activity_is_work(hotspot->main->activity);
    const char *what = call && call_is_work ? name_printf("%s time", call) : state->noun;
    const char *callers = hotspot->says_little ? list_parts(hotspot, ASPECT_CALLER, false) : NULL;
    callers = callers && hotspot->under ? words_function(hotspot->under) : callers;
    if (state->source == SOURCE_DEDUCED)
        return (struct phrase){what, NULL};
    const char *inside = hotspot->is_unnamed && !call ? name_inside(hotspot) : NULL;
    if (inside)
        return (struct phrase){what, name_printf("in %s", inside)};
    if (hotspot->is_unnamed && !callers)
        return (struct phrase){what, name_printf("in %s", function_module(hotspot->function))};
    return (struct phrase){what, callers ? name_printf("under %s", callers)
                                         : name_printf("in %s", words_where(hotspot))};
}

struct phrase words_finding_phrase(const struct finding *finding)
{
    const struct hotspot *hotspot = &finding->hotspot;
    const char *noun = state_info(hotspot->state)->noun;
    if (words_finding_is_general(finding)) {
        const char *lead = hotspot_main_part(hotspot, ASPECT_FUNCTION, SHARE_MOST);
        const char *across = name_printf("across %s", words_finding_where(finding));
        return (struct phrase){
            noun, lead ? name_printf("%s, led by %s", across, words_function(lead)) : across};
    }
    if (finding->scope == FINDING_CALLEES && !hotspot->is_unnamed)
        return (struct phrase){noun, name_printf("under %s", words_function(hotspot->function))};
    return words_phrase(hotspot);
}

const char *words_joined(struct phrase phrase)
{
    return phrase.what && phrase.where ? name_printf("%s %s", phrase.what, phrase.where) : phrase.what ?: phrase.where;
}

static void add_clause(GString *text, const char *lead, const char *clause)
{
    if (clause)
        g_string_append_printf(text, "%s%s%s", text->len ? "; " : "", lead, clause);
}

/* For time that no wrapper saw. That a lock or a wait sleeps in a futex goes without saying. */
static void add_sampling(GString *text, const struct hotspot *hotspot)
{
    const struct amount *a = &hotspot->amount[SIDE_A], *b = &hotspot->amount[SIDE_B];
    double share = (a->unwrapped + b->unwrapped) / (a->weight + b->weight);
    const char *reason = hotspot_main_part(hotspot, ASPECT_REASON, SHARE_MOST);
    if (reason && !strstr(reason, "futex"))
        add_clause(text, "asleep in the kernel's ", reason);
    if (share >= SHARE_NOTABLE && hotspot->state != STATE_ALLOCATOR)
        add_clause(text, share >= SHARE_NEARLY_ALL ? "" : "partly ", "sampled");
}

static void add_circumstances(GString *text, const struct hotspot *hotspot)
{
    bool is_lock = hotspot->state == STATE_LOCK;
    if (!hotspot->under || !hotspot_main_part(hotspot, ASPECT_CALLER, SHARE_NEARLY_ALL))
        add_clause(text, "called from ", list_parts(hotspot, ASPECT_CALLER, true));
    const char *lock = list_parts(hotspot, ASPECT_LOCK, true);
    const char *peer = list_parts(hotspot, ASPECT_PEER, true);
    const char *files = list_parts(hotspot, ASPECT_FILE, true);
    add_clause(text, "on ", files);
    if (files && hotspot->other_file)
        g_string_append_printf(text, ", %s on %s", hotspot->change < 0 ? "now" : "formerly",
                               text_shorten(hotspot->other_file, FILE_COLUMNS));
    add_clause(text, is_lock ? "behind " : "for ", lock);
    if (peer)
        g_string_append_printf(text, "%s%s by %s",
                               lock        ? ", "
                               : text->len ? "; "
                                           : "",
                               is_lock ? "held" : "woken", peer);
    const char *inside = name_inside(hotspot);
    if (inside && hotspot->state == STATE_CPU && !hotspot->is_unnamed)
        add_clause(text, "mostly inside ", inside);
    if (hotspot->state != STATE_LOCK && state_is_timed(hotspot->state) &&
        hotspot->main->activity == ACTIVITY_COMPUTE)
        add_clause(text, "", "running, not blocked");
    add_sampling(text, hotspot);
    if (hotspot->amount[SIDE_A].still_waiting || hotspot->amount[SIDE_B].still_waiting)
        add_clause(text, "", "still waiting when the recording ended");
}

/* An estimate is marked, and given to two digits. */
static const char *call_count(const struct hotspot *hotspot, enum side side)
{
    double calls = fmax(hotspot->amount[side].calls, 0) * hotspot->quoted_units;
    if (!hotspot->amount[side].calls_estimated || calls == 0)
        return format_count(calls);
    double step = pow(10, floor(log10(calls)) - 1);
    return name_printf("~%s", format_count(round(calls / step) * step));
}

static const char *call_cost(const struct hotspot *hotspot, const struct amount *amount)
{
    return name_printf(
        "%s%s", amount->calls_estimated ? "~" : "",
        format_weight((amount->weight - amount->unwrapped) / amount->calls, hotspot->unit));
}

static const char *quoted_for(const struct hotspot *hotspot)
{
    if (hotspot->quoted_basis == BASIS_PER_RUN)
        return "";
    if (hotspot->quoted_units > 1)
        return name_printf(" per %s units", format_count(hotspot->quoted_units));
    return hotspot->quoted_basis == BASIS_PER_WORK ? " per unit" : " a second";
}

/* "fdatasync calls", or for the states whose calls all do the same, "waits". */
static const char *call_noun(const struct hotspot *hotspot, bool plural)
{
    enum state state = hotspot->state;
    const char *call = hotspot_main_part(hotspot, ASPECT_CALL, SHARE_NEARLY_ALL),
               *ending = plural ? "s" : "";
    if (state == STATE_LOCK || (state == STATE_WAIT && hotspot->main->passive))
        return name_printf("wait%s", ending);
    return call && state != STATE_ALLOCATOR ? name_printf("%s call%s", call, ending)
                                            : name_printf("call%s", ending);
}

const char *words_details(const struct hotspot *hotspot)
{
    const struct amount *amount = &hotspot->amount[SIDE_A];
    g_autoptr(GString) text = g_string_new(NULL);
    if (amount->calls == 1)
        g_string_printf(text, "1 %s", call_noun(hotspot, false));
    else if (amount->calls > 0)
        g_string_printf(text, "%s %s of %s each", call_count(hotspot, SIDE_A),
                        call_noun(hotspot, true), call_cost(hotspot, amount));
    add_circumstances(text, hotspot);
    return name_intern(text->str);
}

static const char *by_ratio(double ratio, double same, const char *const words[3])
{
    return words[ratio * same < 1 ? 0 : ratio > same ? 2 : 1];
}

static const char *change_in_count(const struct finding *finding)
{
    static const char *const words[] = {"fewer", "about as many", "more"};
    const struct hotspot *hotspot = &finding->hotspot;
    const struct amount *a = &hotspot->amount[SIDE_A], *b = &hotspot->amount[SIDE_B];
    const char *before = call_count(hotspot, SIDE_A), *after = call_count(hotspot, SIDE_B);
    const char *elsewhere = "";
    if (!(a->calls > 0 && b->calls > 0) && finding->syncs_elsewhere > 0)
        elsewhere = name_printf(", with %s elsewhere%s",
                                format_count(finding->syncs_elsewhere * hotspot->quoted_units),
                                hotspot->change < 0 ? "" : " before");
    return name_printf(
        "%s %s (%s%s%s)", by_ratio(fmax(b->calls, 0) / fmax(a->calls, 0), FLOOR_SAME_COUNT, words),
        call_noun(hotspot, true), before == after ? before : name_printf("%s → %s", before, after),
        quoted_for(hotspot), elsewhere);
}

static const char *change_in_cost(const struct hotspot *hotspot)
{
    static const char *const times[] = {"faster", "about as long", "slower"};
    static const char *const sizes[] = {"smaller", "about as large", "larger"};
    bool is_size = strcmp(hotspot->unit, "bytes") == 0;
    if (!is_size && strcmp(hotspot->unit, "seconds") != 0)
        return "";
    const struct amount *a = &hotspot->amount[SIDE_A], *b = &hotspot->amount[SIDE_B];
    const struct amount *heavier = hotspot->change < 0 ? a : b;
    double fewest = fmin(fmax(a->calls, 0), fmax(b->calls, 0)), most = fmax(a->calls, b->calls);
    bool comparable = fewest * hotspot->quoted_units >= CALLS_TO_COMPARE || fewest > most / 2;
    if (!comparable || !(a->weight > 0 && b->weight > 0))
        return heavier->calls > 0 ? name_printf(", %s each", call_cost(hotspot, heavier)) : "";
    double slower = (b->weight / b->calls) / (a->weight / a->calls);
    return name_printf(", each %s (%s → %s)", by_ratio(slower, SAME_COST, is_size ? sizes : times),
                       call_cost(hotspot, a), call_cost(hotspot, b));
}

const char *words_finding_details(const struct finding *finding)
{
    const struct hotspot *hotspot = &finding->hotspot;
    g_autoptr(GString) text = g_string_new(NULL);
    if (words_finding_is_general(finding))
        add_clause(text, "", "all by about the same factor");
    if (hotspot->amount[SIDE_A].calls > 0 || hotspot->amount[SIDE_B].calls > 0)
        add_clause(text, change_in_count(finding), change_in_cost(hotspot));
    if (!hotspot_main_part(hotspot, ASPECT_FUNCTION, SHARE_NEARLY_ALL))
        add_clause(text, "led by ", list_parts(hotspot, ASPECT_FUNCTION, true));
    add_circumstances(text, hotspot);
    return name_intern(text->str);
}

const char *words_threads(const struct hotspot *hotspot)
{
    const char *pool = hotspot_main_part(hotspot, ASPECT_POOL, SHARE_MOST);
    double count = round(hotspot->threads);
    if (!pool || (function_kind(pool) == FRAME_UNNAMED))
        return format_counted(fmax(count, 1), "thread");
    return count > 1 ? name_printf("%s × %s", format_count(count), words_function(pool))
                     : words_function(pool);
}

const char *words_path(const struct stack *stack)
{
    g_autoptr(GString) path = g_string_new(NULL);
    const struct stack *own = stack_own_part(stack);
    for (const struct stack *at = own; at; at = at->caller) {
        const char *function = at->frame->function;
        if (at != own && (at->frame->runtime || at->frame->kind == FRAME_UNNAMED))
            continue;
        const char *step = name_printf("%s%s", words_function(function), at == own ? "" : " > ");
        if (at != own &&
            text_width(path->str) + text_width(step) + text_width("… > ") > PATH_COLUMNS) {
            g_string_prepend(path, "… > ");
            break;
        }
        g_string_prepend(path, step);
    }
    return name_intern(path->str);
}

const char *words_tail(const struct latency *latency)
{
    const struct tail *tail = &latency->tail;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "the slowest %s took %s",
                    tail->count > 1 ? format_share(TAIL_SHARE) : "one",
                    format_duration(tail->seconds));
    if (!isnan(tail->on_cpu))
        g_string_append_printf(text, ", %s of it on CPU",
                               tail->on_cpu > 0 ? format_duration(tail->on_cpu) : "none");
    for (unsigned i = 0; i < MIN(tail->hotspots->len, 2); i++) {
        const struct hotspot *hotspot = tail->hotspots->pdata[i];
        double seconds = fmin(hotspot->amount[SIDE_A].weight, tail->seconds);
        if (seconds >= SHARE_NOTABLE * tail->seconds)
            g_string_append_printf(text, "; %s was %s", format_duration(seconds),
                                   words_joined(words_phrase(hotspot)));
    }
    return name_intern(text->str);
}

const char *words_move(const struct move *move)
{
    const char *from = words_function(move->from), *to = words_function(move->to);
    switch (move->kind) {
    case MOVE_RENAMED:
        return name_printf("%s is now %s", from, to);
    case MOVE_NEW_CALLER:
        return name_printf("%s moved from %s to %s", from, words_function(move->old_caller),
                           words_function(move->new_caller));
    case MOVE_INLINED:
        return from == to ? name_printf("%s is now inlined", from)
                          : name_printf("%s is now part of %s", from, to);
    default:
        return from == to ? name_printf("%s is no longer inlined", from)
                          : name_printf("%s was split out of %s", to, from);
    }
}
