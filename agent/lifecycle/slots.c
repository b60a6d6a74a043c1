#include "lifecycle/slots.h"

#include "base/os.h"

#include <string.h>
#include <sys/mman.h>

enum {
    MAX_THREADS = 32768
};

enum slot_use {
    SLOT_FREE,
    SLOT_RESERVED,
    SLOT_RECORDING
};

static struct {
    unsigned count;
    uint8_t use[MAX_THREADS];
    struct slot *memory[MAX_THREADS];
} slots;

static struct slot *map_slot(unsigned index)
{
    char *guard = os_map_private(OS_LARGEST_PAGE + SIGNAL_STACK_SIZE + sizeof(struct slot));
    if (!guard)
        return NULL;
    OS_CALL(SYS_mprotect, guard, OS_LARGEST_PAGE, PROT_NONE);
    struct slot *slot = (void *)(guard + OS_LARGEST_PAGE + SIGNAL_STACK_SIZE);
    slot->index = index;
    slot->generation = process.generation;
    slot->sampler =
        (struct sampler){&slot->thread, &slot->calls, &slot->allocator, .stack.top = (char *)slot};
    return slot;
}

struct slot *slots_reserve(void)
{
    for (unsigned index = 0; index < MAX_THREADS; index++) {
        uint8_t free_slot = SLOT_FREE;
        if (LOAD(slots.use[index]) != SLOT_FREE ||
            !CAS(slots.use[index], &free_slot, SLOT_RESERVED))
            continue;
        if (!slots.memory[index] && !(slots.memory[index] = map_slot(index))) {
            STORE(slots.use[index], SLOT_FREE);
            break;
        }
        for (unsigned count = LOAD(slots.count); count <= index;)
            CAS(slots.count, &count, index + 1);
        slots.memory[index]->launch = (struct launch){0};
        return slots.memory[index];
    }
    ADD(dump->threads_dropped, 1);
    return NULL;
}

void slots_release(const struct slot *slot)
{
    STORE(slots.use[slot->index], SLOT_FREE);
}

void slots_mark_recording(const struct slot *slot)
{
    STORE(slots.use[slot->index], SLOT_RECORDING);
}

struct slot *slots_next(const struct slot *previous)
{
    for (unsigned index = previous ? previous->index + 1 : 0; index < LOAD(slots.count); index++)
        if (LOAD(slots.use[index]) == SLOT_RECORDING)
            return slots.memory[index];
    return NULL;
}

bool slots_are_all_free_but(const struct slot *kept)
{
    for (unsigned index = 0; index < LOAD(slots.count); index++)
        if (LOAD(slots.use[index]) != SLOT_FREE && !(kept && kept->index == index))
            return false;
    return true;
}

void slots_release_all_but(const struct slot *kept)
{
    memset(slots.use, SLOT_FREE, slots.count);
    if (kept)
        slots.use[kept->index] = SLOT_RESERVED;
}
