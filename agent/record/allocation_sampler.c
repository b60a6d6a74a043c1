#include "record/allocation_sampler.h"

#include "record/sites.h"

enum {
    MIN_STRATUM = 16 << 10,
    MAX_STRATUM = 1 << 30,
    /* A stratum is at most this fraction of all the weight so far. Each change of call path can
     * misplace one stratum, so this bounds the error of a short burst, however fast it is. */
    MIN_STRATA = 128,
    EARLY_SAMPLES = 4096, /* these come faster, so that a short run has enough of them */
    OVERDUE = 8,          /* intervals without a sample, after which the strata are too long */
};

static uint64_t interval_ns(const struct allocation_sampler *sampler)
{
    return sampler->samples < EARLY_SAMPLES ? 250 * MICROSECOND : 4 * MILLISECOND;
}

static void begin_stratum(struct allocation_sampler *sampler, struct thread *thread, uint64_t start,
                          uint64_t length)
{
    uint64_t weight = allocation_sampler_weight(sampler, &local);
    sampler->stratum = max(min(length, min(start / MIN_STRATA, MAX_STRATUM)), MIN_STRATUM);
    sampler->stratum_end = start + sampler->stratum;
    sampler->next_point = start + random_below(&thread->paths.random, (uint32_t)sampler->stratum);
    local.weight_to_sample = (int64_t)(sampler->next_point - weight);
}

void allocation_sampler_begin(struct allocation_sampler *sampler, struct thread *thread)
{
    const struct dump_thread *record = thread->record;
    uint64_t weight = record->allocated_bytes + record->allocations * ALLOCATION_WEIGHT;
    *sampler = (struct allocation_sampler){.next_point = weight};
    local.weight_to_sample = 0;
    begin_stratum(sampler, thread, weight, 0);
}

static uint64_t next_length(const struct allocation_sampler *sampler, uint64_t since_last_ns)
{
    uint64_t length = sampler->stratum, wanted_ns = interval_ns(sampler);
    if (since_last_ns < wanted_ns / OVERDUE)
        return length + length / 2;
    return since_last_ns < wanted_ns ? length + length / 16 : length - length / 16;
}

void allocation_sampler_take(struct allocation_sampler *sampler, struct thread *thread,
                             enum call call, size_t size)
{
    /* What reaches past its stratum needs no sampling. */
    uint64_t end = max(allocation_sampler_weight(sampler, &local), sampler->stratum_end),
             stands_for = sampler->stratum + end - sampler->stratum_end,
             weight = size + ALLOCATION_WEIGHT, count = max((stands_for + weight / 2) / weight, 1),
             now_ns = fast_clock_now(&thread->clock);
    struct dump_calls *site = sites_find_allocator_calls(thread, call);
    if (site) {
        site->count += count;
        site->bytes += stands_for - stands_for * ALLOCATION_WEIGHT / weight;
        site->byte_samples += stands_for / sampler->stratum;
        site->walked++;
        ring_add(&thread->ring, dump_ref_of(site), now_ns, 0, (uint32_t)count);
        ring_make_room(&thread->ring);
    }
    uint64_t busy_ns = thread_busy_ns(thread, now_ns);
    begin_stratum(sampler, thread, end, next_length(sampler, busy_ns - sampler->last_busy_ns));
    sampler->last_busy_ns = busy_ns;
    sampler->samples += sampler->samples < EARLY_SAMPLES;
}

void allocation_sampler_keep_pace(struct allocation_sampler *sampler, struct thread *thread,
                                  uint64_t now_ns)
{
    uint64_t busy_ns = thread_busy_ns(thread, now_ns);
    if (busy_ns - sampler->last_busy_ns < OVERDUE * interval_ns(sampler) ||
        sampler->stratum == MIN_STRATUM || local.weight_to_sample < 0)
        return;
    sampler->last_busy_ns = busy_ns;
    begin_stratum(sampler, thread, allocation_sampler_weight(sampler, &local),
                  sampler->stratum / OVERDUE);
}
