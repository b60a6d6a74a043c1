#include "analysis/account.h"

#include "analysis/series.h"
#include "base/each.h"
#include "model/stack_map.h"

#include <math.h>
#include <string.h>

/* An entry's weight in one run. Most entries are missing from most runs, so they form lists. */
struct share {
    unsigned previous; /* 0, the unused first share, ends a list */
    enum side side;
    unsigned run;
    double weight;
};

struct side_names {
    const struct renaming *renaming;
    enum side side;
    struct stack_map *map;
};

struct account_index {
    GHashTable *entries, *roles;
    GArray *shares;
    struct side_names names[SIDE_COUNT];
};

/* The run being added. */
struct source {
    enum side side;
    unsigned run;
    double scale;
    GHashTable *roles; /* by thread */
    const struct limit_analysis *limit;
};

static const struct amount no_amount = {.calls = NAN};

static guint hash_pointers(const void *a, const void *b, const void *c, const void *d)
{
    return ((g_direct_hash(a) * 31 + g_direct_hash(b)) * 31 + g_direct_hash(c)) * 31 +
           g_direct_hash(d);
}

static guint entry_hash(const void *key)
{
    const struct entry *entry = key;
    const struct place *place = &entry->place;
    return hash_pointers(place->stack, place->file, place->peer_stack, entry->role) +
           hash_pointers(place->lock, place->object, NULL, NULL) + place->state;
}

static gboolean entry_equal(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    const struct place *x = &a->place, *y = &b->place;
    return x->state == y->state && x->stack == y->stack && x->call == y->call &&
           x->file == y->file && x->lock == y->lock && x->object == y->object &&
           x->peer_stack == y->peer_stack && a->role == b->role && a->passive == b->passive &&
           a->in_op == b->in_op;
}

/* The member of `table` that equals `key`; a copy of it is added there and to `owner` if none. */
static void *find_or_add(GHashTable *table, GPtrArray *owner, const void *key, size_t size)
{
    void *known = g_hash_table_lookup(table, key);
    if (!known) {
        known = g_memdup2(key, size);
        g_hash_table_add(table, known);
        g_ptr_array_add(owner, known);
    }
    return known;
}

static const struct stack *push_name(const struct stack *caller, const struct frame *frame,
                                     const void *data)
{
    const struct side_names *names = data;
    const struct renaming *renaming = names->renaming;
    struct frame named = {
        .function =
            renaming ? renaming->name_of(frame, names->side, renaming->data) : frame->function,
        .runtime = frame->runtime,
    };
    return named.function ? stack_push(caller, frame_intern(&named)) : caller;
}

static const struct stack *by_name(const struct account *account, enum side side,
                                   const struct stack *stack)
{
    return stack_map_apply(account->index->names[side].map, stack);
}

static struct account *account_allocate(enum basis basis, const struct renaming *renaming)
{
    struct account *account = g_new0(struct account, 1);
    account->basis = basis;
    account->entries = g_ptr_array_new_with_free_func(g_free);
    account->roles = g_ptr_array_new_with_free_func(g_free);

    struct account_index *index = account->index = g_new0(struct account_index, 1);
    index->entries = g_hash_table_new(entry_hash, entry_equal);
    index->roles = g_hash_table_new(role_hash, role_equal);
    index->shares = g_array_set_size(g_array_new(false, true, sizeof(struct share)), 1);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        index->names[side] =
            (struct side_names){renaming, side, stack_map_create(push_name, &index->names[side])};
    return account;
}

void account_destroy(struct account *account)
{
    if (!account)
        return;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        stack_map_destroy(account->index->names[side].map);
    g_hash_table_unref(account->index->entries);
    g_hash_table_unref(account->index->roles);
    g_array_unref(account->index->shares);
    g_free(account->index);
    g_ptr_array_unref(account->entries);
    g_ptr_array_unref(account->roles);
    g_free(account);
}

static void amount_add(struct amount *sum, const struct amount *part, double scale)
{
    sum->weight += part->weight * scale;
    sum->on_cpu += part->on_cpu * scale;
    sum->holding_up += part->holding_up * scale;
    sum->samples += part->samples;
    if (!isnan(part->calls))
        sum->calls = fmax(sum->calls, 0) + part->calls * scale;
    sum->calls_estimated |= part->calls_estimated;
    sum->still_waiting |= part->still_waiting;
}

static bool is_recorded(const struct site *site)
{
    return site->thread && site->thread->process;
}

static bool is_passive(const struct site *site)
{
    return is_recorded(site) &&
           (site->state == STATE_WAIT || site->state == STATE_IDLE || site->state == STATE_OTHER ||
            (site->state == STATE_IO && site->on_channel));
}

static struct amount site_amount(const struct site *site)
{
    bool is_call = site->call || site->state == STATE_ALLOCATOR;
    return (struct amount){
        .weight = site->weight,
        .on_cpu = site->state == STATE_CPU ? site->weight : fmax(site->on_cpu, 0),
        .calls = is_call ? site->calls : NAN,
        /* A recording's time without samples was deduced, and does not make the count unknown. */
        .samples = is_recorded(site) ? fmax(site->samples, 0) : site->samples,
        .calls_estimated = site->calls_estimated && site->calls > 0,
        .still_waiting = site->still_waiting,
    };
}

static void add_share(struct account *account, struct entry *entry, const struct source *source,
                      double weight)
{
    GArray *shares = account->index->shares;
    struct share *last = &g_array_index(shares, struct share, entry->last_share);
    if (entry->last_share && last->side == source->side && last->run == source->run) {
        last->weight += weight;
        return;
    }
    struct share share = {entry->last_share, source->side, source->run, weight};
    entry->last_share = shares->len;
    g_array_append_val(shares, share);
}

static struct role *find_role(struct account *account, const struct role *role)
{
    return find_or_add(account->index->roles, account->roles, role, sizeof *role);
}

static void add_site(struct account *account, const struct source *source, const struct site *site)
{
    enum side side = source->side;
    const struct stack *stack = by_name(account, side, site->stack);
    if (!stack)
        stack = stack_push_name(NULL, "[unknown]", false);
    struct role *role = source->roles ? g_hash_table_lookup(source->roles, site->thread) : NULL;
    role = role ? role : find_role(account, &(struct role){0});
    struct entry key = {
        .place = {site->state, stack_function(stack), stack, site->call, site->file,
                  site->lock ? site->lock->name : NULL, site->object,
                  stack_own_part(by_name(account, side, site->peer_stack))},
        .role = role,
        .lock_has_variable = site->lock && site->lock->has_variable,
        .passive = is_passive(site),
        .amount = {no_amount, no_amount},
    };
    key.in_op = key.passive && site->op;
    struct entry *entry = find_or_add(account->index->entries, account->entries, &key, sizeof key);

    struct amount amount = site_amount(site);
    if (key.passive && source->limit && limit_wait_holds_up(source->limit, site))
        amount.holding_up = site->weight;
    double scale = source->scale / account->runs[side], weight = site->weight * scale;
    amount_add(&entry->amount[side], &amount, scale);
    add_share(account, entry, source, site->weight * source->scale);
    role->lifetime[side] += weight;
    role->work[side] += entry->passive ? 0 : weight;
    account->work[side] += entry->passive ? 0 : weight;
}

static GHashTable *assign_roles(struct account *account, enum side side, const struct run *run)
{
    g_autoptr(GHashTable) heaviest = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct site, site, run->sites) {
        const struct site *known = g_hash_table_lookup(heaviest, site->thread);
        if (site->stack && site->stack->caller && (!known || site->weight > known->weight))
            g_hash_table_insert(heaviest, (void *)site->thread, site);
    }
    GHashTable *roles = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct thread, thread, run->threads) {
        const struct site *site = g_hash_table_lookup(heaviest, thread);
        struct role role =
            role_of_thread(run, thread, site ? by_name(account, side, site->stack) : NULL);
        g_hash_table_insert(roles, thread, find_role(account, &role));
    }
    return roles;
}

static void add_side(struct account *account, enum side side, const struct overview *overview)
{
    const struct profile *profile = overview->profile;
    account->runs[side] = profile->runs->len;
    for (unsigned i = 0; i < profile->runs->len; i++) {
        const struct run *run = profile->runs->pdata[i];
        g_autoptr(GHashTable) roles = assign_roles(account, side, run);
        struct source source = {side, i, 1 / basis_divisor(account->basis, run), roles,
                                overview->limit};
        account->divisor[side] += 1 / source.scale / profile->runs->len;
        account->elapsed[side] += run->elapsed * source.scale / profile->runs->len;
        FOR_EACH (struct site, site, run->sites)
            add_site(account, &source, site);
    }
}

struct account *account_create(const struct overview *a, const struct overview *b,
                               const struct renaming *renaming)
{
    struct account *account = account_allocate(a->basis, renaming);
    add_side(account, SIDE_A, a);
    if (b)
        add_side(account, SIDE_B, b);
    return account;
}

struct account *account_create_empty(void)
{
    struct account *account = account_allocate(BASIS_PER_RUN, NULL);
    account->runs[SIDE_A] = 1;
    return account;
}

void account_add_site(struct account *account, const struct site *site)
{
    add_site(account, &(struct source){.side = SIDE_A, .scale = 1}, site);
}

GArray *account_series(const struct account *account, const GPtrArray *entries, enum side side)
{
    GArray *series = series_create(account->runs[side]);
    const struct share *shares = &g_array_index(account->index->shares, struct share, 0);
    FOR_EACH (struct entry, entry, entries)
        for (unsigned i = entry->last_share; i; i = shares[i].previous)
            if (shares[i].side == side)
                SERIES_AT(series, shares[i].run) += shares[i].weight;
    return series;
}

struct amount entries_amount(const GPtrArray *entries, enum side side)
{
    struct amount sum = no_amount;
    FOR_EACH (struct entry, entry, entries)
        amount_add(&sum, &entry->amount[side], 1);
    return sum;
}

bool entry_is_agent(const struct entry *entry)
{
    const struct stack *at = entry->place.state == STATE_CPU ? entry->place.stack : NULL;
    while (at && at->frame->runtime && strcmp(at->frame->function, "[shiftprof]") != 0)
        at = at->caller;
    return at && strcmp(at->frame->function, "[shiftprof]") == 0;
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

bool entry_is_parked(const struct entry *entry)
{
    const struct amount *a = &entry->amount[SIDE_A], *b = &entry->amount[SIDE_B];
    return entry->passive && !entry->in_op &&
           a->holding_up + b->holding_up <= (a->weight + b->weight) / 2;
}
