#include "unwind/rule_cache.h"

#include "base/os.h"
#include "unwind/cfi.h"
#include "unwind/scratch_stack.h"

#include <string.h>

enum {
    /* The first rules go in a small table, so that a short program touches few pages. */
    FRONT_BITS = 8,
    MAIN_BITS = 14,
    WAYS = 2,
};

/* `pc` is 0 while the entry changes. */
struct entry {
    uintptr_t pc;
    uint64_t rule[2];
};

struct set {
    struct entry ways[WAYS];
} __attribute__((aligned(64)));

_Static_assert(sizeof(struct rule) == 2 * sizeof(uint64_t), "a rule is read as two words");

static struct {
    struct set front[1 << FRONT_BITS], main[1 << MAIN_BITS];
} * table;

bool rule_cache_start(void)
{
    return (table = os_map_private(sizeof *table));
}

static bool is_current(const struct rule *rule)
{
    return LOAD(modules[rule->module].loaded);
}

ALWAYS_INLINE bool look_in(const struct set *set, uintptr_t pc, struct rule *rule)
{
    for (const struct entry *entry = set->ways; entry < set->ways + WAYS; entry++) {
        if (LOAD(entry->pc) != pc)
            continue;
        uint64_t words[] = {LOAD(entry->rule[0]), LOAD(entry->rule[1])};
        memcpy(rule, words, sizeof *rule);
        if (LOAD(entry->pc) == pc && is_current(rule))
            return true;
    }
    return false;
}

static struct entry *free_entry(struct set *set, uintptr_t pc)
{
    for (struct entry *entry = set->ways; entry < set->ways + WAYS; entry++)
        if (!entry->pc || entry->pc == pc)
            return entry;
    return NULL;
}

static void insert(uintptr_t pc, const struct rule *rule)
{
    static unsigned evictions;
    struct set *set = &table->main[hash_index(pc, MAIN_BITS)];
    struct entry *entry = free_entry(&table->front[hash_index(pc, FRONT_BITS)], pc);
    if (!entry && !(entry = free_entry(set, pc)))
        entry = &set->ways[evictions++ % WAYS];
    uint64_t words[2];
    memcpy(words, rule, sizeof words);
    STORE(entry->pc, 0);
    STORE(entry->rule[0], words[0]);
    STORE(entry->rule[1], words[1]);
    STORE(entry->pc, pc);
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
    insert(lookup->pc, lookup->rule);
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
    return look_in(&table->front[hash_index(pc, FRONT_BITS)], pc, rule) ||
           look_in(&table->main[hash_index(pc, MAIN_BITS)], pc, rule) || evaluate(pc, rule);
}
