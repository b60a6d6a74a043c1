#include "analysis/breakdown.h"

#include "analysis/running_sum.h"
#include "base/each.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

/* A row while it is being added up. It begins with its key. */
struct open_row {
    struct row row;
    struct running_sum sums[EXTENT_COUNT];
};

static guint key_hash(const void *key)
{
    return (guint)XXH3_64bits(key, sizeof(struct row_key));
}

static gboolean key_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct row_key)) == 0;
}

static void row_destroy(void *data)
{
    struct row *row = data;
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

static void add_to_row(struct breakdown *breakdown, struct row_key key, bool is_self,
                       const struct site *site, struct site_source source)
{
    struct open_row *open = row_for(breakdown, key);
    running_sum_add(&open->sums[EXTENT_TOTAL], site, source);
    if (is_self)
        running_sum_add(&open->sums[EXTENT_SELF], site, source);
}

static void add_site(struct breakdown *breakdown, const struct site *site,
                     struct site_source source)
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
        for (size_t i = 0; i < count; i++)
            add_to_row(breakdown, keys[i], !callee, site, source);
    }
}

/* Returns the weight in `wait` and `idle`. */
static double add_side(struct breakdown *breakdown, enum side side)
{
    const GPtrArray *runs = breakdown->profiles[side]->runs;
    double passive = 0;
    for (unsigned i = 0; i < runs->len; i++) {
        const struct run *run = runs->pdata[i];
        struct site_source source = {side, i, 1 / basis_divisor(breakdown->basis, run)};
        FOR_EACH (struct site, site, run->sites) {
            if (site->weight == 0)
                continue;
            double size = fabs(site->weight) * source.scale / runs->len;
            breakdown->whole[side] += size;
            passive += site->state == STATE_WAIT || site->state == STATE_IDLE ? size : 0;
            breakdown->is_tested &= !(run->imported && isnan(site->samples));
            breakdown->has_calls |= site->stack && site->stack->caller;
            add_site(breakdown, site, source);
        }
    }
    return passive;
}

/* The length of a range is the user's choice, so two ranges are compared by the second. */
static enum basis choose_basis(const struct profile *a, const struct profile *b)
{
    if (!b)
        return BASIS_PER_RUN;
    enum basis basis = a->ranged || b->ranged ? BASIS_PER_SECOND : BASIS_PER_WORK;
    return basis_suits(basis, a->runs) && basis_suits(basis, b->runs) ? basis : BASIS_PER_RUN;
}

static void fill_figures(struct breakdown *breakdown)
{
    struct sum_context context = {.relative = breakdown->options.relative,
                                  .is_tested = breakdown->is_tested};
    for (enum side side = 0; side < SIDE_COUNT && breakdown->profiles[side]; side++) {
        context.runs[side] = breakdown->profiles[side]->runs->len;
        context.whole[side] = breakdown->whole[side];
    }
    g_autoptr(GList) rows = g_hash_table_get_keys(breakdown->rows);
    for (const GList *item = rows; item; item = item->next) {
        const struct open_row *open = item->data;
        for (enum extent extent = 0; extent < EXTENT_COUNT; extent++)
            context.tests += running_sum_is_large(&open->sums[extent], &context);
    }
    for (const GList *item = rows; item; item = item->next) {
        struct open_row *open = item->data;
        for (enum extent extent = 0; extent < EXTENT_COUNT; extent++)
            open->row.figures[extent] = running_sum_figure(&open->sums[extent], &context);
    }
}

/* With one profile, a change is from its weight to nothing, and so just as large. */
static int larger_first(const void *left, const void *right, void *order)
{
    const struct row *a = *(struct row *const *)left, *b = *(struct row *const *)right;
    enum extent first = GPOINTER_TO_UINT(order), extents[] = {first, !first};
    for (size_t i = 0; i < G_N_ELEMENTS(extents); i++) {
        double size_a = fabs(a->figures[extents[i]].change),
               size_b = fabs(b->figures[extents[i]].change);
        if (size_a != size_b)
            return size_a > size_b ? -1 : 1;
    }
    return strcmp(a->key.function, b->key.function) ?: g_strcmp0(a->key.other, b->key.other);
}

static int in_source_order(const void *left, const void *right)
{
    const struct row_key *a = &(*(struct row *const *)left)->key,
                         *b = &(*(struct row *const *)right)->key;
    return g_strcmp0(a->build_id, b->build_id) ?: g_strcmp0(a->other, b->other) ?: (a->line > b->line) - (a->line < b->line);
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
    struct breakdown breakdown = {
        .profiles = {a, b},
        .options = *options,
        .basis = choose_basis(a, b),
        .is_tested = b != NULL,
        .functions = g_ptr_array_new(),
        .rows = g_hash_table_new_full(key_hash, key_equal, row_destroy, NULL),
    };
    double passive = add_side(&breakdown, SIDE_A);
    passive += b ? add_side(&breakdown, SIDE_B) : 0;
    breakdown.passive_share =
        passive > 0 ? passive / (breakdown.whole[SIDE_A] + breakdown.whole[SIDE_B]) : 0;
    fill_figures(&breakdown);
    sort_rows(&breakdown);
    return g_memdup2(&breakdown, sizeof breakdown);
}

void breakdown_destroy(struct breakdown *breakdown)
{
    if (!breakdown)
        return;
    g_ptr_array_unref(breakdown->functions);
    g_hash_table_unref(breakdown->rows);
    g_free(breakdown);
}
