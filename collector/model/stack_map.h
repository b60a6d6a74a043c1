/* Rewrites call paths frame by frame. Paths share their callers, and each is rewritten once, so
 * the cost follows the number of distinct paths and not their depth. */
#pragma once

#include "model/stack.h"

/* Given the rewritten `caller`, returns the path that stands for it with `frame` pushed. */
typedef const struct stack *stack_map_step(const struct stack *caller, const struct frame *frame,
                                           const void *data);

typedef struct stack_map StackMap;

struct stack_map *stack_map_create(stack_map_step *step, const void *data);
void stack_map_destroy(struct stack_map *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StackMap, stack_map_destroy)

const struct stack *stack_map_apply(struct stack_map *map, const struct stack *stack);
