#include "model/stack_map.h"

struct stack_map {
    stack_map_step *step;
    const void *data;
    GHashTable *known;  /* a path to what it became */
    GPtrArray *pending; /* scratch: paths not yet rewritten, innermost first */
};

struct stack_map *stack_map_create(stack_map_step *step, const void *data)
{
    struct stack_map map = {step, data, g_hash_table_new(NULL, NULL), g_ptr_array_new()};
    return g_memdup2(&map, sizeof map);
}

void stack_map_destroy(struct stack_map *map)
{
    if (!map)
        return;
    g_hash_table_unref(map->known);
    g_ptr_array_unref(map->pending);
    g_free(map);
}

const struct stack *stack_map_apply(struct stack_map *map, const struct stack *stack)
{
    void *result = NULL;
    for (; stack && !g_hash_table_lookup_extended(map->known, stack, NULL, &result);
         stack = stack->caller)
        g_ptr_array_add(map->pending, (void *)stack);
    while (map->pending->len) {
        struct stack *next = g_ptr_array_steal_index(map->pending, map->pending->len - 1);
        result = (void *)map->step(result, next->frame, map->data);
        g_hash_table_insert(map->known, next, result);
    }
    return result;
}
