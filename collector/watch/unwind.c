/* The kernel gives out only sp, pc and the system call's arguments. Other registers are learnt from
 * the frames that saved them. Where a frame needs one that is still unknown, nearly always the
 * frame pointer, the stack is searched for that frame's return address. */
#include "watch/unwind.h"

#include "symbols/instructions.h"
#include "symbols/unwind_table.h"

#include <dwarf.h>

/* DWARF's numbers. */
#ifdef __x86_64__
enum {
    FP = 6,
    SP = 7,
    REGISTERS = 17
};
static const unsigned argument_registers[CALL_ARGUMENTS] = {5, 4, 1, 10, 8, 9};
#else
enum {
    FP = 29,
    SP = 31,
    REGISTERS = 32
};
static const unsigned argument_registers[CALL_ARGUMENTS] = {0, 1, 2, 3, 4, 5};
#endif

enum {
    WORD = sizeof(uint64_t),
    MOST_SEARCHED_BYTES = 16 << 10,
    MOST_CANDIDATES = 8, /* in one walk */
};

struct registers {
    uint64_t pc, values[REGISTERS];
    uint64_t known; /* a bit for each */
    bool in_call;
};

struct walk {
    struct remote_stack *stack;
    struct snapshot *snapshot;
    unsigned candidates;
};

enum step {
    STEP_TAKEN,
    STEP_AT_ROOT,
    STEP_FAILED,
};

static void set(struct registers *registers, unsigned number, uint64_t value)
{
    registers->values[number] = value;
    registers->known |= UINT64_C(1) << number;
}

static bool get(const struct registers *registers, uint64_t number, uint64_t *value)
{
    if (number >= REGISTERS || !(registers->known >> number & 1))
        return false;
    *value = registers->values[number];
    return true;
}

static bool read_word(struct walk *walk, uint64_t address, uint64_t *word)
{
    return snapshot_read(walk->snapshot, address, word, WORD);
}

/* Unwind rules are a base, offsets and loads, so one accumulator does for DWARF's stack. */
static bool evaluate(struct walk *walk, const struct registers *callee, uint64_t cfa,
                     const Dwarf_Op *ops, size_t count, uint64_t *value)
{
    bool is_known = count > 0;
    for (const Dwarf_Op *op = ops; is_known && op < ops + count; op++) {
        if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31) {
            is_known = get(callee, op->atom - DW_OP_breg0, value);
            *value += op->number;
        } else if (op->atom == DW_OP_bregx || op->atom == DW_OP_regx) {
            is_known = get(callee, op->number, value);
            *value += op->atom == DW_OP_bregx ? op->number2 : 0;
        } else if (op->atom == DW_OP_call_frame_cfa) {
            *value = cfa;
        } else if (op->atom == DW_OP_plus_uconst) {
            *value += op->number;
        } else if (op->atom == DW_OP_deref) {
            is_known = read_word(walk, *value, value);
        } else {
            is_known = op->atom == DW_OP_stack_value;
        }
    }
    return is_known;
}

static enum step restore(struct walk *walk, Dwarf_Frame *rules, const struct registers *callee,
                         uint64_t cfa, unsigned number, uint64_t *value)
{
    Dwarf_Op room[3], *ops;
    size_t count;
    if (dwarf_frame_register(rules, (int)number, room, &ops, &count) != 0)
        return STEP_FAILED;
    if (count == 0) /* the rule is "undefined", or with no `ops` "unchanged" */
        return ops ? STEP_AT_ROOT : get(callee, number, value) ? STEP_TAKEN : STEP_FAILED;
    bool is_value = ops[count - 1].atom == DW_OP_stack_value || ops[count - 1].atom == DW_OP_regx;
    return evaluate(walk, callee, cfa, ops, count, value) &&
                   (is_value || read_word(walk, *value, value))
               ? STEP_TAKEN
               : STEP_FAILED;
}

static enum step step_by_rules(struct walk *walk, Dwarf_Frame *rules, struct registers *registers)
{
    bool is_signal;
    int link = dwarf_frame_info(rules, NULL, NULL, &is_signal);
    Dwarf_Op *ops;
    size_t count;
    uint64_t cfa = 0, value = 0;
    if (link < 0 || dwarf_frame_cfa(rules, &ops, &count) != 0 ||
        !evaluate(walk, registers, 0, ops, count, &cfa) ||
        (cfa < registers->values[SP] && !is_signal))
        return STEP_FAILED;
    struct registers caller = {.in_call = !is_signal};
    enum step step = restore(walk, rules, registers, cfa, (unsigned)link, &caller.pc);
    if (step != STEP_TAKEN)
        return step;
    for (unsigned number = 0; number < REGISTERS; number++)
        if (restore(walk, rules, registers, cfa, number, &value) == STEP_TAKEN)
            set(&caller, number, value);
    set(&caller, SP, cfa);
    *registers = caller;
    return caller.pc ? STEP_TAKEN : STEP_AT_ROOT;
}

/* Through a frame whose return address is at `slot`, with the caller's frame pointer before it. */
static enum step step_by_slot(struct walk *walk, uint64_t slot, struct registers *registers)
{
    struct registers caller = {.in_call = true};
    uint64_t fp;
    if (slot < registers->values[SP] || !read_word(walk, slot, &caller.pc) ||
        !read_word(walk, slot - WORD, &fp))
        return STEP_FAILED;
    set(&caller, FP, fp);
    set(&caller, SP, slot + WORD);
    *registers = caller;
    return STEP_TAKEN;
}

static bool find_code(const struct walk *walk, const struct registers *registers,
                      struct code_place *place)
{
    uint64_t pc = registers->pc & DUMP_PLACE_ADDRESS; /* without aarch64's signature */
    return address_space_find_code(walk->snapshot->space, pc - registers->in_call, place);
}

static bool walk_from(struct walk *walk, struct registers registers);

/* Old return addresses lie about in a frame's variables, so the search starts past those, and
 * believes only an address from which the walk reaches the root. */
/* NOLINTNEXTLINE(misc-no-recursion): to MOST_CANDIDATES only */
static bool search_from(struct walk *walk, const struct registers *callee, struct code_place place)
{
    uint64_t function, first = callee->values[SP];
    if (unwind_table_find(place.code->file, place.address, &function))
        first += instructions_reserved_stack(place.code->file, function);
    unsigned count = walk->stack->count;
    for (uint64_t slot = first;
         slot < first + MOST_SEARCHED_BYTES && walk->candidates < MOST_CANDIDATES; slot += WORD) {
        struct registers caller = *callee;
        if (step_by_slot(walk, slot, &caller) != STEP_TAKEN)
            break;
        if (!find_code(walk, &caller, &place) || !place.code ||
            !instructions_follow_call(place.code->file, place.address + 1))
            continue;
        if (slot == callee->values[SP]) /* so the frame saved nothing */
            caller.known &= ~(UINT64_C(1) << FP);
        walk->candidates++;
        if (walk_from(walk, caller))
            return true;
        walk->stack->count = count;
    }
    return false;
}

/* Returns false if it lost its way. */
/* NOLINTNEXTLINE(misc-no-recursion): as above */
static bool walk_from(struct walk *walk, struct registers registers)
{
    struct remote_stack *stack = walk->stack;
    while (stack->count < DUMP_MAX_FRAMES) {
        struct code_place place;
        if (!find_code(walk, &registers, &place))
            return false;
        stack->frames[stack->count++] = (struct remote_frame){place, registers.in_call};
        Dwarf_Frame *rules = place.code ? code_rules(place.code, place.address) : NULL;
        uint64_t fp = 0;
        bool has_fp = get(&registers, FP, &fp);
        enum step step = rules    ? step_by_rules(walk, rules, &registers)
                         : has_fp ? step_by_slot(walk, fp + WORD, &registers)
                                  : STEP_FAILED;
        if (step == STEP_FAILED)
            return !has_fp && place.code && search_from(walk, &registers, place);
        if (step == STEP_AT_ROOT)
            return stack->reached_root = true;
    }
    return true;
}

void unwind_blocked(struct remote_stack *stack, const struct blocked_call *call,
                    struct snapshot *snapshot)
{
    struct registers registers = {.pc = call->pc};
    set(&registers, SP, call->sp);
    /* vfork keeps its return address in one of these. */
    for (unsigned i = 0; call->number != NO_SYSTEM_CALL && i < CALL_ARGUMENTS; i++)
        set(&registers, argument_registers[i], call->arguments[i]);
    stack->count = 0;
    stack->reached_root = false;
    walk_from(&(struct walk){stack, snapshot, 0}, registers);
}
