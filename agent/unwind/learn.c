#include "unwind/learn.h"

#include "arch/arch.h"
#include "unwind/libunwind.h"
#include "unwind/workshop.h"

#include <string.h>

enum {
    MOST_STACK_READS = 16,
    MOST_READS = 1 << 20, /* unwind data is a program, and may loop for ever */
    FIRST_READ = BASE_NONE + 1,
    ORIGIN_SHIFT = 40,
    LARGEST_OFFSET = (1 << 27) - 1,
};

static const uintptr_t made_up_zone = 1ULL << 62;

static struct unw_space *made_up_process;
static __thread bool starting;

/* An entry of .eh_frame_hdr's table: offsets from the start of that section. */
struct index_entry {
    int32_t function, description;
};

struct lesson {
    const struct module *module;
    const struct index_entry *entry;
    uintptr_t pc;
    bool described;
    unsigned reads, stack_reads;
    uintptr_t stack_addresses[MOST_STACK_READS];
};

/* An origin is a rule_base for a register's value, or from FIRST_READ on a read of the stack. */
static uintptr_t value_from(unsigned origin)
{
    return made_up_zone + ((uintptr_t)(origin + 1) << ORIGIN_SHIFT);
}

static uintptr_t origin_of(uintptr_t value)
{
    return ((value - made_up_zone + (1ULL << (ORIGIN_SHIFT - 1))) >> ORIGIN_SHIFT) - 1;
}

static int read_memory(UNUSED struct unw_space *space, uintptr_t address, uintptr_t *value,
                       int write, void *argument)
{
    struct lesson *lesson = argument;
    if (write || ++lesson->reads > MOST_READS || workshop_is_nearly_full())
        return -UNW_EINVAL;
    if (address >= made_up_zone) {
        unsigned read = 0;
        while (read < lesson->stack_reads && lesson->stack_addresses[read] != address)
            read++;
        if (read == MOST_STACK_READS)
            return -UNW_EINVAL;
        lesson->stack_addresses[read] = address;
        lesson->stack_reads = larger(lesson->stack_reads, read + 1);
        *value = value_from(FIRST_READ + read);
        return 0;
    }
    if (!module_holds(lesson->module, address))
        return -UNW_EINVAL;
    memcpy(value, (const void *)address, sizeof *value);
    return 0;
}

static int read_register(UNUSED struct unw_space *space, int number, uintptr_t *value, int write,
                         void *argument)
{
    const struct lesson *lesson = argument;
    *value = number == arch.sp_register     ? value_from(BASE_SP)
             : number == arch.fp_register   ? value_from(BASE_FP)
             : number == arch.link_register ? value_from(BASE_LINK)
             : number == arch.pc_register   ? lesson->pc
                                            : value_from(BASE_NONE);
    return write ? -UNW_EREADONLYREG : 0;
}

static int find_description(struct unw_space *space, uintptr_t pc,
                            struct unw_procedure *description, int need_unwind_info, void *argument)
{
    struct lesson *lesson = argument;
    struct unw_table table = {
        .start = pc,
        .end = pc + 1,
        .format = UNW_FORMAT_REMOTE_TABLE,
        .since_1_6.index = {.base = (uintptr_t)lesson->module->unwind_index,
                            .words = sizeof *lesson->entry / sizeof(uintptr_t),
                            .entries = (uintptr_t)lesson->entry},
    };
    lesson->described = libunwind.search_unwind_table(space, pc, &table, description,
                                                      need_unwind_info, lesson) == 0;
    /* Any other error keeps libunwind from guessing. */
    return lesson->described ? 0 : -UNW_EINVAL;
}

static void release_description(UNUSED struct unw_space *space,
                                UNUSED struct unw_procedure *description, UNUSED void *argument)
{
}

static int find_no_generated_code(UNUSED struct unw_space *space, UNUSED uintptr_t *list,
                                  UNUSED void *argument)
{
    return -UNW_ENOINFO;
}

/* Searched here because libunwind would fetch the table byte by byte. */
static const struct index_entry *find_entry(const struct module *module, uintptr_t pc)
{
    /* Version 1; a 4-byte pointer, a 4-byte count, and pairs of 4-byte offsets. */
    static const unsigned char usual_layout[] = {1, 0x1b, 0x03, 0x3b};
    const struct {
        unsigned char layout[4];
        int32_t descriptions;
        uint32_t count;
        struct index_entry entries[];
    } *index = (const void *)module->unwind_index;
    if (!module_holds(module, (uintptr_t)index) || !module_holds(module, (uintptr_t)index + 4) ||
        memcmp(index->layout, usual_layout, sizeof usual_layout) != 0)
        return NULL;

    const struct index_entry *found = NULL;
    for (size_t low = 0, high = index->count; low < high;) {
        size_t middle = (low + high) / 2;
        const struct index_entry *entry = &index->entries[middle];
        if (!module_holds(module, (uintptr_t)entry))
            return NULL;
        if ((uintptr_t)index + entry->function <= pc) {
            found = entry;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return found;
}

/* Puts a value in terms of the frame's registers and its caller's stack pointer. */
static struct source trace(const struct lesson *lesson, uintptr_t value, uintptr_t caller_sp)
{
    uintptr_t origin = origin_of(value), read = origin - FIRST_READ;
    bool is_stored = read < lesson->stack_reads && value == value_from(origin);
    if (is_stored) {
        value = lesson->stack_addresses[read];
        origin = origin_of(value);
    }
    bool follows_caller_sp = origin >= FIRST_READ && origin == origin_of(caller_sp);
    int64_t offset = (int64_t)(value - (follows_caller_sp ? caller_sp : value_from(origin)));
    if ((origin > BASE_LINK && !follows_caller_sp) || offset > LARGEST_OFFSET ||
        offset < -LARGEST_OFFSET)
        return (struct source){.base = BASE_NONE};
    return (struct source){(int32_t)offset, follows_caller_sp ? BASE_CALLER_SP : origin, is_stored};
}

struct rule learn_rule(const struct module *module, uintptr_t pc)
{
    struct lesson lesson = {.module = module, .entry = find_entry(module, pc), .pc = pc};
    struct unw_cursor cursor;
    if (!made_up_process || !lesson.entry ||
        libunwind.init_remote(&cursor, made_up_process, &lesson) != 0)
        return rule_guessed(module->id);
    int stepped = libunwind.step(&cursor);
    if (!lesson.described || stepped < 0)
        return rule_guessed(module->id);

    struct rule rule = {.module = (uint16_t)module->id, .kind = RULE_ROOT};
    uintptr_t caller_sp = 0, caller_pc = 0, caller_fp = 0;
    libunwind.get_reg(&cursor, arch.return_register, &caller_pc);
    if (stepped == 0 || !caller_pc)
        return rule;
    libunwind.get_reg(&cursor, arch.sp_register, &caller_sp);
    libunwind.get_reg(&cursor, arch.fp_register, &caller_fp);
    rule.sp = trace(&lesson, caller_sp, 0);
    rule.pc = trace(&lesson, caller_pc, caller_sp);
    rule.fp = trace(&lesson, caller_fp, caller_sp);
    /* Only a signal frame keeps both of these in the frame itself. */
    bool is_signal_frame = rule.sp.is_stored && rule.pc.base == BASE_SP;
    bool is_known = rule.sp.base != BASE_NONE && rule.pc.base != BASE_NONE;
    rule.kind = !is_known ? RULE_UNKNOWN : is_signal_frame ? RULE_SIGNAL : RULE_EXACT;
    return rule;
}

bool learn_start(void)
{
    struct unw_accessors accessors = {
        .find_proc_info = find_description,
        .put_unwind_info = release_description,
        .get_dyn_info_list_addr = find_no_generated_code,
        .access_mem = read_memory,
        .access_reg = read_register,
    };
    starting = true;
    if (libunwind_load() && (made_up_process = libunwind.create_addr_space(&accessors, 0)))
        libunwind.set_caching_policy(made_up_process, UNW_CACHE_NONE); /* also initialises it */
    starting = false;
    return made_up_process;
}

bool learn_is_starting(void)
{
    return starting;
}
