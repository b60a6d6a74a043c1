#include "unwind/walk.h"

#include "base/os.h"
#include "unwind/modules.h"
#include "unwind/rule_cache.h"

#include <string.h>

enum {
    MAX_GUESSED_FRAME = 1 << 20,
    MAX_STEPS = 4096,
    /* What is kept of a stack that is too deep to keep whole. */
    INNER_FRAMES = 160,
    OUTER_FRAMES = 48,
};

struct walker {
    struct registers registers;
    struct stack_bounds bounds;
    uintptr_t checked_page;
    bool has_guessed; /* so a pointer into the stack's range may be rubbish, and unmapped */
};

static bool read_word(struct walker *walker, uintptr_t address, uintptr_t *word)
{
    uintptr_t sp = walker->registers.sp, page = address / OS_SMALLEST_PAGE;
    bool is_in_stack = !walker->has_guessed && stack_bounds_hold(walker->bounds, sp) &&
                       address >= sp && address < walker->bounds.high;
    if (address % sizeof *word != 0 || page == 0)
        return false;
    if (!is_in_stack && page != walker->checked_page) {
        if (!os_is_readable(address))
            return false;
        walker->checked_page = page;
    }
    *word = *(const uintptr_t *)address;
    return true;
}

ALWAYS_INLINE bool fetch(struct walker *walker, struct source source, uintptr_t caller_sp,
                         uintptr_t *value)
{
    const struct registers *registers = &walker->registers;
    const uintptr_t bases[] = {
        [BASE_SP] = registers->sp,    [BASE_FP] = registers->fp, [BASE_LINK] = registers->link,
        [BASE_CALLER_SP] = caller_sp, [BASE_NONE] = 0,
    };
    *value = bases[source.base] + (uintptr_t)(intptr_t)source.offset;
    return !source.is_stored || read_word(walker, *value, value);
}

static bool is_plausible_code(uintptr_t pc)
{
    return pc >= OS_SMALLEST_PAGE && pc <= DUMP_PLACE_ADDRESS;
}

static NOINLINE bool step(struct walker *walker, const struct rule *rule)
{
    struct registers *callee = &walker->registers, caller = {0};
    if (rule->kind == RULE_GUESSED) {
        walker->has_guessed = true;
        if (callee->fp - callee->sp > MAX_GUESSED_FRAME)
            return false;
    }
    if (rule->kind == RULE_UNKNOWN || !fetch(walker, rule->sp, 0, &caller.sp))
        return false;
    caller.sp += rule->sp_words * sizeof(uintptr_t);
    if (!fetch(walker, rule->pc, caller.sp, &caller.pc))
        return false;
    if (!fetch(walker, rule->fp, caller.sp, &caller.fp))
        caller.fp = 0;
    caller.pc &= arch.code_address_mask;
    bool goes_outwards = caller.sp >= callee->sp || rule->kind == RULE_SIGNAL;
    *callee = caller;
    return goes_outwards && is_plausible_code(caller.pc);
}

/* Nearly every frame has a fixed size, and lies in the thread's own stack. */
ALWAYS_INLINE bool step_fast(struct walker *walker, const struct rule *rule)
{
    struct registers *registers = &walker->registers;
    uintptr_t sp = registers->sp, caller_sp = sp + (uintptr_t)rule->sp.offset;
    if (!rule->is_simple || walker->has_guessed || sp < walker->bounds.low ||
        caller_sp >= walker->bounds.high || sp % sizeof sp != 0)
        return false;
    uintptr_t pc = *(const uintptr_t *)(sp + (uintptr_t)rule->pc.offset) & arch.code_address_mask;
    if (!is_plausible_code(pc))
        return false;
    const uintptr_t *fp =
        rule->fp.is_stored ? (const uintptr_t *)(sp + (uintptr_t)rule->fp.offset) : &registers->fp;
    *registers = (struct registers){pc, caller_sp, *fp, 0};
    return true;
}

static void drop_middle(struct walk *walk)
{
    walk->places[INNER_FRAMES] = DUMP_PLACE_UNKNOWN;
    memmove(&walk->places[INNER_FRAMES + 1], &walk->places[walk->count - OUTER_FRAMES],
            OUTER_FRAMES * sizeof *walk->places);
    walk->count = INNER_FRAMES + 1 + OUTER_FRAMES;
}

static void step_to_root(struct walk *walk, struct walker *walker, bool in_call)
{
    for (unsigned steps = 0; steps < MAX_STEPS; steps++) {
        if (walk->count == DUMP_MAX_FRAMES)
            drop_middle(walk);
        uintptr_t pc = walker->registers.pc - in_call;
        struct rule rule;
        if (!rule_cache_get(pc, &rule)) {
            walk->was_cut_short = true;
            return;
        }
        const struct module *module = &modules[rule.module];
        if (module->is_agent)
            walk->innermost_agent_sp = min(walk->innermost_agent_sp, walker->registers.sp);
        /* Wrong unwind data, such as that of glibc's mpn_addmul_1, can yield a saved pointer. */
        bool is_data = !rule.module && stack_bounds_hold(walker->bounds, pc);
        if (!is_data && (!module->is_agent || !in_call))
            walk->places[walk->count++] =
                dump_place(rule.module, pc - module->bias) | (in_call ? DUMP_PLACE_IN_CALL : 0);
        walk->reached_root = rule.kind == RULE_ROOT;
        if (walk->reached_root || !(step_fast(walker, &rule) || step(walker, &rule)))
            return;
        in_call = rule.kind != RULE_SIGNAL;
    }
}

static void walk_from(struct walk *walk, struct walker *walker, bool in_call)
{
    walk->count = 0;
    walk->reached_root = walk->was_cut_short = false;
    walk->innermost_agent_sp = UINTPTR_MAX;
    step_to_root(walk, walker, in_call);
    if (walk->count <= INNER_FRAMES || walk->places[INNER_FRAMES] != DUMP_PLACE_UNKNOWN)
        return;
    /* So that the path does not depend on the depth. */
    if (walk->reached_root)
        drop_middle(walk);
    else
        walk->count = INNER_FRAMES;
}

void walk_interrupted(struct walk *walk, const ucontext_t *context, struct stack_bounds bounds)
{
    struct walker walker = {.registers = arch_interrupted_registers(context), .bounds = bounds};
    walk_from(walk, &walker, false);
}

void walk_from_here(struct walk *walk, struct stack_bounds bounds)
{
    struct walker walker = {.bounds = bounds};
    arch_capture_registers(&walker.registers);
    walk_from(walk, &walker, true);
}
