#include "dilate/dilator.h"

#include "base/os.h"
#include "run/run.h"

#include <errno.h>
#include <string.h>

enum {
    BRIEF_NS = 20000, /* too short to hide a sleep, so the CPU clock need not be asked */
    LONGEST_SPIN_NS = 1000000,
    STEPS_BETWEEN_READINGS = 300,
    COMPUTING_BATCH_NS = 100000,
    MOST_OVERSLEPT_NS = 5000000,
    /* After this many, a segment goes by its own samples and not by those of its like. */
    TICKS_TO_STAND_ALONE = 4,
};

static bool is_in_measured_part(void)
{
    return !dilation->only_in_region || run_phase() == DUMP_IN_REGION;
}

static bool is_slowing(void)
{
    return !is_plain_launch() && is_in_measured_part();
}

static float factor_for(float left)
{
    float factor = dilation->stretch * (dilation->is_control ? 1 : left);
    return factor > 1 && is_slowing() ? factor : 1;
}

/* For how long the thread has run since this was last asked. */
static int64_t take_running(struct dilator *dilator, struct thread *thread)
{
    uint64_t now_ns = max(fast_clock_now(&thread->clock), dilator->mark_ns),
             before_ns = dilator->ran_ns;
    uint64_t passed_ns = now_ns - dilator->mark_ns;
    dilator->ran_ns =
        passed_ns < BRIEF_NS ? before_ns + passed_ns : os_clock(CLOCK_THREAD_CPUTIME_ID);
    dilator->mark_ns = now_ns;
    return (int64_t)(dilator->ran_ns - before_ns);
}

/* In batches, or threads would contend for the total. */
static void count_computing(struct dilation_computing *batch, int64_t own_ns, int64_t pause_ns)
{
    batch->own_ns += own_ns;
    batch->pause_ns += pause_ns;
    if (batch->own_ns < COMPUTING_BATCH_NS)
        return;
    ADD(dilation->computing.own_ns, batch->own_ns);
    ADD(dilation->computing.pause_ns, batch->pause_ns);
    *batch = (struct dilation_computing){0};
}

static void charge(struct dilator *dilator, struct thread *thread)
{
    float left = dilator->ticks > TICKS_TO_STAND_ALONE ? dilator->latest_left
                                                       : targets_left_in(dilator->position);
    int64_t ran_ns = take_running(dilator, thread);
    if (dilator->is_spinning)
        return;
    int64_t pause_ns = (int64_t)((factor_for(left) - 1) * (float)ran_ns);
    dilator->to_spin_ns += pause_ns;
    dilator->position.progress_ns += (uint64_t)ran_ns;
    if (!dilator->is_in_storage && is_in_measured_part())
        count_computing(&dilator->computing, ran_ns, pause_ns);
}

/* The agent's own work counts as spinning, so it adds nothing to the run. */
static void spin(struct dilator *dilator, struct thread *thread)
{
    while ((dilator->to_spin_ns -= take_running(dilator, thread)) > 0) {
        uint64_t until_ns = dilator->mark_ns + min((uint64_t)dilator->to_spin_ns, LONGEST_SPIN_NS);
        /* A core that only waits for its clock powers down, and then runs the program slower. */
        while (fast_clock_now(&thread->clock) < until_ns)
            for (unsigned step = 0; step < STEPS_BETWEEN_READINGS; step++)
                __asm__ volatile("");
    }
    if (dilator->to_spin_ns < -BRIEF_NS)
        dilator->to_spin_ns = -BRIEF_NS;
}

void dilator_begin_thread(struct dilator *dilator, struct thread *thread, unsigned index)
{
    memset(dilator, 0, sizeof *dilator);
    dilator->position.thread = index;
    take_running(dilator, thread);
    dilator_begin_segment(dilator, thread, CALL_COUNT, 1);
}

uint64_t dilator_pay(struct dilator *dilator, struct thread *thread)
{
    /* Reading the CPU clock can end a thread's turn, even in a critical section. The plain launch
     * owes nothing, and is spared that. */
    if (is_plain_launch())
        return 0;
    charge(dilator, thread);
    uint64_t before_ns = dilator->ran_ns;
    spin(dilator, thread);
    dilator->has_just_paid_tick = false;
    return max(dilator->ran_ns, before_ns) - before_ns;
}

void dilator_begin_segment(struct dilator *dilator, struct thread *thread, enum call call,
                           uint64_t call_hash)
{
    dilator->call_targets = dilation->call_targets[call];
    dilator->ticks = 0;
    struct segment_start *start = &dilator->cache[hash_index(call_hash, DILATOR_CACHE_BITS)];
    if (start->call_hash != call_hash) {
        struct walk *walk = &thread->paths.walk;
        walk_from_here(walk, thread->paths.bounds);
        *start = (struct segment_start){call_hash, targets_segment_at(walk, call),
                                        targets_left_on(walk, 0)};
        if (!is_plain_launch()) /* which has running that is not yet charged */
            spin(dilator, thread);
    }
    dilator->position.segment = start->segment;
    dilator->position.left_at_start = start->left;
}

void dilator_tick(struct dilator *dilator, struct thread *thread)
{
    /* A tick that came during the last one's spin finds the thread where that one did. */
    if (dilator->is_spinning ||
        (dilator->has_just_paid_tick &&
         fast_clock_now(&thread->clock) < dilator->mark_ns + clock_tick_ns() / 16))
        return;
    dilator->latest_left = targets_left_on(&thread->paths.walk, dilator->call_targets);
    if (dilator->latest_left < 1)
        ADD(dilation->target_samples, 1);
    if (++dilator->ticks <= TICKS_TO_STAND_ALONE)
        targets_add_sample(dilator->position, dilator->latest_left);
    charge(dilator, thread);
    /* Whole ticks only, or when the next sample falls would depend on what this one found. */
    int64_t kept_ns = dilator->to_spin_ns % (int64_t)clock_tick_ns();
    dilator->has_just_paid_tick = dilator->to_spin_ns > kept_ns;
    dilator->to_spin_ns -= kept_ns;
    spin(dilator, thread);
    dilator->to_spin_ns += kept_ns;
}

void dilator_set_spinning(struct dilator *dilator, struct thread *thread, bool is_spinning)
{
    dilator_pay(dilator, thread);
    dilator->is_spinning = is_spinning;
}

float dilator_wait_factor(struct dilator *dilator, struct thread *thread)
{
    walk_from_here(&thread->paths.walk, thread->paths.bounds);
    return factor_for(targets_left_on(&thread->paths.walk, dilator->call_targets));
}

/* The thread's running must just have been charged, since the reading's time counts as spinning. */
static uint64_t read_runqueue_ns(struct dilator *dilator, struct thread *thread)
{
    uint64_t ns = thread_read_runqueue_ns(thread);
    dilator->to_spin_ns -= take_running(dilator, thread);
    return ns;
}

struct dilator_clocks dilator_begin_storage(struct dilator *dilator, struct thread *thread)
{
    charge(dilator, thread);
    dilator->is_in_storage = true;
    /* The run queue's figure takes longer to read than a call that does not sleep. */
    struct dilation_segment *segment = dilator->position.segment;
    uint64_t runqueue_ns =
        segment && LOAD(segment->slept_last_time) ? read_runqueue_ns(dilator, thread) : 0;
    return (struct dilator_clocks){dilator->mark_ns, dilator->ran_ns, dilator->position.progress_ns,
                                   runqueue_ns};
}

static bool has_slept(struct dilator *dilator)
{
    struct rusage usage = {0};
    OS_CALL(SYS_getrusage, RUSAGE_THREAD, &usage);
    long before = dilator->sleeps;
    dilator->sleeps = usage.ru_nvcsw;
    return dilator->sleeps != before;
}

uint64_t dilator_end_storage(struct dilator *dilator, struct thread *thread,
                             struct dilator_clocks start)
{
    charge(dilator, thread);
    dilator->is_in_storage = false;
    int64_t off_cpu_ns =
        (int64_t)(dilator->mark_ns - start.mark_ns) - (int64_t)(dilator->ran_ns - start.ran_ns);
    bool slept = off_cpu_ns >= BRIEF_NS && has_slept(dilator);
    struct dilation_segment *segment = dilator->position.segment;
    if (segment && LOAD(segment->slept_last_time) != slept)
        STORE(segment->slept_last_time, slept);
    if (!slept)
        return 0;
    if (start.runqueue_ns)
        off_cpu_ns -= (int64_t)(max(read_runqueue_ns(dilator, thread), start.runqueue_ns) -
                                start.runqueue_ns);
    return off_cpu_ns > 0 ? (uint64_t)off_cpu_ns : 0;
}

void dilator_lengthen_wait(struct dilator *dilator, struct thread *thread, enum wait_kind kind,
                           uint64_t ns, uint64_t plain_ns)
{
    if (!is_slowing())
        return;
    charge(dilator, thread);
    int64_t *to_sleep_ns = &dilator->to_sleep_ns[kind];
    *to_sleep_ns += (int64_t)(dilator_wait_factor(dilator, thread) * (float)plain_ns) - (int64_t)ns;
    if (*to_sleep_ns < -MOST_OVERSLEPT_NS)
        *to_sleep_ns = -MOST_OVERSLEPT_NS;
    if (*to_sleep_ns <= 0)
        return;
    uint64_t until_ns = clock_now() + (uint64_t)*to_sleep_ns;
    struct timespec until = os_timespec(until_ns);
    while (OS_CALL(SYS_clock_nanosleep, CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == -EINTR)
        continue;
    *to_sleep_ns = -(int64_t)min(max(clock_now(), until_ns) - until_ns, MOST_OVERSLEPT_NS);
    dilator->sleeps++;
    take_running(dilator, thread);
}
