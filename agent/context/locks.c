#include "context/locks.h"

#include "context/shared_memory.h"
#include "dump/totals.h"
#include "unwind/modules.h"

/* A program can have any number of locks. A new one gets a record only while there are fewer than
 * this, so that room is left for those that are contended, and for those that have a name. */
enum {
    MAX_IF_HELD = 1024, /* or if it only may be a lock */
    MAX_IF_CONTENDED = 4096,
    MAX_IF_VARIABLE = 8192,
};

static unsigned object_count;

/* The oldest is dropped: it may be one that another thread has released. */
void locks_push_when_full(uintptr_t entry)
{
    for (unsigned i = 1; i < MAX_HELD_LOCKS; i++)
        local.held.locks[i - 1] = local.held.locks[i];
    local.held.locks[MAX_HELD_LOCKS - 1] = entry;
}

/* Of its latest hold, counting from 1; or 0. */
static uint32_t position_of(uintptr_t lock)
{
    uint32_t position = (uint32_t)min(local.held.count, MAX_HELD_LOCKS);
    while (position > 0 && (local.held.locks[position - 1] & ~(uintptr_t)HOLD_BITS) != lock)
        position--;
    return position;
}

bool locks_has(uintptr_t lock)
{
    return position_of(lock);
}

void locks_pop_out_of_order(uintptr_t lock)
{
    uint32_t count = local.held.count, index = position_of(lock);
    if (index == 0)
        return;
    for (; index < count; index++)
        local.held.locks[index - 1] = local.held.locks[index];
    local.held.count = count - 1;
}

static dump_ref find_object(uint64_t place, enum priority priority)
{
    bool may_be_shared = !dump_place_module(place) && place >= LOCKS_LOWEST_ADDRESS;
    struct dump_object object = {.shared_id = may_be_shared ? shared_memory_id(place) : 0,
                                 .place = place};
    return dump_ref_of(totals_find(DUMP_OBJECT, (char *)&object + sizeof object.head,
                                   offsetof(struct dump_object, capacity) - sizeof object.head,
                                   sizeof object, priority));
}

static dump_ref store_lock(uint64_t place, unsigned max_on_heap)
{
    dump_ref object = find_object(place, PRIORITY_FIND_ONLY);
    if (object)
        return object;
    if (LOAD(object_count) < (dump_place_module(place) ? MAX_IF_VARIABLE : max_on_heap)) {
        ADD(object_count, 1);
        object = find_object(place, PRIORITY_CALL_DETAIL);
    }
    return object ?: find_object(DUMP_PLACE_UNKNOWN, PRIORITY_SUMMARY);
}

static dump_ref store_object(uint64_t place, enum object_kind kind)
{
    if (kind == OBJECT_LOCK)
        return store_lock(place, MAX_IF_CONTENDED);
    return kind == OBJECT_MAYBE_LOCK || dump_place_module(place) ? store_lock(place, MAX_IF_HELD)
                                                                 : 0;
}

dump_ref locks_store_object(struct lock_cache *cache, uintptr_t address, enum object_kind kind)
{
    if (cache->object != address || cache->kind != kind) {
        cache->object = address;
        cache->kind = kind;
        cache->object_record = store_object(modules_place_of(address), kind);
    }
    return cache->object_record;
}

static bool is_held_further_out(uint32_t index)
{
    for (uint32_t outer = 0; outer < index; outer++)
        if (local.held.locks[outer] == local.held.locks[index])
            return true;
    return false;
}

static dump_ref store_held(void)
{
    dump_ref chain = 0;
    for (uint32_t i = 0; i < min(local.held.count, MAX_HELD_LOCKS); i++) {
        if (is_held_further_out(i))
            continue;
        uint64_t place = modules_place_of(local.held.locks[i] & ~(uintptr_t)HOLD_BITS);
        struct dump_held held = {.outer = chain,
                                 .lock = store_lock(place, MAX_IF_HELD),
                                 .hold = local.held.locks[i] & HOLD_BITS};
        void *record =
            totals_find(DUMP_HELD, (char *)&held + sizeof held.head, sizeof held - sizeof held.head,
                        sizeof held, PRIORITY_SAMPLE_DETAIL);
        chain = record ? dump_ref_of(record) : chain;
    }
    return chain;
}

dump_ref locks_store_held(struct lock_cache *cache)
{
    bool is_same = cache->held.count == local.held.count;
    for (uint32_t i = 0; is_same && i < local.held.count; i++)
        is_same = cache->held.locks[i] == local.held.locks[i];
    if (!is_same) {
        cache->held = local.held;
        cache->held_record = store_held();
    }
    return cache->held_record;
}

void locks_forget_all(void)
{
    object_count = 0;
    shared_memory_forget_all();
}
