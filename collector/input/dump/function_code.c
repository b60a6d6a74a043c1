#include "input/dump/function_code.h"

#include "base/each.h"
#include "base/map.h"
#include "input/dump/catalogue.h"
#include "input/dump/provenance.h"
#include "input/dump/stacks.h"
#include "model/warning.h"

#include <shiftprof_dilation.h>

enum {
    LONGEST_FUNCTION = 1 << 20
};

/* One byte of code. */
struct code {
    uint64_t module, address;
    uint64_t targets;
    bool is_scanned;
};

DEFINE_SET(code, struct code, address)

struct finder {
    const char *const *functions;
    unsigned count;
    GHashTable *known;
    GPtrArray *all;
};

static uint64_t targets_in(const struct finder *finder, const struct stack *stack)
{
    return stack_contains_which(stack, finder->functions, finder->count);
}

static struct code *code_at(struct finder *finder, uint64_t module, uint64_t address)
{
    struct code key = {.module = module, .address = address};
    return set_find_or_add(finder->known, finder->all, &key, sizeof key);
}

static const char *outermost_function(const struct stack *stack)
{
    while (stack->caller)
        stack = stack->caller;
    return stack->frame->function;
}

/* Names each byte of the function around an address, in one direction. */
static void scan(struct finder *finder, struct module *module, uint64_t hash, uint64_t from,
                 int step)
{
    const char *function = outermost_function(module_push_frames(module, NULL, from));
    for (uint64_t address = from, left = LONGEST_FUNCTION; left--; address += step) {
        const struct stack *frames = module_push_frames(module, NULL, address);
        if (outermost_function(frames) != function)
            return;
        struct code *code = code_at(finder, hash, address);
        code->targets |= targets_in(finder, frames);
        code->is_scanned = true;
    }
}

static void examine_frame(struct finder *finder, struct dump_stacks *stacks, GHashTable *hashes,
                          const struct dump_frame *frame)
{
    void *id = GUINT_TO_POINTER(dump_place_module(frame->place));
    struct module *module = g_hash_table_lookup(stacks->modules, id);
    if (!module)
        return;
    uint64_t hash = GPOINTER_TO_SIZE(g_hash_table_lookup(hashes, id)),
             address = frame->place & DUMP_PLACE_ADDRESS;
    if (targets_in(finder, module_push_frames(module, NULL, address)) &&
        !code_at(finder, hash, address)->is_scanned) {
        scan(finder, module, hash, address, +1);
        scan(finder, module, hash, address, -1);
    }
    /* A function that ends by a jump leaves no frame, so the call to it stands for it. */
    uint64_t called = frame->place & DUMP_PLACE_IN_CALL
                          ? targets_in(finder, module_push_tail_caller(module, NULL, address, 0))
                          : 0;
    if (called)
        code_at(finder, hash, address)->targets |= called;
}

static void examine_dump(struct finder *finder, const struct dump_file *file,
                         struct symbolizer *symbolizer)
{
    struct dump_stacks stacks;
    dump_stacks_init(&stacks, file, symbolizer);
    g_autoptr(GHashTable) hashes = g_hash_table_new(NULL, NULL);
    FOR_EACH_RECORD (struct dump_module, record, file, DUMP_MODULE) {
        struct module_identity identity;
        if (provenance_module(record, &identity) && identity.key)
            g_hash_table_insert(hashes, GUINT_TO_POINTER(record->id),
                                GSIZE_TO_POINTER(XXH3_64bits(identity.key, strlen(identity.key))));
    }
    FOR_EACH_RECORD (struct dump_frame, frame, file, DUMP_FRAME)
        examine_frame(finder, &stacks, hashes, frame);
    dump_stacks_deinit(&stacks);
}

static int compare_code(const void *left, const void *right)
{
    const struct code *a = ELEMENT(struct code, left), *b = ELEMENT(struct code, right);
    return COMPARE(a->module, b->module) ?: COMPARE(a->address, b->address);
}

static GArray *join_into_ranges(GPtrArray *all)
{
    GArray *ranges = g_array_new(false, false, sizeof(struct dilation_range));
    g_ptr_array_sort(all, compare_code);
    FOR_EACH (struct code, code, all) {
        struct dilation_range *last =
            ranges->len ? &g_array_index(ranges, struct dilation_range, ranges->len - 1) : NULL;
        struct dilation_range range = {code->module, code->address, code->address + 1,
                                       code->targets};
        if (last && last->module == range.module && last->end == range.start &&
            last->targets == range.targets)
            last->end++;
        else if (range.targets)
            g_array_append_val(ranges, range);
    }
    return ranges;
}

GArray *function_code_find(const char *directory, const char *const *functions, unsigned count)
{
    g_autoptr(GPtrArray) warnings = warnings_create(); /* the profile has them already */
    g_autoptr(GPtrArray) paths = catalogue_dump_paths(directory, ALL_RUNS);
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) known = code_set_create();
    struct finder finder = {functions, count, known, all};
    struct symbolizer *symbolizer = symbolizer_create(directory, warnings);
    FOR_EACH (char, path, paths) {
        g_autoptr(DumpFile) file = dump_file_load(path, NULL);
        if (file)
            examine_dump(&finder, file, symbolizer);
    }
    symbolizer_destroy(symbolizer);
    return join_into_ranges(all);
}
