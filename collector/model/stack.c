#include "model/stack.h"

#include "base/map.h"
#include "base/name.h"

#include <string.h>

#define UNNAMED_IN "[unnamed in "

DEFINE_SET(frame, struct frame, wrapper)
DEFINE_SET(stack, struct stack, frame)

enum frame_kind function_kind(const char *function)
{
    if (strstr(function, "+0x") || g_str_has_prefix(function, UNNAMED_IN))
        return FRAME_UNNAMED;
    if (function[0] != '[')
        return FRAME_FUNCTION;
    return strcmp(function, MARKER_AGENT) == 0 ? FRAME_AGENT : FRAME_MARKER;
}

const char *function_offset(const char *function)
{
    return name_intern(strstr(function, "+0x"));
}

const char *function_for_module(const char *module)
{
    return name_printf(UNNAMED_IN "%s]", module);
}

const char *function_module(const char *function)
{
    const char *offset = function_offset(function);
    size_t start = offset ? 0 : MIN(strlen(UNNAMED_IN), strlen(function) - 1);
    return name_intern_length(function + start, strlen(function) - start - strlen(offset ?: "]"));
}

const struct frame *frame_intern(const struct frame *frame)
{
    static GHashTable *frames;
    frames = frames ?: frame_set_create();
    struct frame *known = g_hash_table_lookup(frames, frame);
    if (!known) {
        g_hash_table_add(frames, known = g_memdup2(frame, sizeof *frame));
        known->kind = function_kind(frame->function);
    }
    return known;
}

const struct stack *stack_push(const struct stack *caller, const struct frame *frame)
{
    static GHashTable *stacks;
    stacks = stacks ?: stack_set_create();
    struct stack stack = {caller, frame, caller ? caller->depth + 1 : 1};
    struct stack *known = g_hash_table_lookup(stacks, &stack);
    if (!known)
        g_hash_table_add(stacks, known = g_memdup2(&stack, sizeof stack));
    return known;
}

const struct stack *stack_push_name(const struct stack *caller, const char *function, bool runtime)
{
    struct frame frame = {.function = name_intern(function), .runtime = runtime};
    return stack_push(caller, frame_intern(&frame));
}

const struct stack *stack_own_part(const struct stack *stack)
{
    for (const struct stack *part = stack; part; part = part->caller)
        if (!part->frame->runtime)
            return part;
    return stack;
}

const char *stack_function(const struct stack *stack)
{
    return stack ? stack_own_part(stack)->frame->function : NULL;
}

bool stack_contains(const struct stack *stack, const char *function)
{
    for (; stack; stack = stack->caller)
        if (stack->frame->function == function)
            return true;
    return false;
}

uint64_t stack_contains_which(const struct stack *stack, const char *const *functions,
                              unsigned count)
{
    uint64_t bits = 0;
    for (; stack; stack = stack->caller)
        for (unsigned i = 0; i < count; i++)
            bits |= (uint64_t)(stack->frame->function == functions[i]) << i;
    return bits;
}

GPtrArray *stack_frames(const struct stack *stack)
{
    GPtrArray *frames = g_ptr_array_new();
    g_ptr_array_set_size(frames, stack ? (int)stack->depth : 0);
    for (; stack; stack = stack->caller)
        frames->pdata[stack->depth - 1] = (void *)stack->frame;
    return frames;
}
