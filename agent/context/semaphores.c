#include "context/semaphores.h"

#include "context/locks.h"
#include "state/process.h"

enum {
    TABLE_BITS = 8
};

/* One takes over the entry of another with the same hash. Races lose only detail. */
static LARGE struct entry {
    const void *semaphore;
    unsigned greatest_count;
    unsigned told_count, told_generation; /* what a dump has; a count of 0 if it is no guard */
} table[1 << TABLE_BITS];

static __thread const void *latest_taken;

static struct entry *entry_of(const void *semaphore)
{
    return &table[hash_index((uintptr_t)semaphore, TABLE_BITS)];
}

void semaphores_note_taken(const void *semaphore, unsigned count)
{
    struct entry *entry = entry_of(semaphore);
    if (entry->semaphore != semaphore)
        *entry = (struct entry){semaphore, 1, 0, 0};
    if (count > entry->greatest_count)
        entry->greatest_count = count;
    latest_taken = semaphore;
    if (locks_has((uintptr_t)semaphore)) {
        /* It was not given back, so this is another at the same address, or no guard after all. */
        entry->told_count = 0;
        locks_pop(semaphore);
    } else if (entry->told_count) {
        locks_push(semaphore, HOLD_EXCLUSIVE);
    }
}

unsigned semaphores_note_post(const void *semaphore)
{
    locks_pop(semaphore);
    struct entry *entry = entry_of(semaphore);
    bool gives_back = latest_taken == semaphore && entry->semaphore == semaphore;
    latest_taken = gives_back ? NULL : latest_taken;
    if (!gives_back || (entry->told_count == entry->greatest_count &&
                        entry->told_generation == process.generation))
        return 0;
    entry->told_generation = process.generation;
    return entry->told_count = entry->greatest_count;
}
