#include "output/spot_words.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "output/terminal.h"

#include <math.h>

#define NEARLY_ALL 0.9
#define MOST 0.5
#define NOTABLE 0.1
#define SAME_COUNT 1.05
#define SAME_ESTIMATE 1.25

enum {
    FUNCTION_COLUMNS = 40,
    PART_COLUMNS = 32,
    MOST_PARTS = 3,
};

const char *words_function(const char *function)
{
    return text_shorten(function, FUNCTION_COLUMNS);
}

const char *words_capitalised(const char *text)
{
    return *text ? name_printf("%c%s", g_ascii_toupper(text[0]), text + 1) : text;
}

static const char *short_part(const struct part *part, enum aspect aspect)
{
    return text_shorten(part->name, aspect == ASPECT_FILE ? PART_COLUMNS : FUNCTION_COLUMNS);
}

/* "store", or "a.db-journal (66%) and a.db (25%)". NULL if no part stands out. */
static const char *list_parts(const struct spot *spot, enum aspect aspect, bool with_shares)
{
    const struct part *parts = &g_array_index(spot->parts[aspect], struct part, 0);
    unsigned count = 0;
    while (count < MIN(spot->parts[aspect]->len, MOST_PARTS) && parts[count].share >= NOTABLE)
        count++;
    if (count && parts[0].share >= NEARLY_ALL)
        return short_part(&parts[0], aspect);
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < count; i++) {
        g_string_append(list, i == 0 ? "" : i + 1 == count ? " and " : ", ");
        g_string_append(list, short_part(&parts[i], aspect));
        if (with_shares)
            g_string_append_printf(list, " (%s)", format_share(parts[i].share));
    }
    return count ? name_intern(list->str) : NULL;
}

const char *words_where(const struct spot *spot)
{
    const char *function = words_function(spot->place.function);
    const char *caller = spot_main_part(spot, ASPECT_CALLER, NEARLY_ALL);
    return caller ? name_printf("%s under %s", function, words_function(caller)) : function;
}

const char *words_finding_where(const struct finding *finding)
{
    const struct spot *spot = &finding->spot;
    if (finding->scope == FINDING_OWN || spot->place.function[0] == '[' ||
        spot_main_part(spot, ASPECT_FUNCTION, NEARLY_ALL) == spot->place.function)
        return words_where(spot);
    return name_printf("%s and its callees", words_function(spot->place.function));
}

static const char *kind_of_time(const struct spot *spot)
{
    static const char *const kinds[STATE_COUNT] = {
        [STATE_CPU] = "CPU time",           [STATE_ALLOCATOR] = "allocator time",
        [STATE_LOCK] = "lock waiting",      [STATE_FSYNC] = "fsync time",
        [STATE_WAIT] = "waiting",           [STATE_IO] = "I/O time",
        [STATE_IDLE] = "idle time",         [STATE_RUNQUEUE] = "waiting for a CPU",
        [STATE_OTHER] = "unexplained time",
    };
    enum state state = spot->place.state;
    const char *call = spot_main_part(spot, ASPECT_CALL, NEARLY_ALL);
    return call && (state == STATE_FSYNC || state == STATE_IO) ? name_printf("%s time", call)
                                                               : kinds[state];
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
    const char *lock = list_parts(spot, ASPECT_LOCK, true);
    const char *peer = list_parts(spot, ASPECT_PEER, true);
    add_clause(text, "on ", list_parts(spot, ASPECT_FILE, true));
    add_clause(text, is_lock ? "behind " : "for ", lock);
    if (peer)
        g_string_append_printf(text, "%s%s by %s",
                               lock        ? ", "
                               : text->len ? "; "
                                           : "",
                               is_lock ? "held" : "woken", peer);
    if (!spot_main_part(spot, ASPECT_CALLER, NEARLY_ALL))
        add_clause(text, "called from ", list_parts(spot, ASPECT_CALLER, true));
    const char *inside = spot_main_part(spot, ASPECT_INSIDE, MOST);
    add_clause(text, "mostly inside ", inside ? words_function(inside) : NULL);
    if (spot->amount[SIDE_A].still_waiting || spot->amount[SIDE_B].still_waiting)
        add_clause(text, "", "still waiting when the recording ended");
}

static const char *marked(const struct amount *amount, const char *number)
{
    return amount->calls_estimated ? name_printf("~%s", number) : number;
}

static const char *call_count(const struct amount *amount)
{
    return marked(amount, format_count(fmax(amount->calls, 0)));
}

static const char *call_cost(const struct amount *amount)
{
    return marked(amount, format_duration(amount->weight / amount->calls));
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

static const char *calls_and_cost(const struct spot *spot, const struct amount *amount)
{
    if (!(amount->calls > 0))
        return NULL;
    if (amount->calls == 1)
        return name_printf("1 %s", call_noun(spot, false));
    return name_printf("%s %s of %s each", call_count(amount), call_noun(spot, true),
                       call_cost(amount));
}

const char *words_details(const struct spot *spot)
{
    g_autoptr(GString) text = g_string_new(NULL);
    add_clause(text, "", calls_and_cost(spot, &spot->amount[SIDE_A]));
    add_circumstances(text, spot);
    return name_intern(text->str);
}

static const char *by_ratio(double ratio, double same, const char *const words[3])
{
    return words[ratio * same < 1 ? 0 : ratio > same ? 2 : 1];
}

static const char *change_in_calls(const struct spot *spot)
{
    static const char *const counts[] = {"fewer", "as many", "more"};
    static const char *const costs[] = {"faster", "about as long", "slower"};
    const struct amount *a = &spot->amount[SIDE_A], *b = &spot->amount[SIDE_B];
    if (!(a->calls > 0 && b->calls > 0)) {
        const char *calls = calls_and_cost(spot, a->calls > 0 ? a : b);
        if (!calls)
            return NULL;
        return name_printf(a->calls > 0 ? "%s before, none after" : "%s, and none before", calls);
    }
    double more = b->calls / a->calls, slower = b->weight / a->weight / more;
    double same = a->calls_estimated || b->calls_estimated ? SAME_ESTIMATE : SAME_COUNT;
    const char *before = call_count(a), *after = call_count(b);
    const char *count =
        name_printf("%s %s (%s)", by_ratio(more, same, counts), call_noun(spot, true),
                    before == after ? before : name_printf("%s → %s", before, after));
    if (!(a->weight > 0 && b->weight > 0))
        return count;
    return name_printf("%s, each %s (%s → %s)", count, by_ratio(slower, SAME_ESTIMATE, costs),
                       call_cost(a), call_cost(b));
}

const char *words_finding_details(const struct finding *finding)
{
    const struct spot *spot = &finding->spot;
    g_autoptr(GString) text = g_string_new(NULL);
    if (finding->scope == FINDING_COMMON)
        add_clause(text, "", "its functions changed together, by about the same factor");
    add_clause(text, "", change_in_calls(spot));
    if (spot_main_part(spot, ASPECT_FUNCTION, NEARLY_ALL) != spot->place.function)
        add_clause(text, "most in ", list_parts(spot, ASPECT_FUNCTION, true));
    add_circumstances(text, spot);
    return name_intern(text->str);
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
