#include "record/slots.h"

#include "base/os.h"
#include "record/thread.h"

#include <string.h>
#include <sys/mman.h>

enum {
    MOST_THREADS = 32768
};

enum slot_use {
    SLOT_FREE,
    SLOT_RESERVED,
    SLOT_RECORDING
};

static struct {
    unsigned count;
    uint8_t use[MOST_THREADS];
    struct thread *memory[MOST_THREADS];
} slots;

static struct thread *map_thread(unsigned slot)
{
    char *guard =
        os_map_private(OS_LARGEST_PAGE + THREAD_SIGNAL_STACK_SIZE + sizeof(struct thread));
    if (!guard)
        return NULL;
    OS_CALL(SYS_mprotect, guard, OS_LARGEST_PAGE, PROT_NONE);
    struct thread *thread = (void *)(guard + OS_LARGEST_PAGE + THREAD_SIGNAL_STACK_SIZE);
    thread->slot = slot;
    thread->random = slot + os_now();
    thread->generation = process.generation;
    return thread;
}

struct thread *slots_reserve(void)
{
    for (unsigned slot = 0; slot < MOST_THREADS; slot++) {
        uint8_t free_slot = SLOT_FREE;
        if (LOAD(slots.use[slot]) != SLOT_FREE ||
            !SWAP_IF(slots.use[slot], &free_slot, SLOT_RESERVED))
            continue;
        if (!slots.memory[slot] && !(slots.memory[slot] = map_thread(slot))) {
            STORE(slots.use[slot], SLOT_FREE);
            break;
        }
        for (unsigned count = LOAD(slots.count); count <= slot;)
            SWAP_IF(slots.count, &count, slot + 1);
        slots.memory[slot]->launch = (struct launch){0};
        return slots.memory[slot];
    }
    ADD(dump->threads_dropped, 1);
    return NULL;
}

void slots_release(const struct thread *thread)
{
    STORE(slots.use[thread->slot], SLOT_FREE);
}

void slots_mark_recording(const struct thread *thread)
{
    STORE(slots.use[thread->slot], SLOT_RECORDING);
}

unsigned slots_count(void)
{
    return LOAD(slots.count);
}

bool slots_is_free(unsigned slot)
{
    return LOAD(slots.use[slot]) == SLOT_FREE;
}

struct thread *slots_recording_thread(unsigned slot)
{
    return LOAD(slots.use[slot]) == SLOT_RECORDING ? slots.memory[slot] : NULL;
}

void slots_release_all_but(const struct thread *kept)
{
    memset(slots.use, SLOT_FREE, slots.count);
    if (kept)
        slots.use[kept->slot] = SLOT_RESERVED;
}
