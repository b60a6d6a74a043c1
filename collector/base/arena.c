#include "base/arena.h"

#include <glib.h>

enum {
    BLOCK_BYTES = 64 * 1024,
    ALIGNMENT = 8,
};

struct arena {
    GPtrArray *blocks;
    char *next;
    size_t left_in_block;
    size_t left_in_all;
    bool ran_out;
};

struct arena *arena_create(size_t limit)
{
    struct arena arena = {.blocks = g_ptr_array_new_with_free_func(g_free), .left_in_all = limit};
    return g_memdup2(&arena, sizeof arena);
}

void arena_destroy(struct arena *arena)
{
    g_ptr_array_unref(arena->blocks);
    g_free(arena);
}

void *arena_allocate(struct arena *arena, size_t size)
{
    size_t padded = (MAX(size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (padded < size || padded > arena->left_in_all) {
        arena->ran_out = true;
        return NULL;
    }
    arena->left_in_all -= padded;
    if (padded > arena->left_in_block) {
        arena->left_in_block = MAX(padded, BLOCK_BYTES);
        arena->next = g_malloc0(arena->left_in_block);
        g_ptr_array_add(arena->blocks, arena->next);
    }
    arena->next += padded;
    arena->left_in_block -= padded;
    return arena->next - padded;
}

bool arena_ran_out(const struct arena *arena)
{
    return arena->ran_out;
}
