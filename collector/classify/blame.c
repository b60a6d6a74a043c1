#include "classify/blame.h"

#include "base/name.h"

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
