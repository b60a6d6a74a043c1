#include "record/sampler.h"

#include "base/os.h"
#include "record/signal_stack.h"
#include "record/sigprof.h"
#include "record/sites.h"
#include "record/thread.h"
#include "record/thread_record.h"

/* A longer gap means that signals were held up: the time is not all this sample's. */
enum {
    MOST_PERIODS_PER_SAMPLE = 10
};

static uint64_t period_ns, tick_ns;
static bool is_stopped;

void sampler_start(unsigned hz)
{
    if (!hz)
        return;
    struct timespec resolution = {0};
    OS_CALL(SYS_clock_getres, CLOCK_MONOTONIC_COARSE, &resolution);
    /* CPU timers fire on the kernel's tick only, whatever is asked. */
    tick_ns = os_nanoseconds(resolution);
    period_ns = larger(SECOND / hz, tick_ns);
    sigprof_claim();
}

void sampler_stop_for_good(void)
{
    STORE(is_stopped, true);
}

static struct timespec as_timespec(uint64_t ns)
{
    return (struct timespec){(time_t)(ns / SECOND), (long)(ns % SECOND)};
}

/* 0 disarms it. */
static void arm(const struct sampler_state *sampler, uint64_t first_ns)
{
    struct itimerspec times = {as_timespec(period_ns), as_timespec(first_ns)};
    int timer_plus_one = LOAD(sampler->timer_plus_one);
    if (timer_plus_one)
        OS_CALL(SYS_timer_settime, timer_plus_one - 1, 0, &times, NULL);
}

void sampler_begin_thread(struct thread *thread)
{
    thread->sampler = (struct sampler_state){.last_runqueue_update_ns = os_now()};
    if (!period_ns || LOAD(is_stopped))
        return;
    signal_stack_install(thread);
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = SIGPROF,
                             .sigev_value.sival_ptr = &period_ns};
    event._sigev_un._tid = thread->tid;
    int timer = 0;
    if (OS_CALL(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0) {
        dump_set_flag(DUMP_NO_TIMER);
        return;
    }
    STORE(thread->sampler.timer_plus_one, timer + 1);
    /* Expiring at once, it fires at the thread's first tick: one shorter than that still has its
     * fair chance of a sample. */
    arm(&thread->sampler, 1);
    sigprof_begin_thread();
}

void sampler_delete_timer(struct sampler_state *sampler)
{
    int timer_plus_one = __atomic_exchange_n(&sampler->timer_plus_one, 0, __ATOMIC_ACQ_REL);
    if (timer_plus_one)
        OS_CALL(SYS_timer_delete, timer_plus_one - 1);
}

bool sampler_end_thread(struct thread *thread)
{
    if (!period_ns)
        return true;
    if (LOAD(is_stopped))
        return false;
    sampler_delete_timer(&thread->sampler);
    return signal_stack_remove(thread);
}

void sampler_set_paused(bool paused)
{
    struct thread *thread = local.thread;
    if (thread && thread->sampler.is_paused != paused && process.marks->dump_is_ours) {
        thread->sampler.is_paused = paused;
        arm(&thread->sampler, paused ? 0 : 1 + random_below(&thread->random, (uint32_t)period_ns));
    }
}

bool sampler_owns(const siginfo_t *signal)
{
    return signal->si_signo == SIGPROF && signal->si_code == SI_TIMER &&
           signal->si_value.sival_ptr == &period_ns;
}

/* The CPU time that this sample stands for. The first makes up for the time after the last. */
static uint64_t weigh(struct thread *thread, uint64_t cpu_ns)
{
    struct sampler_state *sampler = &thread->sampler;
    uint64_t gap_ns = cpu_ns - sampler->last_cpu_ns;
    sampler->last_cpu_ns = cpu_ns;
    bool skips_ticks = period_ns > tick_ns;
    if (++sampler->count == 1) {
        /* A random phase gives threads shorter than a period their fair chance too. */
        if (skips_ticks)
            arm(sampler, 1 + random_below(&thread->random, (uint32_t)period_ns));
        return tick_ns;
    }
    if (sampler->count == 2 && skips_ticks)
        return period_ns;
    return smaller(gap_ns, MOST_PERIODS_PER_SAMPLE * period_ns);
}

static void add_sample(struct thread *thread, uint64_t now_ns, uint64_t weight_ns)
{
    enum state state = local.inside ? STATE_ALLOCATOR : STATE_CPU;
    dump_ref path =
        paths_store(&thread->paths, NEED_SAMPLE_DETAIL) ?: paths_store_short(&thread->paths);
    struct dump_site_key key = sites_key(thread, state, path);
    struct dump_samples *site = sites_find_samples(&key);
    if (site) {
        site->ns += weight_ns;
        site->count += site->count < UINT32_MAX;
    }
    sites_note(thread, site, state, now_ns - weight_ns, weight_ns);
    ring_make_room(&thread->ring);
}

static bool wrapped_call_was_left(const struct thread *thread, const ucontext_t *context)
{
    uintptr_t sp = arch_interrupted_registers(context).sp;
    const struct walk *walk = &thread->paths.walk;
    if (stack_bounds_hold(thread->bounds, sp) && stack_bounds_hold(thread->bounds, local.inside) &&
        sp >= local.inside)
        return true;
    return walk->reached_root && walk->innermost_agent_sp >= local.inside;
}

static void take_sample(void *context)
{
    struct thread *thread = local.thread;
    uint64_t now_ns = os_now(), cpu_ns = os_clock(CLOCK_THREAD_CPUTIME_ID);
    uint64_t weight_ns = weigh(thread, cpu_ns);
    thread_record_update(thread, now_ns, cpu_ns);
    if (local.busy) {
        thread->record->agent_ns += weight_ns;
        return;
    }

    local.busy = UINTPTR_MAX;
    walk_interrupted(&thread->paths.walk, context, thread->bounds);
    if (local.inside && wrapped_call_was_left(thread, context))
        waits_abandon(thread);
    if (thread->wait.serial)
        thread->wait.cpu_ns += weight_ns;
    else
        add_sample(thread, now_ns, weight_ns);

    /* For a dump that is read while the program runs, or after it is killed. */
    if (now_ns - thread->sampler.last_runqueue_update_ns >= SECOND) {
        thread->sampler.last_runqueue_update_ns = now_ns;
        thread_record_update_runqueue(thread, now_ns);
    }
    local.busy = 0;
}

void sampler_tick(ucontext_t *context)
{
    if (local.thread && process_is_recording())
        signal_stack_call(local.thread, take_sample, context);
}
