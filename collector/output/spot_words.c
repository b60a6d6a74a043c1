#include "output/spot_words.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "output/terminal.h"

#include <math.h>
#include <string.h>

#define NEARLY_ALL 0.9
#define MOST 0.5
#define NOTABLE 0.1
#define SAME_COUNT 1.05
#define SAME_ESTIMATE 1.25

enum {
    FUNCTION_COLUMNS = 40,
    BRIEF_COLUMNS = 24,
    FILE_COLUMNS = 32,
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
    const char *space = strchr(function, ' ');
    if (space && g_str_has_prefix(space, " in ") && space - function < BRIEF_COLUMNS) {
        const char *rest = space + strlen(" in ");
        return name_printf("%.*s%s", (int)(rest - function), function, brief_name(rest));
    }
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
    return g_str_has_prefix(name, "lock in ") ? name_printf("a %s", name) : name;
}

/* "Release", after "Shard::Lookup". */
static const char *without_class_of(const char *name, const char *first)
{
    size_t length = last_parts(first, 1) - first;
    return strncmp(name, first, length) == 0 ? name + length : name;
}

/* "store", or "a.db-journal (66%) and a.db (25%)". NULL if no part stands out. */
static const char *list_parts(const struct spot *spot, enum aspect aspect, bool with_shares)
{
    const struct part *parts = (const struct part *)spot->parts[aspect]->data;
    unsigned count = 0;
    while (count < MIN(spot->parts[aspect]->len, MOST_PARTS) && parts[count].share >= NOTABLE)
        count++;
    const char *first = count ? part_name(&parts[0], aspect) : NULL;
    if (!count || parts[0].share >= NEARLY_ALL)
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

/* A stripped function that makes a wrapped call is better known by that call. */
const char *words_where(const struct spot *spot)
{
    const char *function = spot->place.function;
    const char *call = spot_main_part(spot, ASPECT_CALL, NEARLY_ALL);
    if (!spot->under)
        return words_function(function);
    return name_printf("%s under %s",
                       call && function_is_unnamed(function) ? call : words_function(function),
                       words_function(spot->under));
}

const char *words_finding_where(const struct finding *finding)
{
    const struct spot *spot = &finding->spot;
    const char *function = spot->place.function;
    const char *only = spot_main_part(spot, ASPECT_FUNCTION, NEARLY_ALL);
    if (finding->scope == FINDING_OWN || only == function)
        return words_where(spot);
    if (only)
        return name_printf("%s under %s", words_function(only), words_function(function));
    if (words_finding_is_general(finding))
        return name_intern("functions in general");
    if (function_is_unnamed(function))
        return name_printf("functions under %s", words_function(function));
    return name_printf("%s and its callees", words_function(function));
}

bool words_finding_is_general(const struct finding *finding)
{
    const struct spot *spot = &finding->spot;
    return finding->scope == FINDING_COMMON && !spot_main_part(spot, ASPECT_FUNCTION, NEARLY_ALL);
}

const char *words_state(enum state state)
{
    static const char *const kinds[STATE_COUNT] = {
        [STATE_CPU] = "CPU time",           [STATE_ALLOCATOR] = "allocator time",
        [STATE_LOCK] = "lock waiting",      [STATE_FSYNC] = "fsync time",
        [STATE_WAIT] = "waiting",           [STATE_IO] = "I/O time",
        [STATE_IDLE] = "idle time",         [STATE_RUNQUEUE] = "waiting for a CPU",
        [STATE_OTHER] = "unexplained time",
    };
    return kinds[state];
}

const char *words_allocator_lock(struct allocator_use use)
{
    if (!(use.in_own_lock >= NOTABLE))
        return NULL;
    return name_printf("threads contended for the allocator's own lock, which was %s of its time%s",
                       format_share(use.in_own_lock), use.on_cpu > MOST ? ", mostly on a CPU" : "");
}

static const char *kind_of_time(const struct spot *spot)
{
    enum state state = spot->place.state;
    const char *call = spot_main_part(spot, ASPECT_CALL, NEARLY_ALL);
    return call && (state == STATE_FSYNC || state == STATE_IO) ? name_printf("%s time", call)
                                                               : words_state(state);
}

const char *words_activity(const struct spot *spot)
{
    const char *kind = kind_of_time(spot), *function = spot->place.function;
    if (spot->place.state == STATE_RUNQUEUE || spot->place.state == STATE_OTHER)
        return kind;
    const char *callers = list_parts(spot, ASPECT_CALLER, false);
    if (callers && function_says_little(function, spot->place.state))
        return name_printf("%s under %s", kind, callers);
    return name_printf("%s in %s", kind, words_where(spot));
}

static void add_clause(GString *text, const char *lead, const char *clause)
{
    if (clause)
        g_string_append_printf(text, "%s%s%s", text->len ? "; " : "", lead, clause);
}

static void add_circumstances(GString *text, const struct spot *spot)
{
    bool is_lock = spot->place.state == STATE_LOCK;
    if (!spot->under)
        add_clause(text, "called from ", list_parts(spot, ASPECT_CALLER, true));
    const char *lock = list_parts(spot, ASPECT_LOCK, true);
    const char *peer = list_parts(spot, ASPECT_PEER, true);
    const char *files = list_parts(spot, ASPECT_FILE, true);
    add_clause(text, "on ", files);
    if (files && spot->other_file)
        g_string_append_printf(text, ", %s on %s", spot->change < 0 ? "now" : "formerly",
                               text_shorten(spot->other_file, FILE_COLUMNS));
    add_clause(text, is_lock ? "behind " : "for ", lock);
    if (peer)
        g_string_append_printf(text, "%s%s by %s",
                               lock        ? ", "
                               : text->len ? "; "
                                           : "",
                               is_lock ? "held" : "woken", peer);
    const char *inside = spot_main_part(spot, ASPECT_INSIDE, MOST);
    if (inside && spot->place.state == STATE_CPU)
        add_clause(text, "mostly inside ", words_function(inside));
    if (spot->amount[SIDE_A].still_waiting || spot->amount[SIDE_B].still_waiting)
        add_clause(text, "", "still waiting when the recording ended");
}

/* An estimate is marked, and given to two digits. */
static const char *call_count(const struct spot *spot, enum side side)
{
    double calls = fmax(spot->amount[side].calls, 0) * spot->quoted_units;
    if (!spot->amount[side].calls_estimated || calls == 0)
        return format_count(calls);
    double step = pow(10, floor(log10(calls)) - 1);
    return name_printf("~%s", format_count(round(calls / step) * step));
}

static const char *call_cost(const struct amount *amount)
{
    return name_printf("%s%s", amount->calls_estimated ? "~" : "",
                       format_duration(amount->weight / amount->calls));
}

static const char *quoted_for(const struct spot *spot)
{
    if (spot->quoted_basis == BASIS_PER_RUN)
        return "";
    if (spot->quoted_units > 1)
        return name_printf(" per %s units", format_count(spot->quoted_units));
    return spot->quoted_basis == BASIS_PER_WORK ? " per unit" : " a second";
}

/* "fdatasync calls", or for the states whose calls all do the same, "waits". */
static const char *call_noun(const struct spot *spot, bool plural)
{
    enum state state = spot->place.state;
    const char *call = spot_main_part(spot, ASPECT_CALL, NEARLY_ALL), *ending = plural ? "s" : "";
    if (state == STATE_LOCK || state == STATE_WAIT)
        return name_printf("wait%s", ending);
    return call && state != STATE_ALLOCATOR ? name_printf("%s call%s", call, ending)
                                            : name_printf("call%s", ending);
}

const char *words_details(const struct spot *spot)
{
    const struct amount *amount = &spot->amount[SIDE_A];
    g_autoptr(GString) text = g_string_new(NULL);
    if (amount->calls == 1)
        g_string_printf(text, "1 %s", call_noun(spot, false));
    else if (amount->calls > 0)
        g_string_printf(text, "%s %s of %s each", call_count(spot, SIDE_A), call_noun(spot, true),
                        call_cost(amount));
    add_circumstances(text, spot);
    return name_intern(text->str);
}

static const char *by_ratio(double ratio, double same, const char *const words[3])
{
    return words[ratio * same < 1 ? 0 : ratio > same ? 2 : 1];
}

static const char *change_in_count(const struct finding *finding)
{
    static const char *const words[] = {"fewer", "as many", "more"};
    const struct spot *spot = &finding->spot;
    const struct amount *a = &spot->amount[SIDE_A], *b = &spot->amount[SIDE_B];
    double same = a->calls_estimated || b->calls_estimated ? SAME_ESTIMATE : SAME_COUNT;
    const char *before = call_count(spot, SIDE_A), *after = call_count(spot, SIDE_B);
    const char *elsewhere = "";
    if (!(a->calls > 0 && b->calls > 0) && finding->syncs_elsewhere > 0)
        elsewhere = name_printf(", with %s elsewhere%s",
                                format_count(finding->syncs_elsewhere * spot->quoted_units),
                                spot->change < 0 ? "" : " before");
    return name_printf(
        "%s %s (%s%s%s)", by_ratio(fmax(b->calls, 0) / fmax(a->calls, 0), same, words),
        call_noun(spot, true), before == after ? before : name_printf("%s → %s", before, after),
        quoted_for(spot), elsewhere);
}

static const char *change_in_cost(const struct spot *spot)
{
    static const char *const words[] = {"faster", "about as long", "slower"};
    const struct amount *a = &spot->amount[SIDE_A], *b = &spot->amount[SIDE_B];
    const struct amount *heavier = spot->change < 0 ? a : b;
    double fewest = fmin(fmax(a->calls, 0), fmax(b->calls, 0)), most = fmax(a->calls, b->calls);
    bool comparable = fewest * spot->quoted_units >= CALLS_TO_COMPARE || fewest > most / 2;
    if (!comparable || !(a->weight > 0 && b->weight > 0))
        return heavier->calls > 0 ? name_printf(", %s each", call_cost(heavier)) : "";
    double slower = (b->weight / b->calls) / (a->weight / a->calls);
    return name_printf(", each %s (%s → %s)", by_ratio(slower, SAME_ESTIMATE, words), call_cost(a),
                       call_cost(b));
}

const char *words_finding_details(const struct finding *finding)
{
    const struct spot *spot = &finding->spot;
    g_autoptr(GString) text = g_string_new(NULL);
    if (words_finding_is_general(finding))
        add_clause(text, "", "all by about the same factor");
    if (spot->amount[SIDE_A].calls > 0 || spot->amount[SIDE_B].calls > 0)
        add_clause(text, change_in_count(finding), change_in_cost(spot));
    if (!spot_main_part(spot, ASPECT_FUNCTION, NEARLY_ALL))
        add_clause(text, "led by ", list_parts(spot, ASPECT_FUNCTION, true));
    add_circumstances(text, spot);
    return name_intern(text->str);
}

const char *words_threads(const struct spot *spot)
{
    const char *role = spot_main_part(spot, ASPECT_ROLE, MOST);
    double count = round(spot->threads);
    if (!role || function_is_unnamed(role))
        return format_counted(fmax(count, 1), "thread");
    return count > 1 ? name_printf("%s × %s", format_count(count), words_function(role))
                     : words_function(role);
}

const char *words_path(const struct stack *stack, unsigned columns)
{
    g_autoptr(GString) path = g_string_new(NULL);
    const struct stack *own = stack_own_part(stack);
    for (const struct stack *at = own; at; at = at->caller) {
        const char *function = at->frame->function;
        if (at != own && (at->frame->runtime || function_is_unnamed(function)))
            continue;
        const char *step = name_printf("%s%s", words_function(function), at == own ? "" : " > ");
        if (at != own && text_width(path->str) + text_width(step) + text_width("… > ") > columns) {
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
    for (unsigned i = 0; i < MIN(tail->spots->len, 2); i++) {
        const struct spot *spot = tail->spots->pdata[i];
        double seconds = fmin(spot->amount[SIDE_A].weight, tail->seconds);
        if (seconds >= NOTABLE * tail->seconds)
            g_string_append_printf(text, "; %s was %s", format_duration(seconds),
                                   words_activity(spot));
    }
    return name_intern(text->str);
}
