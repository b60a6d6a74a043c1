#include "sample/signal_stack.h"

#include "base/os.h"

#include <sys/auxv.h>

static void *bottom_of(const struct signal_stack *stack)
{
    return stack->top - SIGNAL_STACK_SIZE;
}

static stack_t installed(void)
{
    stack_t stack = {.ss_flags = SS_DISABLE};
    OS_CALL(SYS_sigaltstack, NULL, &stack);
    return stack;
}

/* The kernel accepts stacks too small for a signal frame, and kills whoever then gets a signal. */
static bool can_take_a_sample(const stack_t *stack)
{
    enum {
        FRAME_IF_UNKNOWN = 5120,
        HANDLER_ENTRY = 512,
    };
    size_t frame = getauxval(AT_MINSIGSTKSZ) ?: FRAME_IF_UNKNOWN;
    return !(stack->ss_flags & SS_DISABLE) && stack->ss_size >= frame + HANDLER_ENTRY;
}

void signal_stack_install(struct signal_stack *stack)
{
    stack_t current = installed(),
            agents = {.ss_sp = bottom_of(stack), .ss_size = SIGNAL_STACK_SIZE};
    if (current.ss_sp == agents.ss_sp)
        return;
    stack->programs = current;
    if (!can_take_a_sample(&current))
        OS_CALL(SYS_sigaltstack, &agents, NULL);
}

bool signal_stack_remove(const struct signal_stack *stack)
{
    stack_t none = {.ss_flags = SS_DISABLE};
    return installed().ss_sp != bottom_of(stack) || OS_CALL(SYS_sigaltstack, &none, NULL) == 0;
}

void signal_stack_call(const struct signal_stack *stack, void (*function)(void *), void *argument)
{
    if ((uintptr_t)stack->top - (uintptr_t)__builtin_frame_address(0) <= SIGNAL_STACK_SIZE)
        function(argument);
    else
        arch_call_on_stack(argument, function, stack->top);
}

bool signal_stack_is_in_use(void)
{
    return installed().ss_flags & SS_ONSTACK;
}

int signal_stack_change(struct signal_stack *stack, const stack_t *wanted, stack_t *before)
{
    int result = (int)OS_CALL(SYS_sigaltstack, wanted, before);
    if (result != 0 || !stack)
        return result;
    if (before && before->ss_sp == bottom_of(stack))
        *before = stack->programs;
    if (wanted)
        signal_stack_install(stack);
    return 0;
}
