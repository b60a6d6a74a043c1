#include "context/shared_memory.h"

#include "base/hash.h"
#include "base/mappings.h"
#include "base/os.h"
#include "unwind/scratch_stack.h"

/* Each takes a read of the kernel's list, so a process that has locks in very many stops asking. */
enum {
    MAX_MAPPINGS = 64,
    MAX_READING_NS = 10000000,
};

static LARGE struct mapping known[MAX_MAPPINGS];
static unsigned known_count;
static uint64_t reading_ns;

static bool may_look_up(void)
{
    return LOAD(known_count) < MAX_MAPPINGS && LOAD(reading_ns) < MAX_READING_NS;
}

static const struct mapping *find_known(uintptr_t address)
{
    for (unsigned i = LOAD(known_count); i-- > 0;)
        if (address >= known[i].start && address < known[i].end)
            return &known[i];
    return NULL;
}

static void look_up_job(void *address)
{
    if (!may_look_up())
        return;
    uint64_t start_ns = os_clock(CLOCK_THREAD_CPUTIME_ID);
    if (mappings_find((uintptr_t)address, &known[known_count], NULL))
        STORE(known_count, known_count + 1);
    ADD(reading_ns, os_clock(CLOCK_THREAD_CPUTIME_ID) - start_ns);
}

uint32_t shared_memory_id(uintptr_t address)
{
    if (!find_known(address) && may_look_up())
        scratch_stack_call(look_up_job, (void *)address);
    const struct mapping *mapping = find_known(address);
    if (!mapping || !mapping->is_shared)
        return 0;
    uint64_t place[] = {mapping->device, mapping->inode,
                        mapping->offset + (address - mapping->start)};
    return (uint32_t)XXH3_64bits(place, sizeof place) ?: 1;
}

void shared_memory_forget_all(void)
{
    reading_ns = known_count = 0;
}
