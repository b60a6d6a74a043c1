#include "aggregate/aggregate.h"

#include "base/each.h"
#include "base/map.h"
#include "base/share.h"
#include "classify/activity.h"
#include "model/stack_map.h"
#include "stats/series.h"

#include <math.h>

/* An entry's weight in one run. Most entries are missing from most runs, so terms form lists. */
struct term {
    unsigned previous; /* 0, the unused first term, ends a list */
    enum side side;
    unsigned run;
    double weight;
};

struct side_names {
    const struct renaming *renaming;
    enum side side;
    struct stack_map *map;
};

struct aggregate_index {
    GHashTable *entries, *pools;
    GArray *terms;
    struct side_names names[SIDE_COUNT];
};

/* The run being added. */
struct source {
    enum side side;
    unsigned run;
    double scale;
};

DEFINE_SET(entry, struct entry, in_op)
DEFINE_SET(pool, struct pool_total, id)

static const struct amount no_amount = {.calls = NAN};

static const struct stack *push_name(const struct stack *caller, const struct frame *frame,
                                     const void *data)
{
    const struct side_names *names = data;
    const struct renaming *renaming = names->renaming;
    struct frame named = {
        .function = renaming->name_of ? renaming->name_of(frame, names->side, renaming->data)
                                      : frame->function,
        .runtime = frame->runtime,
        .wrapper = frame->wrapper,
    };
    return named.function ? stack_push(caller, frame_intern(&named)) : caller;
}

static const struct stack *by_name(const struct aggregate *aggregate, enum side side,
                                   const struct stack *stack)
{
    return stack_map_apply(aggregate->index->names[side].map, stack);
}

static void amount_add(struct amount *sum, const struct amount *part, double scale)
{
    sum->weight += part->weight * scale;
    sum->on_cpu += part->on_cpu * scale;
    sum->parked += part->parked * scale;
    sum->sampled += part->sampled * scale;
    sum->samples += part->samples;
    sum->unwrapped += part->unwrapped * scale;
    sum->unwrapped_samples += part->unwrapped_samples;
    if (!isnan(part->calls))
        sum->calls = fmax(sum->calls, 0) + part->calls * scale;
    sum->calls_estimated |= part->calls_estimated;
    sum->still_waiting |= part->still_waiting;
}

enum value aggregate_column(const struct aggregate *aggregate, enum side side)
{
    return aggregate->profiles[side] ? aggregate->profiles[side]->column : VALUE_SECONDS;
}

static bool is_recorded(const struct site *site)
{
    return site->thread && site->thread->process;
}

static struct amount site_amount(const struct site *site, enum value column)
{
    double weight = isnan(site->values[column]) ? 0 : site->values[column];
    /* A recording's time without samples was deduced, and does not make the count unknown. */
    enum value counted_by = value_samples(column);
    double samples = counted_by == VALUE_COUNT ? NAN
                     : is_recorded(site)       ? fmax(site->values[counted_by], 0)
                                               : site->values[counted_by];
    return (struct amount){
        .weight = weight,
        .on_cpu = site->state == STATE_CPU ? site->seconds : fmax(site->on_cpu, 0),
        .sampled = state_info(site->state)->source == SOURCE_SAMPLED ? weight : 0,
        .unwrapped = site->is_sampled ? weight : 0,
        .unwrapped_samples = site->is_sampled ? site->samples : 0,
        .calls = value_is_memory(column)                        ? site->allocations
                 : site->is_sampled                             ? NAN
                 : site->call || site->state == STATE_ALLOCATOR ? site->calls
                                                                : NAN,
        .samples = samples,
        .calls_estimated = site->calls_estimated && site->calls > 0,
        .still_waiting = site->still_waiting,
    };
}

static struct pool_total *pool_of(const struct aggregate *aggregate, enum side side,
                                  const struct thread *thread)
{
    struct pool_total key = {.id = thread ? thread->pool : (struct pool_id){0}};
    /* The label may be a start function, which is renamed like any other. */
    if (key.id.label && aggregate->renaming.name_of)
        key.id.label = aggregate->renaming.name_of(&(struct frame){.function = key.id.label}, side,
                                                   aggregate->renaming.data)
                           ?: key.id.label;
    struct pool_total *pool =
        set_find_or_add(aggregate->index->pools, aggregate->pools, &key, sizeof key);
    pool->name = thread ? thread->pool_name : NULL;
    return pool;
}

static struct entry key_of(const struct aggregate *aggregate, enum side side,
                           const struct site *site)
{
    struct entry key = {
        .stack = by_name(aggregate, side, site->stack) ?: stack_push_name(NULL, "[unknown]", false),
        .peer_stack = stack_own_part(by_name(aggregate, side, site->peer_stack)),
        .call = site->call,
        .file = site->file,
        .lock = site->lock ? site->lock->name : NULL,
        .object = site->object,
        .reason = site->reason,
        .pool = pool_of(aggregate, side, site->thread),
        .state = site->state,
        .activity = site_activity(site),
        .lock_has_variable = site->lock && site->lock->has_variable,
        .amount = {no_amount, no_amount},
    };
    key.function = stack_function(key.stack);
    key.passive = activity_is_passive(key.activity) && is_recorded(site) &&
                  aggregate_column(aggregate, side) == VALUE_SECONDS;
    key.in_op = key.passive && site->op;
    return key;
}

static void add_to_entry(struct aggregate *aggregate, struct entry *entry,
                         const struct amount *amount, const struct source *source)
{
    enum side side = source->side;
    double scale = source->scale / aggregate->runs[side], weight = amount->weight * scale;
    amount_add(&entry->amount[side], amount, scale);
    entry->pool->lifetime[side] += weight;
    entry->pool->active[side] += entry->passive ? 0 : weight;
    aggregate->total[side] += weight;
    aggregate->active[side] += entry->passive ? 0 : weight;
    aggregate->working[side] += activity_is_work(entry->activity) ? weight : 0;

    GArray *terms = aggregate->index->terms;
    struct term *last = &g_array_index(terms, struct term, entry->last_term);
    struct term term = {entry->last_term, side, source->run, amount->weight * source->scale};
    if (entry->last_term && last->side == side && last->run == source->run) {
        last->weight += term.weight;
    } else {
        entry->last_term = terms->len;
        g_array_append_val(terms, term);
    }
}

static struct entry *running_part_of(struct aggregate *aggregate, struct entry *wait,
                                     struct entry key)
{
    if (!wait->running_part) {
        key.activity = ACTIVITY_COMPUTE;
        key.passive = key.in_op = false;
        key.is_running_part = true;
        g_ptr_array_add(aggregate->entries, wait->running_part = g_memdup2(&key, sizeof key));
    }
    return wait->running_part;
}

/* The allocator's time and its frees have the same call paths as its allocations. */
static bool is_left_out(const struct aggregate *aggregate, enum side side, const struct site *site)
{
    enum value column = aggregate_column(aggregate, side);
    return value_is_memory(column) && !(site->values[column] > 0);
}

static void add_site(struct aggregate *aggregate, const struct source *source,
                     const struct site *site)
{
    if (is_left_out(aggregate, source->side, site))
        return;
    struct entry key = key_of(aggregate, source->side, site);
    struct entry *entry =
        set_find_or_add(aggregate->index->entries, aggregate->entries, &key, sizeof key);
    struct amount amount = site_amount(site, aggregate_column(aggregate, source->side));
    double running = key.passive ? site_running(site) : 0;
    /* Both parts come from the same calls, so each has their whole count. */
    if (key.passive && key.call && !site->is_sampled) {
        struct amount part = amount;
        amount.weight -= running;
        amount.on_cpu = 0;
        part.weight = running;
        part.sampled = amount.sampled = amount.weight > 0 ? running : 0;
        add_to_entry(aggregate, running_part_of(aggregate, entry, key), &part, source);
    }
    amount.parked = key.passive && site->is_parked ? amount.weight : 0;
    add_to_entry(aggregate, entry, &amount, source);
}

void aggregate_find_site(const struct aggregate *aggregate, enum side side, const struct site *site,
                         struct site_part parts[2])
{
    parts[0] = parts[1] = (struct site_part){0};
    if (is_left_out(aggregate, side, site))
        return;
    struct entry key = key_of(aggregate, side, site);
    const struct entry *entry = g_hash_table_lookup(aggregate->index->entries, &key);
    double running =
        entry->running_part && site->seconds > 0 ? site_running(site) / site->seconds : 0;
    parts[0] = (struct site_part){entry, 1 - running};
    parts[1] = (struct site_part){entry->running_part, running};
}

static double mean_weight(const struct profile *profile, enum basis basis)
{
    double weight = 0;
    FOR_EACH (struct run, run, profile->runs)
        FOR_EACH (struct site, site, run->sites)
            weight += profile_weight(profile, site) / basis_divisor(basis, run);
    return weight / profile->runs->len;
}

static void add_side(struct aggregate *aggregate, enum side side)
{
    const struct profile *profile = aggregate->profiles[side];
    double scale = aggregate->relative && side == SIDE_B
                       ? aggregate->total[SIDE_A] / mean_weight(profile, aggregate->basis)
                       : 1;
    unsigned runs = aggregate->runs[side] = profile->runs->len;
    for (unsigned i = 0; i < runs; i++) {
        const struct run *run = profile->runs->pdata[i];
        struct source source = {side, i, scale / basis_divisor(aggregate->basis, run)};
        aggregate->divisor[side] += 1 / source.scale / runs;
        aggregate->elapsed[side] +=
            profile->column == VALUE_SECONDS ? run->elapsed * source.scale / runs : NAN;
        FOR_EACH (struct site, site, run->sites)
            add_site(aggregate, &source, site);
    }
}

struct aggregate *aggregate_create(const struct aggregate *request)
{
    struct aggregate *aggregate = g_memdup2(request, sizeof *request);
    aggregate->entries = g_ptr_array_new_with_free_func(g_free);
    aggregate->pools = g_ptr_array_new_with_free_func(g_free);
    struct aggregate_index *index = aggregate->index = g_new0(struct aggregate_index, 1);
    index->entries = entry_set_create();
    index->pools = pool_set_create();
    index->terms = g_array_set_size(g_array_new(false, true, sizeof(struct term)), 1);
    FOR_EACH_SIDE (side) {
        index->names[side] = (struct side_names){&aggregate->renaming, side,
                                                 stack_map_create(push_name, &index->names[side])};
        if (aggregate->profiles[side])
            add_side(aggregate, side);
    }
    return aggregate;
}

struct aggregate *aggregate_of_sites(const GArray *sites)
{
    struct aggregate *aggregate = aggregate_create(&(struct aggregate){.runs = {1}});
    FOR_EACH_ITEM (struct site, site, sites)
        add_site(aggregate, &(struct source){.side = SIDE_A, .scale = 1}, site);
    return aggregate;
}

void aggregate_destroy(struct aggregate *aggregate)
{
    if (!aggregate)
        return;
    FOR_EACH_SIDE (side)
        stack_map_destroy(aggregate->index->names[side].map);
    g_hash_table_unref(aggregate->index->entries);
    g_hash_table_unref(aggregate->index->pools);
    g_array_unref(aggregate->index->terms);
    g_free(aggregate->index);
    g_ptr_array_unref(aggregate->entries);
    g_ptr_array_unref(aggregate->pools);
    g_free(aggregate);
}

GArray *aggregate_series(const struct aggregate *aggregate, const GPtrArray *entries,
                         enum side side)
{
    GArray *series = series_create(aggregate->runs[side]);
    const struct term *terms = &g_array_index(aggregate->index->terms, struct term, 0);
    FOR_EACH (struct entry, entry, entries)
        for (unsigned i = entry->last_term; i; i = terms[i].previous)
            if (terms[i].side == side)
                SERIES_AT(series, terms[i].run) += terms[i].weight;
    return series;
}

struct amount entries_amount(const GPtrArray *entries, enum side side)
{
    struct amount sum = no_amount;
    FOR_EACH (struct entry, entry, entries)
        amount_add(&sum, &entry->amount[side], 1);
    return sum;
}

double entry_change(const struct entry *entry)
{
    return entry->amount[SIDE_B].weight - entry->amount[SIDE_A].weight;
}

double entries_change(const GPtrArray *entries)
{
    double change = 0;
    FOR_EACH (struct entry, entry, entries)
        change += entry_change(entry);
    return change;
}

bool entry_is_agent(const struct entry *entry)
{
    const struct stack *at = entry->state != STATE_ALLOCATOR && !entry->call ? entry->stack : NULL;
    while (at && at->frame->runtime && at->frame->kind != FRAME_AGENT)
        at = at->caller;
    return at && at->frame->kind == FRAME_AGENT;
}

bool amounts_are_parked(const struct amount amounts[SIDE_COUNT])
{
    const struct amount *a = &amounts[SIDE_A], *b = &amounts[SIDE_B];
    return a->parked + b->parked > SHARE_MOST * fabs(a->weight + b->weight);
}

bool entries_are_parked(const GPtrArray *entries)
{
    return amounts_are_parked(
        (struct amount[]){entries_amount(entries, SIDE_A), entries_amount(entries, SIDE_B)});
}
