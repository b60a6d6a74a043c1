#include "compare/breakdown.h"

#include "base/each.h"
#include "base/map.h"
#include "classify/activity.h"

#include <math.h>

#define VISIBLE_SHARE 0.005

/* What a sum is worked out from. */
struct terms {
    double value[SIDE_COUNT];
    double by_standing[STANDING_COUNT][SIDE_COUNT];
    double by_state[STATE_COUNT];
    unsigned last_site; /* so that recursion counts once */
};

/* A row while it is being added up. It begins with its key. */
struct open_row {
    struct row row;
    struct terms terms[EXTENT_COUNT];
};

/* A site on its way into the rows. */
struct source {
    unsigned number;
    enum side side;
    enum state state;
    double weight, by_standing[STANDING_COUNT];
};

DEFINE_SET(row, struct row_key, build_id)

static void row_destroy(struct row *row)
{
    for (enum row_kind kind = 0; kind < ROW_KIND_COUNT; kind++)
        g_clear_pointer(&row->parts[kind], g_ptr_array_unref);
    g_free(row);
}

static struct open_row *row_for(struct breakdown *breakdown, struct row_key key)
{
    struct open_row *open = g_hash_table_lookup(breakdown->rows, &key);
    if (open)
        return open;
    open = g_new0(struct open_row, 1);
    open->row.key = key;
    g_hash_table_add(breakdown->rows, open);
    GPtrArray **list = &breakdown->functions;
    if (key.kind != ROW_FUNCTION)
        list = &row_for(breakdown, (struct row_key){.function = key.function})->row.parts[key.kind];
    if (!*list)
        *list = g_ptr_array_new();
    g_ptr_array_add(*list, open);
    return open;
}

static void add_to_terms(struct terms *terms, const struct source *source)
{
    if (terms->last_site == source->number)
        return;
    terms->last_site = source->number;
    terms->value[source->side] += source->weight;
    for (enum standing standing = 0; standing < STANDING_COUNT; standing++)
        terms->by_standing[standing][source->side] += source->by_standing[standing];
    terms->by_state[source->state] += fabs(source->weight);
}

static void add_site(struct breakdown *breakdown, const struct site *site,
                     const struct source *source)
{
    const struct breakdown_options *options = &breakdown->options;
    const struct frame *callee = NULL;
    for (const struct stack *at = site->stack; at; callee = at->frame, at = at->caller) {
        const struct frame *frame = at->frame;
        const char *function = frame->function;
        if (options->functions && !pattern_matches(options->functions, function))
            continue;
        struct row_key keys[ROW_KIND_COUNT] = {{.function = function}};
        size_t count = 1;
        if (options->detail == DETAIL_LINES)
            keys[count++] =
                (struct row_key){ROW_LINE, frame->line, function, frame->file, frame->build_id};
        if (options->detail == DETAIL_CALLS && at->caller)
            keys[count++] =
                (struct row_key){ROW_CALLER, 0, function, at->caller->frame->function, NULL};
        if (options->detail == DETAIL_CALLS && callee)
            keys[count++] = (struct row_key){ROW_CALLEE, 0, function, callee->function, NULL};
        for (size_t i = 0; i < count; i++) {
            struct open_row *open = row_for(breakdown, keys[i]);
            add_to_terms(&open->terms[EXTENT_TOTAL], source);
            if (!callee)
                add_to_terms(&open->terms[EXTENT_SELF], source);
        }
    }
}

static void add_standing(struct source *source, const struct comparison *comparison,
                         const struct site *site)
{
    struct site_part parts[2];
    aggregate_find_site(comparison->aggregate, source->side, site, parts);
    for (size_t i = 0; i < G_N_ELEMENTS(parts) && parts[i].entry; i++)
        source->by_standing[findings_standing(&comparison->findings, parts[i].entry)] +=
            source->weight * parts[i].share;
}

static void add_sites(struct breakdown *breakdown, const struct comparison *comparison)
{
    unsigned number = 0;
    double parked = 0;
    for (enum side side = 0; side < SIDE_COUNT && breakdown->profiles[side]; side++) {
        const struct profile *profile = breakdown->profiles[side];
        FOR_EACH (struct run, run, profile->runs) {
            double scale = 1 / basis_divisor(breakdown->basis, run) / profile->runs->len;
            FOR_EACH (struct site, site, run->sites) {
                struct source source = {
                    ++number, side, site->state, profile_weight(profile, site) * scale, {0}};
                if (source.weight == 0)
                    continue;
                if (comparison)
                    add_standing(&source, comparison, site);
                if (site->is_parked && profile->column == VALUE_SECONDS)
                    parked += (site->seconds - site_running(site)) * scale;
                breakdown->whole[side] += fabs(source.weight);
                breakdown->has_calls |= site->stack && site->stack->caller;
                add_site(breakdown, site, &source);
            }
        }
    }
    breakdown->parked_share = parked / (breakdown->whole[SIDE_A] + breakdown->whole[SIDE_B]);
}

static double share_of(const struct breakdown *breakdown, const double *values, enum side side)
{
    return breakdown->whole[side] > 0 ? values[side] / breakdown->whole[side] : 0;
}

static double change_in(const struct breakdown *breakdown, const double *values)
{
    return breakdown->options.relative
               ? share_of(breakdown, values, SIDE_B) - share_of(breakdown, values, SIDE_A)
               : values[SIDE_B] - values[SIDE_A];
}

/* A change is beyond noise if findings that went the same way account for a visible part of it. The
 * page applies the same rule to the sums that only it knows (render/html/page/view.js). */
static enum noise_mark mark_of(const struct breakdown *breakdown, const struct terms *terms,
                               const struct sum *sum)
{
    const double *sizes = breakdown->options.relative ? sum->share : sum->value;
    double found =
        change_in(breakdown, terms->by_standing[sum->change < 0 ? STANDING_SHRANK : STANDING_GREW]);
    if (found * sum->change > 0 && fabs(found) > VISIBLE_SHARE * fmax(sizes[SIDE_A], sizes[SIDE_B]))
        return MARK_BEYOND_NOISE;
    double uncounted = change_in(breakdown, terms->by_standing[STANDING_NOT_COUNTED]);
    return uncounted / sum->change > SHARE_MOST ? MARK_NONE : MARK_NOISE;
}

static struct sum sum_up(const struct breakdown *breakdown, const struct terms *terms,
                         bool is_tested)
{
    struct sum sum = {.change = change_in(breakdown, terms->value)};
    FOR_EACH_SIDE (side) {
        sum.value[side] = terms->value[side];
        sum.share[side] = share_of(breakdown, terms->value, side);
    }
    double all = 0;
    FOR_EACH_STATE (state) {
        all += terms->by_state[state];
        sum.state = terms->by_state[state] > terms->by_state[sum.state] ? state : sum.state;
    }
    sum.state_share = all > 0 ? terms->by_state[sum.state] / all : 0;
    sum.mark = is_tested ? mark_of(breakdown, terms, &sum) : MARK_NONE;
    return sum;
}

static void sum_up_rows(struct breakdown *breakdown, const struct comparison *comparison)
{
    FOR_EACH_VALUE (struct open_row, open, breakdown->rows) {
        const struct row_key *key = &open->row.key;
        bool is_tested = breakdown->is_tested && !comparison_has_move(comparison, key->function) &&
                         !comparison_has_move(comparison, key->other);
        for (enum extent extent = 0; extent < EXTENT_COUNT; extent++)
            open->row.sums[extent] = sum_up(breakdown, &open->terms[extent], is_tested);
    }
}

/* With one profile, a change is from its weight to nothing, and so just as large. */
static int larger_first(const void *left, const void *right, void *order)
{
    const struct row *a = ELEMENT(struct row, left), *b = ELEMENT(struct row, right);
    enum extent first = GPOINTER_TO_UINT(order), extents[] = {first, !first};
    for (size_t i = 0; i < G_N_ELEMENTS(extents); i++) {
        double size_a = fabs(a->sums[extents[i]].change), size_b = fabs(b->sums[extents[i]].change);
        if (size_a != size_b)
            return size_a > size_b ? -1 : 1;
    }
    return strcmp(a->key.function, b->key.function) ?: g_strcmp0(a->key.other, b->key.other);
}

static int in_source_order(const void *left, const void *right)
{
    const struct row_key *a = &(*(struct row *const *)left)->key,
                         *b = &(*(struct row *const *)right)->key;
    return g_strcmp0(a->build_id, b->build_id) ?: g_strcmp0(a->other, b->other) ?: COMPARE(a->line, b->line);
}

static void sort_rows(struct breakdown *breakdown)
{
    g_ptr_array_sort_with_data(breakdown->functions, larger_first,
                               GUINT_TO_POINTER(breakdown->options.order));
    FOR_EACH (struct row, function, breakdown->functions) {
        for (enum row_kind kind = ROW_CALLER; kind <= ROW_CALLEE; kind++)
            if (function->parts[kind])
                g_ptr_array_sort_with_data(function->parts[kind], larger_first,
                                           GUINT_TO_POINTER(EXTENT_TOTAL));
        if (function->parts[ROW_LINE])
            g_ptr_array_sort(function->parts[ROW_LINE], in_source_order);
    }
}

struct breakdown *breakdown_create(const struct profile *a, const struct profile *b,
                                   const struct breakdown_options *options)
{
    struct comparison_options rules = {.relative = options->relative};
    g_autoptr(Comparison) comparison = b ? comparison_create(a, b, NULL, &rules) : NULL;
    struct breakdown breakdown = {
        .profiles = {a, b},
        .options = *options,
        .basis = comparison ? comparison->basis : BASIS_PER_RUN,
        .is_tested = comparison && comparison->findings.tested,
        .functions = g_ptr_array_new(),
        .rows = row_set_create(),
    };
    add_sites(&breakdown, comparison);
    sum_up_rows(&breakdown, comparison);
    sort_rows(&breakdown);
    return g_memdup2(&breakdown, sizeof breakdown);
}

void breakdown_destroy(struct breakdown *breakdown)
{
    if (!breakdown)
        return;
    g_ptr_array_unref(breakdown->functions);
    FOR_EACH_VALUE (struct row, row, breakdown->rows)
        row_destroy(row);
    g_hash_table_unref(breakdown->rows);
    g_free(breakdown);
}
