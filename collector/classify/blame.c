#include "classify/blame.h"

#include "base/each.h"
#include "base/name.h"
#include "model/stack_map.h"
#include "symbols/runtime.h"

bool frame_takes_blame(const struct frame *frame)
{
    return frame->kind == FRAME_FUNCTION && !frame->runtime && !frame->wrapper;
}

const struct stack *stack_blamed_part(const struct stack *stack)
{
    while (stack && !frame_takes_blame(stack->frame))
        stack = stack->caller;
    return stack;
}

const char *stack_blamed_function(const struct stack *stack)
{
    return stack_function(stack_blamed_part(stack) ?: stack);
}

bool stack_is_start(const struct stack *stack)
{
    return !stack->caller || stack_own_part(stack->caller)->frame->runtime;
}

const char *site_task(const struct site *site)
{
    if (!site->call || !state_is_timed(site->state))
        return stack_function(site->stack);
    const struct stack *blamed = stack_blamed_part(site->stack);
    return blamed ? name_within(site->call, blamed->frame->function) : site->call;
}

/* Only a perf map names a function that is in no module. */
static bool is_generated(const struct frame *frame)
{
    return !frame->module && !frame->runtime && frame->kind == FRAME_FUNCTION;
}

static const struct stack *push_marked(const struct stack *caller, const struct frame *frame,
                                       const void *engines)
{
    struct frame marked = *frame;
    FOR_EACH (const struct engine, engine, (const GPtrArray *)engines)
        if (frame->module)
            marked.runtime |= runtime_engine(frame->module) == engine;
        else
            marked.runtime |= engine_has_library(engine, frame->function, frame->file);
    return stack_push(caller, marked.runtime == frame->runtime ? frame : frame_intern(&marked));
}

void blame_mark_engines(struct run *run)
{
    g_autoptr(GPtrArray) engines = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct site, site, run->sites)
        for (const struct stack *at = site->stack;
             at && at->caller && g_hash_table_add(seen, (void *)at); at = at->caller) {
            const struct engine *engine =
                is_generated(at->frame) ? runtime_engine(at->caller->frame->module) : NULL;
            if (engine && !g_ptr_array_find(engines, engine, NULL))
                g_ptr_array_add(engines, (void *)engine);
        }
    if (!engines->len)
        return;
    g_autoptr(StackMap) marked = stack_map_create(push_marked, engines);
    FOR_EACH (struct site, site, run->sites) {
        site->stack = stack_map_apply(marked, site->stack);
        site->peer_stack = stack_map_apply(marked, site->peer_stack);
    }
}
