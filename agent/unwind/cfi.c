#include "unwind/cfi.h"

#include "arch/arch.h"
#include "unwind/libunwind.h"
#include "unwind/scratch_stack.h"
#include "unwind/signing.h"

#include <string.h>

enum {
    MAX_STACK_READS = 16,
    MAX_READS = 1 << 20, /* unwind data is a program, and may loop for ever */
    FIRST_READ = BASE_NONE + 1,
    ORIGIN_SHIFT = 40,
    MAX_OFFSET = (1 << 27) - 1,
};

static const uintptr_t symbolic_zone = 1ULL << 62;

static struct unw_space *symbolic_space;
static bool has_old_table_layout;
static __thread bool starting;

/* An entry of .eh_frame_hdr's table: offsets from the start of that section. */
struct index_entry {
    int32_t function, fde;
};

struct evaluation {
    const struct module *module;
    const struct index_entry *entry;
    uintptr_t pc, stack_limit;
    struct readable_range range; /* of the latest read */
    bool has_fde;
    unsigned reads, stack_reads;
    uintptr_t stack_addresses[MAX_STACK_READS];
    struct signing_opcodes signing;
};

/* An origin is a rule_base for a register's value, or from FIRST_READ on a read of the stack. */
static uintptr_t value_from(unsigned origin)
{
    return symbolic_zone + ((uintptr_t)(origin + 1) << ORIGIN_SHIFT);
}

static uintptr_t origin_of(uintptr_t value)
{
    return ((value - symbolic_zone + (1ULL << (ORIGIN_SHIFT - 1))) >> ORIGIN_SHIFT) - 1;
}

/* libunwind reads byte by byte, and nearly always in the segment of the read before. */
static bool can_read(struct evaluation *evaluation, uintptr_t address)
{
    if (address - evaluation->range.start >= evaluation->range.size)
        evaluation->range = module_range_at(evaluation->module, address);
    return evaluation->range.size;
}

static int read_memory(UNUSED struct unw_space *space, uintptr_t address, uintptr_t *value,
                       int write, void *argument)
{
    struct evaluation *evaluation = argument;
    if (write || ++evaluation->reads > MAX_READS ||
        (uintptr_t)__builtin_frame_address(0) < evaluation->stack_limit)
        return -UNW_EINVAL;
    if (address >= symbolic_zone) {
        unsigned read = 0;
        while (read < evaluation->stack_reads && evaluation->stack_addresses[read] != address)
            read++;
        if (read == MAX_STACK_READS)
            return -UNW_EINVAL;
        evaluation->stack_addresses[read] = address;
        evaluation->stack_reads = max(evaluation->stack_reads, read + 1);
        *value = value_from(FIRST_READ + read);
        return 0;
    }
    if (!can_read(evaluation, address))
        return -UNW_EINVAL;
    memcpy(value, (const void *)address, sizeof *value);
    if (evaluation->signing.count)
        *value = signing_hide(&evaluation->signing, address, *value);
    return 0;
}

static int read_register(UNUSED struct unw_space *space, int number, uintptr_t *value, int write,
                         void *argument)
{
    const struct evaluation *evaluation = argument;
    *value = number == arch.sp_register     ? value_from(BASE_SP)
             : number == arch.fp_register   ? value_from(BASE_FP)
             : number == arch.link_register ? value_from(BASE_LINK)
             : number == arch.pc_register   ? evaluation->pc
                                            : value_from(BASE_NONE);
    return write ? -UNW_EREADONLYREG : 0;
}

static int find_fde(struct unw_space *space, uintptr_t pc, struct unw_procedure *procedure,
                    int need_unwind_info, void *argument)
{
    struct evaluation *evaluation = argument;
    struct unw_table table = {.start = pc, .end = pc + 1, .format = UNW_FORMAT_REMOTE_TABLE};
    *(has_old_table_layout ? &table.before_1_6 : &table.since_1_6.index) = (struct unw_index){
        .base = (uintptr_t)evaluation->module->unwind_index,
        .words = sizeof *evaluation->entry / sizeof(uintptr_t),
        .entries = (uintptr_t)evaluation->entry,
    };
    evaluation->has_fde = libunwind.search_unwind_table(space, pc, &table, procedure,
                                                        need_unwind_info, evaluation) == 0;
    /* Any other error keeps libunwind from guessing. */
    return evaluation->has_fde ? 0 : -UNW_EINVAL;
}

static void release_fde(UNUSED struct unw_space *space, UNUSED struct unw_procedure *procedure,
                        UNUSED void *argument)
{
}

static int find_no_generated_code(UNUSED struct unw_space *space, UNUSED uintptr_t *list,
                                  UNUSED void *argument)
{
    return -UNW_ENOINFO;
}

/* Searched here because libunwind would fetch the table byte by byte. */
static const struct index_entry *find_entry(struct evaluation *evaluation)
{
    /* Version 1; a 4-byte pointer, a 4-byte count, and pairs of 4-byte offsets. */
    static const unsigned char usual_layout[] = {1, 0x1b, 0x03, 0x3b};
    const struct {
        unsigned char layout[4];
        int32_t eh_frame;
        uint32_t count;
        struct index_entry entries[];
    } *index = (const void *)evaluation->module->unwind_index;
    if (!can_read(evaluation, (uintptr_t)index) || !can_read(evaluation, (uintptr_t)index + 4) ||
        memcmp(index->layout, usual_layout, sizeof usual_layout) != 0)
        return NULL;

    const struct index_entry *found = NULL;
    for (size_t low = 0, high = index->count; low < high;) {
        size_t middle = (low + high) / 2;
        const struct index_entry *entry = &index->entries[middle];
        if (!can_read(evaluation, (uintptr_t)entry))
            return NULL;
        if ((uintptr_t)index + entry->function <= evaluation->pc) {
            found = entry;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return found;
}

/* Puts a value in terms of the frame's registers and its caller's stack pointer. */
static struct source trace(const struct evaluation *evaluation, uintptr_t value,
                           uintptr_t caller_sp)
{
    uintptr_t origin = origin_of(value), read = origin - FIRST_READ;
    bool is_stored = read < evaluation->stack_reads && value == value_from(origin);
    if (is_stored) {
        value = evaluation->stack_addresses[read];
        origin = origin_of(value);
    }
    bool follows_caller_sp = origin >= FIRST_READ && origin == origin_of(caller_sp);
    int64_t offset = (int64_t)(value - (follows_caller_sp ? caller_sp : value_from(origin)));
    if ((origin > BASE_LINK && !follows_caller_sp) || offset > MAX_OFFSET || offset < -MAX_OFFSET)
        return (struct source){.base = BASE_NONE};
    return (struct source){(int32_t)offset, follows_caller_sp ? BASE_CALLER_SP : origin, is_stored};
}

/* How far a value is past a word that was read from the stack; 0 if it is not. */
static uint8_t words_past_stored(uintptr_t value)
{
    uintptr_t origin = origin_of(value), words = (value - value_from(origin)) / sizeof(uintptr_t);
    return origin >= FIRST_READ && words <= UINT8_MAX ? (uint8_t)words : 0;
}

static bool is_in_frame(struct source source, struct source caller_sp)
{
    return source.is_stored && source.base == BASE_SP && source.offset >= 0 &&
           source.offset % sizeof(uintptr_t) == 0 &&
           source.offset + (int)sizeof(uintptr_t) <= caller_sp.offset;
}

static bool is_simple(const struct rule *rule)
{
    bool keeps_fp = rule->fp.base == BASE_FP && !rule->fp.is_stored && rule->fp.offset == 0;
    return rule->sp.base == BASE_SP && !rule->sp.is_stored && is_in_frame(rule->pc, rule->sp) &&
           (keeps_fp || is_in_frame(rule->fp, rule->sp));
}

struct rule cfi_evaluate(const struct module *module, uintptr_t pc)
{
    struct evaluation evaluation = {
        .module = module, .pc = pc, .stack_limit = scratch_stack_limit()};
    evaluation.entry = find_entry(&evaluation);
    if (!symbolic_space || !evaluation.entry)
        return rule_guessed(module->id);
    uintptr_t index = (uintptr_t)module->unwind_index;
    if (arch.code_address_mask != UINTPTR_MAX)
        signing_find(&evaluation.signing, module, index + evaluation.entry->fde,
                     index + evaluation.entry->function);

    struct unw_cursor cursor;
    if (libunwind.init_remote(&cursor, symbolic_space, &evaluation) != 0)
        return rule_guessed(module->id);
    int stepped = libunwind.step(&cursor);
    if (!evaluation.has_fde || stepped < 0)
        return rule_guessed(module->id);

    struct rule rule = {.module = (uint16_t)module->id, .kind = RULE_ROOT};
    uintptr_t caller_sp = 0, caller_pc = 0, caller_fp = 0;
    libunwind.get_reg(&cursor, arch.return_register, &caller_pc);
    if (stepped == 0 || !caller_pc)
        return rule;
    libunwind.get_reg(&cursor, arch.sp_register, &caller_sp);
    libunwind.get_reg(&cursor, arch.fp_register, &caller_fp);
    rule.sp_words = words_past_stored(caller_sp);
    rule.sp = trace(&evaluation, caller_sp - rule.sp_words * sizeof(uintptr_t), 0);
    rule.pc = trace(&evaluation, caller_pc, caller_sp);
    rule.fp = trace(&evaluation, caller_fp, caller_sp);
    /* Only a signal frame keeps both of these in the frame itself. */
    bool is_signal_frame = rule.sp.is_stored && rule.pc.base == BASE_SP;
    bool is_known = rule.sp.base != BASE_NONE && rule.pc.base != BASE_NONE;
    rule.kind = !is_known ? RULE_UNKNOWN : is_signal_frame ? RULE_SIGNAL : RULE_EXACT;
    rule.is_simple = is_simple(&rule);
    return rule;
}

/* Whether libunwind gives the known rule for arch_call_on_stack, which keeps a frame pointer. */
static bool passes_self_test(uintptr_t pc)
{
    const struct module *module = modules_register(pc);
    if (!module)
        return false;
    struct rule rule = cfi_evaluate(module, pc), expected = rule_guessed(module->id);
    expected.kind = RULE_EXACT;
    return memcmp(&rule, &expected, sizeof rule) == 0;
}

/* libunwind has no call that gives its version, so each layout is tried. */
static void choose_layout_job(void *works)
{
    uintptr_t pc = (uintptr_t)__builtin_return_address(0) - 1;
    has_old_table_layout = !passes_self_test(pc);
    *(bool *)works = !has_old_table_layout || passes_self_test(pc);
}

bool cfi_start(void)
{
    struct unw_accessors accessors = {
        .find_proc_info = find_fde,
        .put_unwind_info = release_fde,
        .get_dyn_info_list_addr = find_no_generated_code,
        .access_mem = read_memory,
        .access_reg = read_register,
    };
    starting = true;
    if (libunwind_load() && (symbolic_space = libunwind.create_addr_space(&accessors, 0)))
        libunwind.set_caching_policy(symbolic_space, UNW_CACHE_NONE); /* also initialises it */
    bool works = false;
    if (symbolic_space)
        scratch_stack_call(choose_layout_job, &works);
    starting = false;
    if (!works)
        symbolic_space = NULL;
    return works;
}

bool cfi_is_starting(void)
{
    return starting;
}
