#include "dump/totals.h"

#include "base/hash.h"
#include "base/os.h"

#include <string.h>

enum {
    INDEX_BITS = 19,
    INDEX_SLOTS = 1 << INDEX_BITS,
    MAX_INDEXED = INDEX_SLOTS / 4 * 3,
    /* A key tries one cache line of a small table, and one of a larger, before the whole index. So
     * a short program touches a few pages, and not one for each key. */
    LINE_SLOTS = 8,
    SMALL_SLOTS = 256,
    MEDIUM_SLOTS = 4096,
};

/* A slot has the top half of a key's hash, and then the reference; or 0. */
static struct index {
    uint64_t small[SMALL_SLOTS];
    uint64_t bytes, count;
    uint64_t medium[MEDIUM_SLOTS] __attribute__((aligned(64)));
    uint64_t slots[INDEX_SLOTS];
} * index_of_keys;

bool totals_start(void)
{
    if (index_of_keys)
        OS_CALL(SYS_munmap, index_of_keys, sizeof *index_of_keys);
    return (index_of_keys = os_map_private(sizeof *index_of_keys));
}

void *totals_allocate(size_t size, enum priority priority)
{
    if (priority == PRIORITY_FIND_ONLY)
        return NULL;
    if ((LOAD(index_of_keys->bytes) + size) * 100 > dump_size() / 2 * priority ||
        LOAD(index_of_keys->count) * 100 > (uint64_t)MAX_INDEXED * priority) {
        dump_set_flag(DUMP_TABLES_FULL);
        return NULL;
    }
    void *record = dump_allocate(size);
    if (record)
        ADD(index_of_keys->bytes, round_up(size, DUMP_WORD));
    return record;
}

static uint64_t *slot_for(uint64_t hash, size_t probe)
{
    size_t in_lines = hash * LINE_SLOTS + probe % LINE_SLOTS;
    if (probe < LINE_SLOTS)
        return &index_of_keys->small[in_lines % SMALL_SLOTS];
    if (probe < 2 * LINE_SLOTS)
        return &index_of_keys->medium[in_lines % MEDIUM_SLOTS];
    return &index_of_keys->slots[(hash + probe) % INDEX_SLOTS];
}

ALWAYS_INLINE void *find(enum dump_tag tag, const void *key, size_t key_size, size_t size,
                         enum priority priority)
{
    uint32_t head = dump_head(tag, size), *made = NULL;
    uint64_t hash = XXH3_64bits(key, key_size);
    for (size_t probe = 0;; probe++) {
        uint64_t *slot = slot_for(hash, probe), entry = LOAD(*slot);
        if (!entry) {
            if (!made) {
                if (!(made = totals_allocate(size, priority)))
                    return NULL;
                memcpy(made + 1, key, key_size);
                dump_publish(made, tag);
                ADD(index_of_keys->count, 1);
            }
            if (CAS(*slot, &entry, hash >> 32 << 32 | dump_ref_of(made)))
                return made;
        }
        /* If another thread won with the same key, `made` stays behind as an empty duplicate. */
        uint32_t *record = dump_at((dump_ref)entry);
        if ((entry ^ hash) >> 32 == 0 && LOAD(*record) == head &&
            memcmp(record + 1, key, key_size) == 0)
            return record;
    }
}

void *totals_find(enum dump_tag tag, const void *key, size_t key_size, size_t size,
                  enum priority priority)
{
    return find(tag, key, key_size, size, priority);
}

dump_ref totals_text(const char *text, enum priority priority)
{
    size_t size = strlen(text) + 1;
    return dump_ref_of(
        totals_find(DUMP_TEXT, text, size, sizeof(struct dump_text) + size, priority));
}

dump_ref totals_frame(dump_ref caller, uint64_t place, enum priority priority)
{
    struct dump_frame frame = {.caller = caller, .place = place};
    return dump_ref_of(find(DUMP_FRAME, (char *)&frame + sizeof frame.head,
                            sizeof frame - sizeof frame.head, sizeof frame, priority));
}
