#include "lifecycle/slots.h"

#include "base/os.h"

#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

enum {
    MAX_THREADS = 32768,
    /* A process may have only 65,530 mappings by default, and a thread's stack takes two. So only
     * the first slots have a mapping each, and one for a guard page. The rest come in blocks. */
    SEPARATE_SLOTS = 128,
    BLOCK_SLOTS = 64,
    ADVICE_GUARD_INSTALL = 102, /* since Linux 6.13: a guard page that takes no mapping */
};

enum slot_use {
    SLOT_FREE,
    SLOT_RESERVED,
    SLOT_RECORDING
};

static LARGE struct {
    unsigned count;
    uint8_t use[MAX_THREADS];
    struct slot *memory[MAX_THREADS];
    char *blocks[MAX_THREADS / BLOCK_SLOTS];
} slots;

static char *memory_in_block(unsigned index, size_t slot_size)
{
    char **place = &slots.blocks[index / BLOCK_SLOTS], *block = LOAD(*place);
    if (!block) {
        char *mapped = os_map_private(BLOCK_SLOTS * slot_size);
        if (!mapped)
            return NULL;
        if (CAS(*place, &block, mapped))
            block = mapped;
        else
            OS_CALL(SYS_munmap, mapped, BLOCK_SLOTS * slot_size);
    }
    return block + index % BLOCK_SLOTS * slot_size;
}

/* A guard page, the signal stack, and the slot. */
static struct slot *map_slot(unsigned index)
{
    size_t page = getauxval(AT_PAGESZ),
           size = page + SIGNAL_STACK_SIZE + round_up(sizeof(struct slot), page);
    char *guard = index < SEPARATE_SLOTS ? os_map_private(size) : memory_in_block(index, size);
    if (!guard)
        return NULL;
    if (index < SEPARATE_SLOTS)
        OS_CALL(SYS_mprotect, guard, page, PROT_NONE);
    else
        OS_CALL(SYS_madvise, guard, page, ADVICE_GUARD_INSTALL);
    struct slot *slot = (void *)(guard + page + SIGNAL_STACK_SIZE);
    slot->index = index;
    slot->generation = process.generation;
    slot->sampler =
        (struct sampler){&slot->thread, &slot->calls, &slot->allocator, .stack.top = (char *)slot};
    return slot;
}

struct slot *slots_reserve(void)
{
    for (uint8_t *use; (use = memchr(slots.use, SLOT_FREE, MAX_THREADS));) {
        unsigned index = (unsigned)(use - slots.use);
        uint8_t free_slot = SLOT_FREE;
        if (!CAS(*use, &free_slot, SLOT_RESERVED))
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
