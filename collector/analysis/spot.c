#include "analysis/spot.h"

#include "base/each.h"

#include <math.h>
#include <string.h>

#define NEARLY_ALL 0.9
#define NOTABLE 0.1

static const char *caller_above(const struct stack *stack, enum state state, unsigned level)
{
    for (unsigned i = 0; stack && i <= level; i++)
        stack = stack_telling_part(stack->caller, state);
    return stack ? stack->frame->function : NULL;
}

const char *entry_caller(const struct entry *entry, unsigned level)
{
    return caller_above(stack_own_part(entry->place.stack), entry->place.state, level);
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

/* What tells apart the spots of one function in one state, besides the role of waiting threads. */
static const char *qualifier(const struct entry *entry)
{
    if (entry->place.state == STATE_IO || entry->place.state == STATE_IDLE)
        return entry->place.call;
    return entry->lock_has_variable ? entry->place.lock : NULL;
}

static guint spot_hash(const void *key)
{
    const struct entry *entry = key;
    return g_direct_hash(entry->place.function) + 31 * g_direct_hash(qualifier(entry)) +
           (entry->passive ? g_direct_hash(entry->role) : 0) + entry->place.state;
}

static gboolean same_spot(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return a->place.function == b->place.function && a->place.state == b->place.state &&
           qualifier(a) == qualifier(b) && a->passive == b->passive && a->in_op == b->in_op &&
           (!a->passive || a->role == b->role);
}

static const void *first_of_spot(const struct entry *entry, const void *firsts)
{
    const void *first = g_hash_table_lookup((GHashTable *)firsts, entry);
    if (!first)
        g_hash_table_add((GHashTable *)firsts, (void *)entry);
    return first ? first : entry;
}

GPtrArray *entries_group_by_spot(const GPtrArray *entries)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new(spot_hash, same_spot);
    return entries_group(entries, first_of_spot, firsts);
}

static enum side heavier_side(const struct spot *spot)
{
    return spot->change > 0 ? SIDE_B : SIDE_A;
}

/* The path cut at `function`'s innermost frame. */
static const struct stack *up_to(const struct stack *stack, const char *function)
{
    while (stack && stack->frame->function != function)
        stack = stack->caller;
    return stack;
}

struct question {
    const struct spot *spot;
    enum aspect aspect;
    unsigned level;
};

static const void *answer(const struct entry *entry, const void *data)
{
    const struct question *question = data;
    const struct place *place = &entry->place;
    const struct frame *last = place->stack->frame;
    switch (question->aspect) {
    case ASPECT_CALLER:
        return caller_above(up_to(place->stack, question->spot->place.function), place->state,
                            question->level);
    case ASPECT_FUNCTION:
        return place->function;
    case ASPECT_CALL:
        return place->call;
    case ASPECT_FILE:
        return place->file;
    case ASPECT_LOCK:
        return place->lock ? place->lock : place->object;
    case ASPECT_PEER:
        return stack_telling_function(place->peer_stack, place->state);
    case ASPECT_ROLE:
        return entry->role;
    default:
        return last->runtime && last->function != place->call && last->function != place->function
                   ? last->function
                   : NULL;
    }
}

static int larger_part_first(const void *left, const void *right)
{
    const struct part *a = left, *b = right;
    return a->share != b->share ? (a->share < b->share) - (a->share > b->share)
                                : strcmp(a->name, b->name);
}

/* Code is weighed by its part in the change. Files and the like may have other names on the other
 * side, and are weighed on the heavier one. */
static GArray *find_parts(const struct question *question)
{
    const struct spot *spot = question->spot;
    enum side side = heavier_side(spot);
    bool by_change = question->aspect == ASPECT_CALLER || question->aspect == ASPECT_FUNCTION;
    GArray *parts = g_array_new(false, false, sizeof(struct part));
    double sum = 0;
    g_autoptr(GPtrArray) groups = entries_group(spot->entries, answer, question);
    FOR_EACH (GPtrArray, group, groups) {
        const void *key = answer(group->pdata[0], question);
        struct part part = {
            .name = question->aspect == ASPECT_ROLE ? role_name(key) : key,
            .share = by_change ? entries_change(group) / spot->change
                               : entries_amount(group, side).weight / spot->amount[side].weight,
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

void spot_name_callers(struct spot *spot, unsigned level)
{
    g_array_unref(spot->parts[ASPECT_CALLER]);
    spot->parts[ASPECT_CALLER] = find_parts(&(struct question){spot, ASPECT_CALLER, level});

    const char *caller = spot_main_part(spot, ASPECT_CALLER, NEARLY_ALL);
    double covered = 0;
    FOR_EACH (struct entry, entry, spot->entries)
        if (caller && stack_contains(entry->place.stack, caller))
            covered += entry->amount[SIDE_A].weight + entry->amount[SIDE_B].weight;
    double whole = spot->amount[SIDE_A].weight + spot->amount[SIDE_B].weight;
    spot->under = covered >= NEARLY_ALL * whole ? caller : NULL;
}

static const void *own_path(const struct entry *entry, G_GNUC_UNUSED const void *unused)
{
    return stack_own_part(entry->place.stack);
}

/* The heaviest entry on the call path that changed most. */
static const struct entry *main_entry(const struct spot *spot)
{
    enum side side = heavier_side(spot);
    double direction = side == SIDE_B ? 1 : -1, most = -INFINITY;
    g_autoptr(GPtrArray) paths = entries_group(spot->entries, own_path, NULL);
    const GPtrArray *main_path = spot->entries;
    FOR_EACH (GPtrArray, path, paths) {
        double change = entries_change(path) * direction;
        const struct entry *first = path->pdata[0];
        if (change > most && up_to(first->place.stack, spot->place.function)) {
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
static void choose_quoting(struct spot *spot, const struct account *account)
{
    const double alike = 0.01, enough_calls = 10;
    double calls = fmax(spot->amount[SIDE_A].calls, spot->amount[SIDE_B].calls);
    double a = account->divisor[SIDE_A], b = account->divisor[SIDE_B];
    bool whole_runs = account->basis == BASIS_PER_RUN ||
                      (account->basis == BASIS_PER_WORK && fabs(b / a - 1) < alike);
    spot->quoted_basis = whole_runs ? BASIS_PER_RUN : account->basis;
    if (account->basis == BASIS_PER_WORK)
        spot->quoted_units = whole_runs ? a : calls < enough_calls ? 1000 : 1;
}

static const char *find_other_file(const struct spot *spot)
{
    enum side side = !heavier_side(spot);
    if (spot->amount[side].weight < NOTABLE * spot->amount[!side].weight)
        return NULL;
    g_autoptr(GPtrArray) files =
        entries_group(spot->entries, answer, &(struct question){spot, ASPECT_FILE, 0});
    FOR_EACH (GPtrArray, file, files)
        if (entries_amount(file, side).weight > spot->amount[side].weight / 2 &&
            entries_amount(file, !side).weight == 0)
            return ((struct entry *)file->pdata[0])->place.file;
    return NULL;
}

void spot_init(struct spot *spot, const struct account *account, GPtrArray *entries,
               const char *function)
{
    *spot = (struct spot){
        .place.function = function,
        .entries = g_ptr_array_ref(entries),
        .amount = {entries_amount(entries, SIDE_A), entries_amount(entries, SIDE_B)},
        .change = entries_change(entries),
        .quoted_units = 1,
    };
    const struct entry *entry = main_entry(spot);
    spot->place = entry->place;
    spot->place.function = function;
    spot->passive = entry->passive;
    spot->in_op = entry->in_op;
    spot->threads = spot->amount[heavier_side(spot)].weight / account->elapsed[heavier_side(spot)];

    spot->other_file = find_other_file(spot);
    choose_quoting(spot, account);

    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++)
        spot->parts[aspect] = aspect == ASPECT_CALLER
                                  ? g_array_new(false, false, sizeof(struct part))
                                  : find_parts(&(struct question){spot, aspect, 0});
    if (function_says_little(function, spot->place.state))
        spot_name_callers(spot, 0);
    if (spot->place.state == STATE_CPU && entry->place.function != function)
        spot->place.stack = up_to(entry->place.stack, function);
}

void spot_deinit(struct spot *spot)
{
    g_ptr_array_unref(spot->entries);
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++)
        g_array_unref(spot->parts[aspect]);
}

const char *spot_main_part(const struct spot *spot, enum aspect aspect, double share)
{
    const GArray *parts = spot->parts[aspect];
    const struct part *largest = parts->len ? &g_array_index(parts, struct part, 0) : NULL;
    return largest && largest->share >= share ? largest->name : NULL;
}

static void spot_destroy(void *spot)
{
    spot_deinit(spot);
    g_free(spot);
}

struct weighed_group {
    GPtrArray *entries;
    double weight;
};

static int heavier_group_first(const void *left, const void *right)
{
    const struct weighed_group *a = left, *b = right;
    return (a->weight < b->weight) - (a->weight > b->weight);
}

GPtrArray *spots_largest(const struct account *account, spot_test *wanted, const void *data,
                         unsigned most)
{
    g_autoptr(GPtrArray) groups = entries_group_by_spot(account->entries);
    g_autoptr(GArray) ranking = g_array_new(false, false, sizeof(struct weighed_group));
    FOR_EACH (GPtrArray, group, groups) {
        struct weighed_group weighed = {group, fmax(entries_amount(group, SIDE_A).weight,
                                                    entries_amount(group, SIDE_B).weight)};
        if (weighed.weight > 0 && (!wanted || wanted(group, data)))
            g_array_append_val(ranking, weighed);
    }
    g_array_sort(ranking, heavier_group_first);

    GPtrArray *spots = g_ptr_array_new_with_free_func(spot_destroy);
    for (unsigned i = 0; i < MIN(most, ranking->len); i++) {
        GPtrArray *group = g_array_index(ranking, struct weighed_group, i).entries;
        struct spot *spot = g_new(struct spot, 1);
        spot_init(spot, account, group, ((struct entry *)group->pdata[0])->place.function);
        g_ptr_array_add(spots, spot);
    }
    return spots;
}
