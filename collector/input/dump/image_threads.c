#include "input/dump/image.h"

#include "base/name.h"

#include <string.h>

static struct thread_reading *add_reading(struct image *image, const struct thread *thread)
{
    struct thread_reading *reading = thread_reading_create(run_add_thread(image->run, thread));
    reading->labels = image->labels;
    g_ptr_array_add(image->readings, reading);
    return reading;
}

/* Whether nearly all wake-ups fall in half of the phases or fewer, which chance hardly does. */
static bool wakes_with_tick(const struct dump_thread *record)
{
    const double least_wake_ups = 48, nearly_all = 0.97;
    double total = 0, in_busiest = 0;
    for (unsigned phase = 0; phase < DUMP_TICK_PHASES; phase++) {
        unsigned busier = 0;
        for (unsigned other = 0; other < DUMP_TICK_PHASES; other++)
            busier += record->wake_ups[other] + (other < phase) > record->wake_ups[phase];
        total += record->wake_ups[phase];
        in_busiest += busier < DUMP_TICK_PHASES / 2 ? record->wake_ups[phase] : 0;
    }
    /* Long bursts get samples all through, however they start. */
    return total >= least_wake_ups && in_busiest >= nearly_all * total &&
           image_seconds(record->cpu_ns) / total < 4 * LEDGER_USUAL_PERIOD;
}

static struct thread *add_thread(struct image *image, const struct dump_thread *record)
{
    uint64_t end_ns = record->ended ? record->seen_ns : image->end_ns;
    end_ns = MAX(end_ns, record->start_ns);
    struct thread thread = {
        .process = image->process,
        .tid = (int)record->tid,
        .name = name_intern_length(record->name, strnlen(record->name, sizeof record->name)),
        .count = MAX(record->count, 1),
        .start = image_moment(image, record->first_start_ns),
        .end = image_moment(image, end_ns),
        .lifetime =
            image_seconds(record->earlier_lifetime_ns) + image_seconds(end_ns - record->start_ns),
        .on_cpu = image_seconds(record->cpu_ns),
    };
    struct thread_reading *reading = add_reading(image, &thread);
    reading->runqueue = image_seconds(record->runqueue_ns);
    reading->turns = (double)record->turns;
    reading->slow_allocator = image_seconds(record->slow_allocator_ns);
    uint64_t since_ns = MIN(record->at_barrier_since_ns ?: end_ns, end_ns);
    reading->at_barriers = image_seconds(record->barrier_ns + (end_ns - since_ns));
    reading->wakes_with_tick = wakes_with_tick(record);
    reading->allocations = (double)record->allocations;
    reading->frees = (double)record->frees;
    reading->allocated_bytes = (double)record->allocated_bytes;
    image_remember(image, record, reading);
    image->run->work += (double)record->work[image->phase];
    image->run->counters.allocations += reading->allocations;
    image->run->counters.allocated_bytes += reading->allocated_bytes;
    image->run->counters.cpu += thread.on_cpu;
    return reading->thread;
}

/* The process's clock also counts threads that never called a wrapper, and the kernel's work to
 * start and end the others. Only a gap well beyond that work is shown. */
static void add_unknown_threads(struct image *image, double known_cpu, double known_count)
{
    const double kernel_cost_of_thread = 200e-6, least_seconds = 0.02, least_share = 0.03;
    const struct dump_header *header = &image->file->header;
    double gap = image_seconds(header->cpu_ns) - known_cpu;
    if (gap < least_seconds + least_share * known_cpu + kernel_cost_of_thread * known_count)
        return;
    struct thread unknown = {
        .process = image->process,
        .name = name_intern("[unknown threads]"),
        .count = 1,
        .start = image_moment(image, header->start_ns),
        .end = image_moment(image, image->end_ns),
        .lifetime = gap,
        .on_cpu = gap,
    };
    add_reading(image, &unknown);
    image->run->counters.cpu += gap;
}

void image_add_threads(struct image *image)
{
    double cpu = 0, count = 0;
    FOR_EACH_RECORD (struct dump_thread, record, image->file, DUMP_THREAD) {
        const struct thread *thread = add_thread(image, record);
        cpu += thread->on_cpu;
        count += thread->count;
    }
    add_unknown_threads(image, cpu, count);
}
