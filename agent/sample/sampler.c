#include "sample/sampler.h"

#include "base/clock.h"
#include "base/os.h"
#include "record/counters.h"
#include "record/sites.h"
#include "sample/task_clock.h"

/* A longer gap, unless it was in one system call, means that signals were held up: the time is not
 * all this sample's. */
enum {
    MAX_PERIODS_PER_SAMPLE = 10,
    MAX_TASK_CLOCKS = 64, /* each takes a mapping, and a page of the user's locked memory */
};

static uint64_t period_ns, tick_ns, max_timers;
static uint64_t task_clock_period_ns; /* 0 if the tick is often enough */
static bool is_stopped;
static __thread struct sampler *current;

void sampler_start(unsigned hz)
{
    /* CPU timers fire on the kernel's tick only, whatever is asked. */
    tick_ns = clock_tick_ns();
    period_ns = max(SECOND / hz, tick_ns);
    task_clock_period_ns = SECOND / hz < tick_ns / 4 * 3 ? SECOND / hz : 0;
    /* Timers count against the limit on queued signals. Half is left to the program. */
    max_timers = os_limit(RLIMIT_SIGPENDING) / 2;
}

void sampler_stop_for_good(void)
{
    STORE(is_stopped, true);
}

/* 0 disarms it. */
static void arm(const struct sampler *sampler, uint64_t first_ns)
{
    struct itimerspec times = {os_timespec(period_ns), os_timespec(first_ns)};
    int timer_plus_one = LOAD(sampler->timer_plus_one);
    if (timer_plus_one)
        OS_CALL(SYS_timer_settime, timer_plus_one - 1, 0, &times, NULL);
}

static uint64_t random_phase(const struct sampler *sampler)
{
    return 1 + random_below(&sampler->thread->paths.random, (uint32_t)period_ns);
}

static void start_task_clock(struct sampler *sampler)
{
    if (!sampler->wants_task_clock || LOAD(is_stopped))
        return;
    STORE(sampler->task_clock, task_clock_open(sampler->thread->tid, task_clock_period_ns));
    if (!sampler->task_clock)
        dump_set_flag(DUMP_NO_TASK_CLOCK);
}

static void stop_task_clock(struct sampler *sampler)
{
    task_clock_close(__atomic_exchange_n(&sampler->task_clock, NULL, __ATOMIC_ACQ_REL));
}

bool sampler_begin_thread(struct sampler *sampler, unsigned index)
{
    sampler->timer_plus_one = 0;
    sampler->task_clock = NULL;
    sampler->wants_task_clock = task_clock_period_ns && index < MAX_TASK_CLOCKS;
    sampler->is_paused = false;
    sampler->count = 0;
    sampler->last_update_ns = clock_now();
    if (!period_ns || LOAD(is_stopped))
        return false;
    signal_stack_install(&sampler->stack);
    current = sampler;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = SIGPROF,
                             .sigev_value.sival_ptr = &period_ns};
    event._sigev_un._tid = sampler->thread->tid;
    int timer = 0;
    if (index >= max_timers ||
        OS_CALL(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0) {
        dump_set_flag(DUMP_NO_TIMER);
        return false;
    }
    STORE(sampler->timer_plus_one, timer + 1);
    /* Expiring at once, it fires at the thread's first tick: one shorter than that still has its
     * fair chance of a sample. */
    sampler->last_kernel_ns = task_clock_kernel_ns();
    arm(sampler, 1);
    start_task_clock(sampler);
    return true;
}

void sampler_detach_thread(void)
{
    current = NULL;
}

void sampler_delete_timer(struct sampler *sampler)
{
    int timer_plus_one = __atomic_exchange_n(&sampler->timer_plus_one, 0, __ATOMIC_ACQ_REL);
    if (timer_plus_one)
        OS_CALL(SYS_timer_delete, timer_plus_one - 1);
    stop_task_clock(sampler);
}

bool sampler_end_thread(struct sampler *sampler)
{
    if (!period_ns)
        return true;
    if (LOAD(is_stopped))
        return false;
    sampler_delete_timer(sampler);
    return signal_stack_remove(&sampler->stack);
}

void sampler_set_paused(bool paused)
{
    if (current && current->is_paused != paused && process.flags->owns_dump) {
        current->is_paused = paused;
        arm(current, paused ? 0 : random_phase(current));
        if (!paused) {
            current->last_kernel_ns = task_clock_kernel_ns();
            start_task_clock(current);
        } else if (current->task_clock) {
            stop_task_clock(current);
            task_clock_discard_pending();
        }
    }
}

struct signal_stack *sampler_signal_stack(void)
{
    return current && !local_is_vfork_child() ? &current->stack : NULL;
}

bool sampler_owns(const siginfo_t *signal)
{
    return signal->si_signo == SIGPROF &&
           ((signal->si_code == SI_TIMER && signal->si_value.sival_ptr == &period_ns) ||
            (task_clock_period_ns && task_clock_sent(signal)));
}

/* The CPU time that this sample stands for. A thread's first sample weighs a whole tick, which
 * makes up on average for the time between its last sample and its end. */
static uint64_t weigh(struct sampler *sampler, uint64_t cpu_ns)
{
    uint64_t gap_ns = cpu_ns - sampler->last_cpu_ns;
    sampler->last_cpu_ns = cpu_ns;
    uint64_t before_ns = sampler->last_kernel_ns;
    sampler->last_kernel_ns = max(task_clock_kernel_ns(), before_ns);
    uint64_t in_kernel_ns = sampler->last_kernel_ns - before_ns;
    if (sampler->task_clock)
        return in_kernel_ns;
    bool skips_ticks = period_ns > tick_ns;
    if (++sampler->count == 1) {
        /* A random phase gives threads shorter than a period their fair chance too. */
        if (skips_ticks)
            arm(sampler, random_phase(sampler));
        return max(tick_ns, in_kernel_ns);
    }
    if (sampler->count == 2 && skips_ticks)
        return period_ns;
    return min(gap_ns, MAX_PERIODS_PER_SAMPLE * period_ns + in_kernel_ns);
}

static void add_sample(struct thread *thread, uint64_t now_ns, uint64_t weight_ns,
                       bool is_undivided)
{
    enum state state = local.call_frame ? STATE_ALLOCATOR : STATE_CPU;
    dump_ref path = paths_store(&thread->paths, PRIORITY_SAMPLE_DETAIL);
    struct dump_site_key key = sites_key(thread, state, path);
    struct dump_samples *site = sites_find_samples(&key);
    if (site) {
        site->ns += weight_ns;
        site->undivided_ns += is_undivided ? weight_ns : 0;
        site->count += site->count < UINT32_MAX;
    }
    sites_note(thread, site, state, now_ns - weight_ns, weight_ns);
    ring_make_room(&thread->ring);
}

static bool wrapped_call_was_left(const struct thread *thread, const ucontext_t *context)
{
    uintptr_t sp = arch_interrupted_registers(context).sp;
    const struct walk *walk = &thread->paths.walk;
    if (stack_bounds_hold(thread->paths.bounds, sp) &&
        stack_bounds_hold(thread->paths.bounds, local.call_frame) && sp >= local.call_frame)
        return true;
    return walk->reached_root && walk->innermost_agent_sp >= local.call_frame;
}

struct tick {
    const ucontext_t *context;
    bool is_by_task_clock;
};

/* For a dump that is read while the program runs, or after it is killed. */
static void update_now_and_then(struct sampler *sampler, uint64_t now_ns)
{
    if (now_ns - sampler->last_update_ns < SECOND)
        return;
    sampler->last_update_ns = now_ns;
    thread_update_runqueue(sampler->thread, now_ns, true);
    counters_update(false);
}

static void take_sample(void *argument)
{
    const struct tick *tick = argument;
    struct sampler *sampler = current;
    struct thread *thread = sampler->thread;
    uint64_t now_ns = clock_now(),
             cpu_ns = tick->is_by_task_clock ? 0 : os_clock(CLOCK_THREAD_CPUTIME_ID);
    uint64_t weight_ns = tick->is_by_task_clock ? task_clock_period_ns : weigh(sampler, cpu_ns);
    thread_update_cpu(thread, now_ns, cpu_ns);
    bool is_undivided = sampler->last_timed_ns == thread->timed_ns;
    sampler->last_timed_ns = thread->timed_ns;
    if (local.agent_frame || !weight_ns) {
        thread->record->agent_ns += weight_ns;
        return;
    }

    local_enter_agent(LOCAL_ANY_FRAME);
    allocator_copy_totals(sampler->allocator, thread, &local);
    walk_interrupted(&thread->paths.walk, tick->context, thread->paths.bounds);
    if (local.call_frame && wrapped_call_was_left(thread, tick->context))
        timed_calls_abandon(sampler->calls, thread);
    if (dilation)
        dilator_tick(sampler->dilator, thread);
    if (sampler->calls->start_ns)
        timed_calls_add_cpu(sampler->calls, weight_ns);
    else
        add_sample(thread, now_ns, weight_ns, is_undivided);
    update_now_and_then(sampler, now_ns);
    local_leave_agent();
}

void sampler_tick(const siginfo_t *signal, ucontext_t *context)
{
    if (current && process_is_recording())
        signal_stack_call(&current->stack, take_sample,
                          &(struct tick){context, task_clock_sent(signal)});
}
