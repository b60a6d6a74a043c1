#include "dilate/dilator.h"

#include "base/os.h"
#include "run/run.h"

#include <errno.h>
#include <string.h>

enum {
    BRIEF_NS = 20000, /* too short to hide a sleep, so the CPU clock need not be asked */
    LONGEST_SPIN_NS = 1000000,
    MOST_OVERSLEPT_NS = 5000000,
    /* After this many, a segment goes by its own samples and not by those of its like. */
    TICKS_TO_STAND_ALONE = 4,
};

static float factor_for(float left)
{
    if (dilation->only_in_region && run_phase() != DUMP_IN_REGION)
        return 1;
    float factor = dilation->stretch * (dilation->is_control ? 1 : left);
    return factor > 1 ? factor : 1;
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

static void charge(struct dilator *dilator, struct thread *thread)
{
    float left = dilator->ticks > TICKS_TO_STAND_ALONE
                     ? dilator->latest_left
                     : targets_left_in(dilator->start.segment, dilator->start.left);
    int64_t ran_ns = take_running(dilator, thread);
    if (!dilator->is_spinning)
        dilator->to_spin_ns += (int64_t)((factor_for(left) - 1) * (float)ran_ns);
}

/* The agent's own work counts as spinning, so it adds nothing to the run. */
static void spin(struct dilator *dilator, struct thread *thread)
{
    while ((dilator->to_spin_ns -= take_running(dilator, thread)) > 0) {
        uint64_t until_ns = dilator->mark_ns + min((uint64_t)dilator->to_spin_ns, LONGEST_SPIN_NS);
        while (fast_clock_now(&thread->clock) < until_ns)
            continue;
    }
    if (dilator->to_spin_ns < -BRIEF_NS)
        dilator->to_spin_ns = -BRIEF_NS;
}

void dilator_begin_thread(struct dilator *dilator, struct thread *thread)
{
    memset(dilator, 0, sizeof *dilator);
    take_running(dilator, thread);
    dilator_begin_segment(dilator, thread, CALL_COUNT, 1);
}

uint64_t dilator_pay(struct dilator *dilator, struct thread *thread)
{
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
        spin(dilator, thread);
    }
    dilator->start = *start;
}

void dilator_tick(struct dilator *dilator, struct thread *thread)
{
    /* A tick that came during the last one's spin finds the thread where that one did. */
    if (dilator->is_spinning || (dilator->has_just_paid_tick &&
                                 fast_clock_now(&thread->clock) < dilator->mark_ns + 2 * BRIEF_NS))
        return;
    dilator->latest_left = targets_left_on(&thread->paths.walk, dilator->call_targets);
    if (dilator->latest_left < 1)
        ADD(dilation->target_samples, 1);
    if (++dilator->ticks <= TICKS_TO_STAND_ALONE)
        targets_add_sample(dilator->start.segment, dilator->start.left, dilator->latest_left);
    dilator_pay(dilator, thread);
    dilator->has_just_paid_tick = true;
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

uint64_t dilator_slept_since(struct dilator *dilator, struct thread *thread, uint64_t mark_ns,
                             uint64_t ran_ns)
{
    charge(dilator, thread);
    int64_t off_cpu_ns =
        (int64_t)(dilator->mark_ns - mark_ns) - (int64_t)(dilator->ran_ns - ran_ns);
    if (off_cpu_ns < BRIEF_NS)
        return 0;
    /* It may only have lost its CPU, to a thread that is slowed already. */
    struct rusage usage = {0};
    OS_CALL(SYS_getrusage, RUSAGE_THREAD, &usage);
    bool has_slept = usage.ru_nvcsw != dilator->sleeps;
    dilator->sleeps = usage.ru_nvcsw;
    return has_slept ? (uint64_t)off_cpu_ns : 0;
}

void dilator_lengthen_wait(struct dilator *dilator, struct thread *thread, uint64_t ns)
{
    charge(dilator, thread);
    dilator->to_sleep_ns += (int64_t)((dilator_wait_factor(dilator, thread) - 1) * (float)ns);
    if (dilator->to_sleep_ns <= 0)
        return;
    uint64_t until_ns = clock_now() + (uint64_t)dilator->to_sleep_ns;
    struct timespec until = os_timespec(until_ns);
    while (OS_CALL(SYS_clock_nanosleep, CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == -EINTR)
        continue;
    dilator->to_sleep_ns = -(int64_t)min(max(clock_now(), until_ns) - until_ns, MOST_OVERSLEPT_NS);
    dilator->sleeps++;
    take_running(dilator, thread);
}
