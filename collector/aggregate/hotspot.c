#include "aggregate/hotspot.h"

#include "base/each.h"
#include "classify/blame.h"

#include <math.h>
#include <string.h>

static const char *caller_above(const struct stack *stack, unsigned level)
{
    for (unsigned i = 0; stack && i <= level; i++)
        stack = stack_blamed_part(stack->caller);
    return stack ? stack->frame->function : NULL;
}

const char *entry_caller(const struct entry *entry, unsigned level)
{
    return caller_above(stack_own_part(entry->stack), level);
}

GPtrArray *entries_group(const GPtrArray *entries, entry_key *key_of, const void *data)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct entry, entry, entries) {
        const void *key = key_of(entry, data);
        if (!key)
            continue;
        GPtrArray *group = g_hash_table_lookup(by_key, key);
        if (!group) {
            group = g_ptr_array_new();
            g_hash_table_insert(by_key, (void *)key, group);
            g_ptr_array_add(groups, group);
        }
        g_ptr_array_add(group, entry);
    }
    return groups;
}

/* What tells apart the hotspots of one function in one state, besides the pool of waiting threads.
 */
static const char *qualifier(const struct entry *entry)
{
    if (entry->state == STATE_IO || entry->state == STATE_IDLE || entry->is_running_part)
        return entry->call;
    return entry->lock_has_variable ? entry->lock : NULL;
}

static guint hotspot_hash(const void *key)
{
    const struct entry *entry = key;
    return g_direct_hash(entry->function) + 31 * g_direct_hash(qualifier(entry)) +
           (entry->passive ? g_direct_hash(entry->pool) : 0) + entry->state;
}

static gboolean same_hotspot(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return a->function == b->function && a->state == b->state && qualifier(a) == qualifier(b) &&
           a->passive == b->passive && a->in_op == b->in_op && (!a->passive || a->pool == b->pool);
}

static const void *first_of_hotspot(const struct entry *entry, const void *firsts)
{
    const void *first = g_hash_table_lookup((GHashTable *)firsts, entry);
    if (!first)
        g_hash_table_add((GHashTable *)firsts, (void *)entry);
    return first ? first : entry;
}

GPtrArray *entries_group_by_hotspot(const GPtrArray *entries)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new(hotspot_hash, same_hotspot);
    return entries_group(entries, first_of_hotspot, firsts);
}

static enum side heavier_side(const struct hotspot *hotspot)
{
    return hotspot->change > 0 ? SIDE_B : SIDE_A;
}

/* The path cut at `function`'s innermost frame. */
static const struct stack *up_to(const struct stack *stack, const char *function)
{
    while (stack && stack->frame->function != function)
        stack = stack->caller;
    return stack;
}

struct question {
    const struct hotspot *hotspot;
    enum aspect aspect;
    unsigned level;
};

static const void *answer(const struct entry *entry, const void *data)
{
    const struct question *question = data;
    const struct frame *last = entry->stack->frame;
    switch (question->aspect) {
    case ASPECT_CALLER:
        return caller_above(up_to(entry->stack, question->hotspot->function), question->level);
    case ASPECT_FUNCTION:
        return entry->function;
    case ASPECT_CALL:
        return entry->call;
    case ASPECT_FILE:
        return entry->file;
    case ASPECT_LOCK:
        return entry->lock ? entry->lock : entry->object;
    case ASPECT_PEER:
        return stack_blamed_function(entry->peer_stack);
    case ASPECT_REASON:
        return entry->reason;
    case ASPECT_POOL:
        return entry->pool;
    case ASPECT_LIBRARY_CALL:
        for (const struct stack *at = entry->stack; at->frame->runtime && at->caller;
             at = at->caller)
            if (!at->caller->frame->runtime)
                return at->frame->kind == FRAME_FUNCTION ? at->frame->function : NULL;
        return NULL;
    default:
        return last->runtime && last->function != entry->call && last->function != entry->function
                   ? last->function
                   : NULL;
    }
}

static int larger_part_first(const void *left, const void *right)
{
    const struct part *a = left, *b = right;
    return a->share != b->share ? COMPARE(b->share, a->share) : strcmp(a->name, b->name);
}

/* Code is weighed by its part in the change. Files and the like may have other names on the other
 * side, and are weighed on the heavier one. */
static GArray *find_parts(const struct question *question)
{
    const struct hotspot *hotspot = question->hotspot;
    enum side side = heavier_side(hotspot);
    bool by_change = question->aspect == ASPECT_CALLER || question->aspect == ASPECT_FUNCTION;
    GArray *parts = g_array_new(false, false, sizeof(struct part));
    double sum = 0;
    g_autoptr(GPtrArray) groups = entries_group(hotspot->entries, answer, question);
    FOR_EACH (GPtrArray, group, groups) {
        const void *key = answer(group->pdata[0], question);
        struct part part = {
            .name = question->aspect == ASPECT_POOL ? ((const struct pool_total *)key)->name : key,
            .share = by_change ? entries_change(group) / hotspot->change
                               : entries_amount(group, side).weight / hotspot->amount[side].weight,
        };
        if (part.name && part.share > 0) {
            sum += part.share;
            g_array_append_val(parts, part);
        }
    }
    /* Parts that went the other way leave these with more than all of the change. */
    for (unsigned i = 0; sum > 1 && i < parts->len; i++)
        g_array_index(parts, struct part, i).share /= sum;
    g_array_sort(parts, larger_part_first);
    return parts;
}

/* `caller`, if nearly all of the hotspot's weight lies under it. Otherwise NULL. */
static const char *if_over_all(const struct hotspot *hotspot, const char *caller)
{
    double covered = 0, whole = hotspot->amount[SIDE_A].weight + hotspot->amount[SIDE_B].weight;
    FOR_EACH (struct entry, entry, hotspot->entries)
        if (caller && stack_contains(entry->stack, caller))
            covered += entry->amount[SIDE_A].weight + entry->amount[SIDE_B].weight;
    return covered >= SHARE_NEARLY_ALL * whole ? caller : NULL;
}

void hotspot_name_callers(struct hotspot *hotspot, unsigned level)
{
    g_array_unref(hotspot->parts[ASPECT_CALLER]);
    hotspot->parts[ASPECT_CALLER] = find_parts(&(struct question){hotspot, ASPECT_CALLER, level});
    hotspot->under =
        if_over_all(hotspot, hotspot_main_part(hotspot, ASPECT_CALLER, SHARE_NEARLY_ALL));
    /* Stripped code goes by the nearest name that is over all of it, short of the thread's start.
     */
    for (const struct stack *at = hotspot->stack;
         hotspot->is_unnamed && !hotspot->under && at && !stack_is_start(at); at = at->caller)
        if (at->frame->kind == FRAME_FUNCTION && !at->frame->runtime)
            hotspot->under = if_over_all(hotspot, at->frame->function);
}

static const void *own_path(const struct entry *entry, G_GNUC_UNUSED const void *unused)
{
    return stack_own_part(entry->stack);
}

/* The heaviest entry on the call path that changed most. */
static const struct entry *main_entry(const struct hotspot *hotspot)
{
    enum side side = heavier_side(hotspot);
    double direction = side == SIDE_B ? 1 : -1, most = -INFINITY;
    g_autoptr(GPtrArray) paths = entries_group(hotspot->entries, own_path, NULL);
    const GPtrArray *main_path = hotspot->entries;
    FOR_EACH (GPtrArray, path, paths) {
        double change = entries_change(path) * direction;
        const struct entry *first = path->pdata[0];
        if (change > most && up_to(first->stack, hotspot->function)) {
            most = change;
            main_path = path;
        }
    }
    const struct entry *heaviest = main_path->pdata[0];
    FOR_EACH (struct entry, entry, main_path)
        if (entry->amount[side].weight > heaviest->amount[side].weight)
            heaviest = entry;
    return heaviest;
}

/* Whole runs where the sides' are alike; else enough units for the counts not to be fractions. */
static void choose_quoting(struct hotspot *hotspot, const struct aggregate *aggregate)
{
    const double alike = 0.01, enough_calls = 10;
    double calls = fmax(hotspot->amount[SIDE_A].calls, hotspot->amount[SIDE_B].calls);
    double a = aggregate->divisor[SIDE_A], b = aggregate->divisor[SIDE_B];
    bool whole_runs = aggregate->basis == BASIS_PER_RUN ||
                      (aggregate->basis == BASIS_PER_WORK && fabs(b / a - 1) < alike);
    hotspot->quoted_basis = whole_runs ? BASIS_PER_RUN : aggregate->basis;
    if (aggregate->basis == BASIS_PER_WORK)
        hotspot->quoted_units = whole_runs ? a : calls < enough_calls ? 1000 : 1;
}

static const char *find_other_file(const struct hotspot *hotspot)
{
    enum side side = !heavier_side(hotspot);
    if (hotspot->amount[side].weight < SHARE_NOTABLE * hotspot->amount[!side].weight)
        return NULL;
    g_autoptr(GPtrArray) files =
        entries_group(hotspot->entries, answer, &(struct question){hotspot, ASPECT_FILE, 0});
    FOR_EACH (GPtrArray, file, files)
        if (entries_amount(file, side).weight > hotspot->amount[side].weight / 2 &&
            entries_amount(file, !side).weight == 0)
            return ((struct entry *)file->pdata[0])->file;
    return NULL;
}

void hotspot_init(struct hotspot *hotspot, const struct aggregate *aggregate, GPtrArray *entries,
                  const char *function)
{
    *hotspot = (struct hotspot){
        .function = function,
        .unit = aggregate->profiles[SIDE_A] ? aggregate->profiles[SIDE_A]->unit : "seconds",
        .entries = g_ptr_array_ref(entries),
        .amount = {entries_amount(entries, SIDE_A), entries_amount(entries, SIDE_B)},
        .change = entries_change(entries),
        .quoted_units = 1,
    };
    const struct entry *entry = hotspot->main = main_entry(hotspot);
    const struct stack *own = up_to(entry->stack, function);
    hotspot->state = entry->state;
    hotspot->stack =
        own && entry->state == STATE_CPU && entry->function != function ? own : entry->stack;
    hotspot->is_unnamed = own && own->frame->kind == FRAME_UNNAMED;
    hotspot->says_little = hotspot->is_unnamed || (own && own->frame->wrapper);
    hotspot->threads =
        hotspot->amount[heavier_side(hotspot)].weight / aggregate->elapsed[heavier_side(hotspot)];

    hotspot->other_file = find_other_file(hotspot);
    choose_quoting(hotspot, aggregate);

    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++)
        hotspot->parts[aspect] = aspect == ASPECT_CALLER
                                     ? g_array_new(false, false, sizeof(struct part))
                                     : find_parts(&(struct question){hotspot, aspect, 0});
    if (hotspot->says_little)
        hotspot_name_callers(hotspot, 0);
}

void hotspot_deinit(struct hotspot *hotspot)
{
    g_ptr_array_unref(hotspot->entries);
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++)
        g_array_unref(hotspot->parts[aspect]);
}

const char *hotspot_main_part(const struct hotspot *hotspot, enum aspect aspect, double share)
{
    const GArray *parts = hotspot->parts[aspect];
    const struct part *largest = parts->len ? &g_array_index(parts, struct part, 0) : NULL;
    return largest && largest->share >= share ? largest->name : NULL;
}

static void hotspot_destroy(void *hotspot)
{
    hotspot_deinit(hotspot);
    g_free(hotspot);
}

struct weighed_group {
    GPtrArray *entries;
    double weight;
};

static int heavier_group_first(const void *left, const void *right)
{
    const struct weighed_group *a = left, *b = right;
    return COMPARE(b->weight, a->weight);
}

GPtrArray *hotspots_largest(const struct aggregate *aggregate,
                            bool (*wanted)(const GPtrArray *entries), unsigned most)
{
    g_autoptr(GPtrArray) groups = entries_group_by_hotspot(aggregate->entries);
    g_autoptr(GArray) ranking = g_array_new(false, false, sizeof(struct weighed_group));
    FOR_EACH (GPtrArray, group, groups) {
        struct weighed_group weighed = {group, fmax(entries_amount(group, SIDE_A).weight,
                                                    entries_amount(group, SIDE_B).weight)};
        if (weighed.weight > 0 && (!wanted || wanted(group)))
            g_array_append_val(ranking, weighed);
    }
    g_array_sort(ranking, heavier_group_first);

    GPtrArray *hotspots = g_ptr_array_new_with_free_func(hotspot_destroy);
    for (unsigned i = 0; i < MIN(most, ranking->len); i++) {
        GPtrArray *group = g_array_index(ranking, struct weighed_group, i).entries;
        struct hotspot *hotspot = g_new(struct hotspot, 1);
        hotspot_init(hotspot, aggregate, group, ((struct entry *)group->pdata[0])->function);
        g_ptr_array_add(hotspots, hotspot);
    }
    return hotspots;
}
