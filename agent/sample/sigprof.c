#include "sample/sigprof.h"

#include "base/clock.h"
#include "base/os.h"
#include "libc/next.h"
#include "sample/sampler.h"

#include <errno.h>
#include <string.h>

static bool is_installed;
static bool is_in_use; /* by the program: a SIGPROF of its own has arrived */

/* The program's action. Written in turn, so that a handler never reads one half written. */
static struct sigaction actions[4];
static unsigned action_index;

/* A bit for each signal whose handler runs on an alternate stack with SIGPROF unblocked, as far as
 * the program knows. */
static uint64_t exposed_handlers;

/* The kinds of alternate stack that the program has set. */
enum {
    STACKS_ROOMY = 1 << 0,
    STACKS_SMALL = 1 << 1,
};
static unsigned signal_stacks;

/* Calls that are starting a program for which SIGPROF is really ignored. */
static struct {
    struct spinlock lock;
    unsigned count;
} ignoring;

/* A vfork child shares this with the thread that made it. */
static __thread bool vfork_child_lacks_state;

static int real_sigaction(int number, const struct sigaction *wanted, struct sigaction *before)
{
    return NEXT_AS(sigaction, sigaction)(number, wanted, before);
}

static const struct sigaction *programs_action(void)
{
    return &actions[LOAD(action_index) % LENGTH(actions)];
}

static void set_programs_action(const struct sigaction *action)
{
    static unsigned last_index;
    unsigned index = ADD(last_index, 1) + 1;
    actions[index % LENGTH(actions)] = *action;
    STORE(action_index, index);
}

static bool has_handler(const struct sigaction *action)
{
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

/* When a signal handler returns or jumps, the kernel's mask changes and `local.blocks_sigprof` does
 * not. So once the program has a use for SIGPROF, its masks go to the kernel as they are. */
static bool masks_are_real(void)
{
    return LOAD(is_in_use) || has_handler(programs_action()) || !local.slot;
}

static uint64_t bits_of(const sigset_t *set)
{
    uint64_t bits;
    memcpy(&bits, set, sizeof bits);
    return bits;
}

/* Returns whether it was blocked before. */
static bool really_block(bool block)
{
    uint64_t bit = os_signal_bit(SIGPROF), before = 0;
    OS_CALL(SYS_rt_sigprocmask, block ? SIG_BLOCK : SIG_UNBLOCK, &bit, &before, sizeof bit);
    return before & bit;
}

static void send_to_this_thread(siginfo_t *signal)
{
    OS_CALL(SYS_rt_tgsigqueueinfo, OS_CALL(SYS_getpid), OS_CALL(SYS_gettid), SIGPROF, signal);
}

static void send_again(siginfo_t *signal)
{
    long pid = OS_CALL(SYS_getpid);
    if (signal->si_code == SI_TKILL)
        send_to_this_thread(signal);
    else if (OS_CALL(SYS_rt_sigqueueinfo, pid, SIGPROF, signal) != 0)
        OS_CALL(SYS_kill, pid, SIGPROF);
}

static void install_handler(struct sigaction *before);

static NOINLINE void call_programs_handler(siginfo_t *signal, ucontext_t *context)
{
    static const struct sigaction standard = {.sa_handler = SIG_DFL};
    const struct sigaction *action = programs_action();
    if (action->sa_flags & SA_RESETHAND)
        set_programs_action(&standard);
    os_restore_signals(bits_of(&context->uc_sigmask) | bits_of(&action->sa_mask) |
                       (action->sa_flags & SA_NODEFER ? 0 : os_signal_bit(SIGPROF)));
    if (action->sa_flags & SA_SIGINFO)
        action->sa_sigaction(SIGPROF, signal, context);
    else
        action->sa_handler(SIGPROF);
    sampler_set_paused(false);
}

static NOINLINE void deliver_to_program(siginfo_t *signal, ucontext_t *context)
{
    bool is_first = !__atomic_exchange_n(&is_in_use, true, __ATOMIC_ACQ_REL);
    if (is_first)
        install_handler(NULL);
    const struct sigaction *action = programs_action();
    /* A signal that is sent again would merge with a tick that had come meanwhile, and be lost. */
    if (local.blocks_sigprof || action->sa_handler == SIG_DFL || (is_first && has_handler(action)))
        sampler_set_paused(true);
    if (local.blocks_sigprof) {
        local.blocks_sigprof = false;
        sigaddset(&context->uc_sigmask, SIGPROF);
        send_again(signal);
    } else if (action->sa_handler == SIG_DFL) {
        real_sigaction(SIGPROF, action, NULL);
        send_to_this_thread(signal);
    } else if (is_first) {
        send_to_this_thread(signal); /* to arrive on the stack that the program asked for */
    } else if (action->sa_handler != SIG_IGN) {
        call_programs_handler(signal, context);
    }
}

static void handle(UNUSED int number, siginfo_t *signal, void *context)
{
    if (sampler_owns(signal))
        sampler_tick(signal, context);
    else
        deliver_to_program(signal, context);
}

static void install_handler(struct sigaction *before)
{
    const struct sigaction *programs = programs_action();
    int flags = SA_ONSTACK | SA_RESTART;
    if (has_handler(programs))
        flags &= programs->sa_flags | (LOAD(is_in_use) ? 0 : SA_ONSTACK);
    struct sigaction action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO | flags};
    /* Not sigfillset, which leaves out the signal for cancellation. */
    memset(&action.sa_mask, 0xff, sizeof action.sa_mask);
    real_sigaction(SIGPROF, &action, before);
}

void sigprof_install(void)
{
    install_handler(&actions[0]);
    is_installed = true;
}

void sigprof_before_vfork(void)
{
    vfork_child_lacks_state = true;
}

bool sigprof_is_virtual(void)
{
    if (!LOAD(is_installed))
        return false;
    if (!local_is_vfork_child())
        return true;
    /* Such a child has a mask and actions of its own, and no timer. */
    if (vfork_child_lacks_state) {
        vfork_child_lacks_state = false;
        if (local.blocks_sigprof)
            really_block(true);
        real_sigaction(SIGPROF, programs_action(), NULL);
    }
    return false;
}

void sigprof_begin_thread(void)
{
    bool blocks = really_block(true) || local.blocks_sigprof;
    bool for_real = blocks && masks_are_real();
    local.blocks_sigprof = blocks && !for_real;
    sampler_set_paused(for_real);
    if (!for_real)
        really_block(false);
}

/* One with SA_NODEFER is left alone: it may mean to jump out, and keep its mask. */
static bool is_exposed(const struct sigaction *action)
{
    return (action->sa_flags & (SA_ONSTACK | SA_NODEFER)) == SA_ONSTACK &&
           !sigismember(&action->sa_mask, SIGPROF);
}

/* A tick must not pile its frame on a handler that runs on a small alternate stack. */
static struct sigaction shielded(struct sigaction action)
{
    (LOAD(signal_stacks) == STACKS_ROOMY ? sigdelset : sigaddset)(&action.sa_mask, SIGPROF);
    return action;
}

static int change_other_action(int number, const struct sigaction *wanted, struct sigaction *before)
{
    struct sigaction applied;
    bool exposed = wanted && is_exposed(wanted);
    if (exposed)
        applied = shielded(*wanted);
    if (real_sigaction(number, exposed ? &applied : wanted, before) != 0)
        return -1;
    uint64_t bit = os_signal_bit(number);
    if (before && LOAD(exposed_handlers) & bit)
        sigdelset(&before->sa_mask, SIGPROF);
    if (exposed)
        __atomic_fetch_or(&exposed_handlers, bit, __ATOMIC_RELAXED);
    else if (wanted)
        __atomic_fetch_and(&exposed_handlers, ~bit, __ATOMIC_RELAXED);
    return 0;
}

static void shield_again(int number)
{
    struct sigaction current, replaced;
    if (real_sigaction(number, NULL, &current) != 0 || !(current.sa_flags & SA_ONSTACK))
        return;
    struct sigaction applied = shielded(current);
    /* Another thread may have set a new handler meanwhile. */
    if (real_sigaction(number, &applied, &replaced) == 0 &&
        replaced.sa_handler != current.sa_handler)
        real_sigaction(number, &replaced, NULL);
}

void sigprof_before_signal_stack(const stack_t *wanted)
{
    enum {
        ROOMY_BYTES = 64 << 10
    };
    if (!wanted || !os_is_readable((uintptr_t)wanted) || wanted->ss_flags & SS_DISABLE)
        return;
    unsigned stacks = wanted->ss_size >= ROOMY_BYTES ? STACKS_ROOMY : STACKS_SMALL;
    if (__atomic_fetch_or(&signal_stacks, stacks, __ATOMIC_ACQ_REL) & stacks)
        return;
    for (uint64_t left = LOAD(exposed_handlers); left; left &= left - 1)
        shield_again(__builtin_ctzll(left) + 1);
}

int sigprof_change_action(int number, const struct sigaction *wanted, struct sigaction *before)
{
    if (number != SIGPROF)
        return change_other_action(number, wanted, before);
    if (process_is_vfork_child())
        return real_sigaction(number, wanted, before);
    const struct sigaction *previous = programs_action();
    if (wanted) {
        set_programs_action(wanted);
        install_handler(NULL);
    }
    if (before)
        *before = *previous;
    return 0;
}

int sigprof_change_mask(int how, const sigset_t *wanted, sigset_t *before)
{
    bool blocked_before = local.blocks_sigprof;
    sigset_t applied;
    if (wanted && (how == SIG_SETMASK ||
                   ((how == SIG_BLOCK || how == SIG_UNBLOCK) && sigismember(wanted, SIGPROF)))) {
        bool blocks = how != SIG_UNBLOCK && sigismember(wanted, SIGPROF);
        bool for_real = blocks && masks_are_real();
        local.blocks_sigprof = blocks && !for_real;
        sampler_set_paused(for_real);
        if (blocks && !for_real) {
            applied = *wanted;
            sigdelset(&applied, SIGPROF);
            wanted = &applied;
        }
    }
    int error = NEXT_AS(pthread_sigmask, pthread_sigmask)(how, wanted, before);
    if (!error && before && blocked_before)
        sigaddset(before, SIGPROF);
    return error;
}

const sigset_t *sigprof_temporary_mask(const sigset_t *wanted, sigset_t *storage,
                                       bool *blocked_before)
{
    *blocked_before = local.blocks_sigprof;
    if (!wanted || !sigprof_is_virtual())
        return wanted;
    local.blocks_sigprof = false;
    if (masks_are_real())
        return wanted;
    /* A tick held up by a handler's mask would end the sleep with EINTR. */
    *storage = *wanted;
    sigaddset(storage, SIGPROF);
    return storage;
}

bool sigprof_has_state_to_inherit(void)
{
    return sigprof_is_virtual() &&
           (local.blocks_sigprof || programs_action()->sa_handler == SIG_IGN);
}

/* The action is the whole process's, so it is restored only by the last of the threads to finish.
 */
static void count_ignoring(int change)
{
    uint64_t mask = os_block_signals();
    bool is_locked;
    for (uint64_t deadline = clock_now() + 100 * MILLISECOND;
         !(is_locked = spinlock_try(&ignoring.lock)) && clock_now() < deadline;)
        OS_CALL(SYS_sched_yield);
    if (ADD(ignoring.count, change) + change > 0)
        real_sigaction(SIGPROF, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    else
        install_handler(NULL);
    if (is_locked)
        spinlock_release(&ignoring.lock);
    os_restore_signals(mask);
}

bool sigprof_before_exec(void)
{
    sampler_set_paused(true);
    if (local.blocks_sigprof)
        really_block(true);
    bool ignores = programs_action()->sa_handler == SIG_IGN;
    if (ignores)
        count_ignoring(+1);
    return ignores;
}

void sigprof_after_exec(bool was_ignored)
{
    if (was_ignored && LOAD(ignoring.count))
        count_ignoring(-1);
    bool stays_blocked = really_block(true) && !local.blocks_sigprof;
    sampler_set_paused(stays_blocked);
    if (!stays_blocked)
        really_block(false);
}

void sigprof_after_fork(void)
{
    if (ignoring.count || ignoring.lock.is_held) {
        memset(&ignoring, 0, sizeof ignoring);
        install_handler(NULL);
    }
}

void sigprof_uninstall(void)
{
    STORE(is_installed, false);
}
