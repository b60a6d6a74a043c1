#include "aggregate/paths.h"

#include "base/each.h"
#include "base/map.h"
#include "model/stack_map.h"

#include <math.h>
#include <string.h>

double paths_stored_weight(const struct profile *profile, const struct site *site)
{
    double mean = profile_weight(profile, site) / profile->runs->len;
    return profile_is_in_seconds(profile) ? round(mean * 1e9) : mean;
}

static const struct stack *push_function(const struct stack *caller, const struct frame *frame,
                                         G_GNUC_UNUSED const void *unused)
{
    return stack_push(caller, frame_intern(&(struct frame){.function = frame->function}));
}

static int compare_paths(const void *left, const void *right)
{
    const struct stack *a = (*(struct path_total *const *)left)->stack;
    const struct stack *b = (*(struct path_total *const *)right)->stack;
    int by_depth = COMPARE(a->depth, b->depth);
    while (a->depth > b->depth)
        a = a->caller;
    while (b->depth > a->depth)
        b = b->caller;
    if (a == b)
        return by_depth;
    while (a->caller != b->caller) {
        a = a->caller;
        b = b->caller;
    }
    return strcmp(a->frame->function, b->frame->function);
}

DEFINE_SET(total, struct path_total, stack)

GPtrArray *paths_total(const struct profile *first, const struct profile *second)
{
    const struct profile *sides[PATH_MAX_SIDES] = {first, second};
    const struct stack *unknown = stack_push_name(NULL, "[unknown]", false);
    g_autoptr(StackMap) by_function = stack_map_create(push_function, NULL);
    g_autoptr(GHashTable) by_stack = total_set_create();
    GPtrArray *totals = g_ptr_array_new_with_free_func(g_free);
    for (unsigned side = 0; side < PATH_MAX_SIDES && sides[side]; side++)
        FOR_EACH (struct run, run, sides[side]->runs)
            FOR_EACH (struct site, site, run->sites) {
                struct path_total key = {stack_map_apply(by_function, site->stack ?: unknown), {0}};
                struct path_total *total = set_find_or_add(by_stack, totals, &key, sizeof key);
                total->weight[side] += paths_stored_weight(sides[side], site);
            }
    g_ptr_array_sort(totals, compare_paths);
    return totals;
}

double paths_rounding_error(const struct profile *profile)
{
    double error = 0, all = 0;
    FOR_EACH (struct run, run, profile->runs)
        FOR_EACH (struct site, site, run->sites) {
            double weight = paths_stored_weight(profile, site);
            error += fabs(weight - round(weight));
            all += fabs(weight);
        }
    return all > 0 ? error / all : 0;
}
