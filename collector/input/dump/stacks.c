#include "input/dump/stacks.h"

#include "base/name.h"
#include "input/dump/provenance.h"

void dump_stacks_init(struct dump_stacks *stacks, const struct dump_file *file,
                      struct symbolizer *symbolizer)
{
    *stacks = (struct dump_stacks){.file = file,
                                   .symbolizer = symbolizer,
                                   .pid = (int)file->header.pid,
                                   .extents = g_array_new(false, false, sizeof(struct dump_module)),
                                   .modules = g_hash_table_new(NULL, NULL),
                                   .stacks = g_hash_table_new(NULL, NULL)};
    FOR_EACH_RECORD (struct dump_module, record, file, DUMP_MODULE) {
        struct module_identity identity;
        if (!record->id || !provenance_module(record, &identity))
            continue;
        struct module *module = symbolizer_module(symbolizer, &identity);
        g_hash_table_insert(stacks->modules, GUINT_TO_POINTER(record->id), module);
        g_array_append_vals(stacks->extents, record, 1);
        if (record->id == 1) {
            stacks->executable = module;
            stacks->executable_build_id = name_intern(identity.build_id);
        }
    }
}

void dump_stacks_deinit(struct dump_stacks *stacks)
{
    g_hash_table_unref(stacks->modules);
    g_array_unref(stacks->extents);
    g_hash_table_unref(stacks->stacks);
}

static struct module *module_at(const struct dump_stacks *stacks, uint64_t place)
{
    return g_hash_table_lookup(stacks->modules, GUINT_TO_POINTER(dump_place_module(place)));
}

static const struct dump_frame *frame_at(const struct dump_stacks *stacks, dump_ref ref)
{
    return DUMP_RECORD(stacks->file, ref, DUMP_FRAME, struct dump_frame);
}

static const struct stack *push_truncated(const struct stack *caller)
{
    return stack_push_name(caller, MARKER_TRUNCATED, true);
}

static const struct stack *push_place(struct dump_stacks *stacks, const struct stack *caller,
                                      uint64_t place)
{
    uint64_t address = place & DUMP_PLACE_ADDRESS;
    struct module *module = module_at(stacks, place);
    if (module)
        return module_push_frames(module, caller, address);
    if (place == DUMP_PLACE_UNKNOWN)
        return push_truncated(caller);
    if (dump_place_module(place))
        return stack_push_name(caller, "[unknown module]", false);
    return symbolizer_push_generated(stacks->symbolizer, stacks->pid, caller, address);
}

/* A function that ends by jumping to another leaves no frame, but its caller's call names it. */
static const struct stack *push_tail_caller(struct dump_stacks *stacks, const struct stack *stack,
                                            const struct dump_frame *caller, uint64_t callee_place)
{
    struct module *module = caller ? module_at(stacks, caller->place) : NULL;
    if (!module || !(caller->place & DUMP_PLACE_IN_CALL))
        return stack;
    bool is_same_module = dump_place_module(callee_place) == dump_place_module(caller->place);
    uint64_t address = caller->place & DUMP_PLACE_ADDRESS,
             callee = callee_place & DUMP_PLACE_ADDRESS;
    struct module *library = is_same_module ? NULL : module_at(stacks, callee_place);
    stack = module_push_tail_caller(module, stack, address, is_same_module ? callee : 0);
    return library ? module_push_import(module, stack, address, library, callee) : stack;
}

const struct stack *dump_stacks_of_sample(struct dump_stacks *stacks, dump_ref path)
{
    enum {
        DEEPEST = 16 * DUMP_MAX_FRAMES
    }; /* inlined frames included */
    const struct dump_frame *unnamed[DUMP_MAX_FRAMES + 1];
    unsigned count = 0;
    const struct stack *stack = NULL;
    for (dump_ref ref = path; ref || !count; ref = unnamed[count++]->caller) {
        if ((stack = g_hash_table_lookup(stacks->stacks, GUINT_TO_POINTER(ref))))
            break;
        if (count == G_N_ELEMENTS(unnamed) || !(unnamed[count] = frame_at(stacks, ref))) {
            stack = push_truncated(NULL);
            break;
        }
    }
    while (count-- > 0) {
        const struct dump_frame *frame = unnamed[count];
        if (stack && stack->depth > DEEPEST)
            stack = push_truncated(NULL);
        stack = push_tail_caller(stacks, stack, frame_at(stacks, frame->caller), frame->place);
        stack = push_place(stacks, stack, frame->place);
        g_hash_table_insert(stacks->stacks, GUINT_TO_POINTER(dump_file_ref_of(stacks->file, frame)),
                            (void *)stack);
    }
    return stack;
}

const struct stack *dump_stacks_of_call(struct dump_stacks *stacks, dump_ref path)
{
    return push_tail_caller(stacks, dump_stacks_of_sample(stacks, path), frame_at(stacks, path), 0);
}

const char *dump_stacks_variable(struct dump_stacks *stacks, uint64_t place)
{
    struct module *module = module_at(stacks, place);
    return module ? module_variable(module, place & DUMP_PLACE_ADDRESS) : NULL;
}
