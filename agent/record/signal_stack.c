#include "record/signal_stack.h"

#include "base/os.h"
#include "record/thread.h"

#include <sys/auxv.h>

static stack_t ours(const struct thread *thread)
{
    return (stack_t){.ss_sp = (char *)thread - THREAD_SIGNAL_STACK_SIZE,
                     .ss_size = THREAD_SIGNAL_STACK_SIZE};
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

void signal_stack_install(struct thread *thread)
{
    stack_t current = installed(), agents = ours(thread);
    if (current.ss_sp == agents.ss_sp)
        return;
    thread->own_signal_stack = current;
    if (!can_take_a_sample(&current))
        OS_CALL(SYS_sigaltstack, &agents, NULL);
}

bool signal_stack_remove(struct thread *thread)
{
    stack_t none = {.ss_flags = SS_DISABLE};
    return installed().ss_sp != ours(thread).ss_sp || OS_CALL(SYS_sigaltstack, &none, NULL) == 0;
}

void signal_stack_call(struct thread *thread, void (*function)(void *), void *argument)
{
    if ((uintptr_t)thread - (uintptr_t)__builtin_frame_address(0) <= THREAD_SIGNAL_STACK_SIZE)
        function(argument);
    else
        arch_call_on_stack(argument, function, thread);
}

bool signal_stack_is_in_use(void)
{
    return installed().ss_flags & SS_ONSTACK;
}

int signal_stack_change(const stack_t *wanted, stack_t *before)
{
    struct thread *thread = local.thread;
    int result = (int)OS_CALL(SYS_sigaltstack, wanted, before);
    if (result != 0 || !thread || !thread->sampler.timer_plus_one || thread_is_borrowed())
        return result;
    if (before && before->ss_sp == ours(thread).ss_sp)
        *before = thread->own_signal_stack;
    if (wanted)
        signal_stack_install(thread);
    return 0;
}
