#include "unwind/rule_cache.h"

#include "base/os.h"
#include "unwind/cfi.h"
#include "unwind/scratch_stack.h"

#include <string.h>

/* The table moves to a larger one as it fills, so that a short program touches few pages. */
enum {
    FIRST_BITS = 9,
    GROWTH_BITS = 2,
    LAST_BITS = 15,
    PROBES = 8,
    ALL_ENTRIES = 2 << LAST_BITS, /* room for the tables of all sizes, one after another */
};

/* `pc` is 0 while the entry changes. */
struct entry {
    uintptr_t pc;
    uint64_t rule[2];
};

_Static_assert(sizeof(struct rule) == 2 * sizeof(uint64_t), "a rule is read as two words");

static struct {
    struct entry *entries;
    unsigned bits, count;
} cache = {.bits = FIRST_BITS};

bool rule_cache_start(void)
{
    return (cache.entries = os_map_private((ALL_ENTRIES + PROBES) * sizeof(struct entry)));
}

static struct entry *table_of(unsigned bits)
{
    return &cache.entries[(1U << bits) - (1U << FIRST_BITS)];
}

static struct entry *first_probe(uintptr_t pc, unsigned bits)
{
    return &table_of(bits)[hash_index(pc, bits)];
}

static void insert(uintptr_t pc, const uint64_t rule[2], unsigned bits)
{
    struct entry *first = first_probe(pc, bits), *entry = first;
    while (entry < first + PROBES && entry->pc && entry->pc != pc)
        entry++;
    if (entry == first + PROBES)
        entry = &first[cache.count % PROBES];
    STORE(entry->pc, 0);
    STORE(entry->rule[0], rule[0]);
    STORE(entry->rule[1], rule[1]);
    STORE(entry->pc, pc);
}

static void grow(void)
{
    const struct entry *table = table_of(cache.bits);
    for (const struct entry *entry = table; entry < table + (1U << cache.bits) + PROBES; entry++)
        if (entry->pc)
            insert(entry->pc, entry->rule, cache.bits + GROWTH_BITS);
    STORE(cache.bits, cache.bits + GROWTH_BITS);
}

struct lookup {
    uintptr_t pc;
    struct rule *rule;
};

static void evaluate_job(void *argument)
{
    const struct lookup *lookup = argument;
    const struct module *module = modules_register(lookup->pc);
    if (!module)
        return;
    *lookup->rule = cfi_evaluate(module, lookup->pc);
    if (++cache.count > (1U << cache.bits) / 8 * 5 && cache.bits < LAST_BITS)
        grow();
    uint64_t words[2];
    memcpy(words, lookup->rule, sizeof words);
    insert(lookup->pc, words, cache.bits);
}

static NOINLINE bool evaluate(uintptr_t pc, struct rule *rule)
{
    /* Generated code is not cached: a library may take its place. */
    *rule = rule_guessed(0);
    struct loaded_object object;
    return !loader_find(pc, &object) ||
           scratch_stack_call(evaluate_job, &(struct lookup){pc, rule});
}

bool rule_cache_get(uintptr_t pc, struct rule *rule)
{
    const struct entry *first = first_probe(pc, LOAD(cache.bits));
    for (const struct entry *entry = first; entry < first + PROBES; entry++) {
        if (LOAD(entry->pc) != pc)
            continue;
        uint64_t words[] = {LOAD(entry->rule[0]), LOAD(entry->rule[1])};
        memcpy(rule, words, sizeof *rule);
        if (LOAD(entry->pc) == pc && LOAD(modules[rule->module].loaded))
            return true;
    }
    return evaluate(pc, rule);
}
