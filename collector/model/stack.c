#include "model/stack.h"

#include "base/name.h"

#include <string.h>

#define UNNAMED_IN "[unnamed in "

static guint mix(uint64_t a, uint64_t b)
{
    const uint64_t odd = 0x9e3779b97f4a7c15;
    return (guint)(((a * odd ^ b) * odd) >> 32);
}

static guint frame_hash(const void *key)
{
    const struct frame *frame = key;
    return mix((uintptr_t)frame->function, frame->address + frame->line);
}

static gboolean frame_equal(const void *left, const void *right)
{
    const struct frame *a = left, *b = right;
    return a->function == b->function && a->file == b->file && a->module == b->module &&
           a->build_id == b->build_id && a->address == b->address && a->line == b->line &&
           a->inlined == b->inlined && a->runtime == b->runtime && a->wrapper == b->wrapper;
}

static guint stack_hash(const void *key)
{
    const struct stack *stack = key;
    return mix((uintptr_t)stack->caller, (uintptr_t)stack->frame);
}

static gboolean stack_equal(const void *left, const void *right)
{
    const struct stack *a = left, *b = right;
    return a->caller == b->caller && a->frame == b->frame;
}

static void *intern(GHashTable *table, const void *value, size_t size)
{
    void *known = g_hash_table_lookup(table, value);
    if (!known) {
        known = g_memdup2(value, size);
        g_hash_table_add(table, known);
    }
    return known;
}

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
    if (!frames)
        frames = g_hash_table_new(frame_hash, frame_equal);
    struct frame *known = g_hash_table_lookup(frames, frame);
    if (!known) {
        known = intern(frames, frame, sizeof *frame);
        known->kind = function_kind(frame->function);
    }
    return known;
}

const struct stack *stack_push(const struct stack *caller, const struct frame *frame)
{
    static GHashTable *stacks;
    if (!stacks)
        stacks = g_hash_table_new(stack_hash, stack_equal);
    struct stack stack = {caller, frame, caller ? caller->depth + 1 : 1};
    return intern(stacks, &stack, sizeof stack);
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

GPtrArray *stack_frames(const struct stack *stack)
{
    GPtrArray *frames = g_ptr_array_new();
    g_ptr_array_set_size(frames, stack ? (int)stack->depth : 0);
    for (; stack; stack = stack->caller)
        frames->pdata[stack->depth - 1] = (void *)stack->frame;
    return frames;
}
