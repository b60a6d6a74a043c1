#include "unwind/modules.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/os.h"
#include "base/text.h"
#include "dump/totals.h"
#include "run/binaries.h"
#include "unwind/scratch_stack.h"

#include <limits.h>
#include <string.h>

enum {
    MAX_BUILD_ID = 64,
    MAX_TEXT = PATH_MAX + 4 * MAX_BUILD_ID + 64,
};

LARGE struct module modules[MODULES_MAX];
static unsigned module_count = 1;
static bool program_has_begun;

static LARGE char texts[512 << 10];
static size_t texts_used;

struct readable_range module_range_at(const struct module *module, uintptr_t address)
{
    for (unsigned i = 0; i < module->segments.count; i++) {
        const ElfW(Phdr) *segment = &module->segments.headers[i];
        uintptr_t start = module->bias + segment->p_vaddr,
                  first = round_down(start, OS_SMALLEST_PAGE);
        uintptr_t last = round_up(start + segment->p_memsz, OS_SMALLEST_PAGE) - sizeof(uint64_t);
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_R && address >= first &&
            address <= last)
            return (struct readable_range){first, last - first + 1};
    }
    return (struct readable_range){0};
}

static void add_build_id(struct text *text, const struct module *module, const ElfW(Phdr) * notes)
{
    uintptr_t at = module->bias + notes->p_vaddr, end = at + notes->p_memsz;
    size_t alignment = notes->p_align == 8 ? 8 : 4;
    if (end < at + sizeof(ElfW(Nhdr)) || !module_holds(module, at) ||
        !module_holds(module, end - sizeof(uint64_t)))
        return;
    while (at + sizeof(ElfW(Nhdr)) <= end) {
        const ElfW(Nhdr) *note = (const void *)at;
        uintptr_t contents = round_up(at + sizeof *note + note->n_namesz, alignment);
        at = round_up(contents + note->n_descsz, alignment);
        if (contents + note->n_descsz <= end && note->n_type == NT_GNU_BUILD_ID &&
            note->n_namesz == sizeof "GNU" && memcmp(note + 1, "GNU", sizeof "GNU") == 0) {
            for (size_t i = 0; i < note->n_descsz; i++)
                text_add_digits(text, ((const unsigned char *)contents)[i], 16, 2);
            return;
        }
    }
}

static struct module describe(const struct loaded_object *object, struct text *build_id)
{
    const struct link_map *link = object->link;
    struct module module = {
        .start = object->start,
        .end = object->end,
        .bias = object->bias,
        .unwind_index = object->unwind_index,
        .segments = loader_segments(object),
    };
    module.is_agent = module_holds(&module, (uintptr_t)&module_count);
    for (unsigned i = 0; i < module.segments.count && !build_id->length; i++)
        if (module.segments.headers[i].p_type == PT_NOTE)
            add_build_id(build_id, &module, &module.segments.headers[i]);
    module.identity = XXH3_64bits(link->l_name, strlen(link->l_name)) +
                      XXH3_64bits(build_id->start, build_id->length);
    return module;
}

static void write_record(const struct module *module)
{
    struct dump_module *record =
        totals_allocate(sizeof *record + module->text_size, PRIORITY_ESSENTIAL);
    if (!record)
        return;
    record->id = module->id;
    record->bias = module->bias;
    record->start = module->start;
    record->end = module->end;
    record->met_ns = clock_now();
    memcpy(record->text, module->text, module->text_size);
    dump_publish(record, DUMP_MODULE);
}

static void write_text(struct module *module, const char *loader_name, const char *build_id)
{
    char path_buffer[PATH_MAX], key_buffer[2 * MAX_BUILD_ID + 1];
    struct text path = TEXT_IN(path_buffer), key = TEXT_IN(key_buffer);
    binaries_find_path(&path, loader_name, module->start);
    binaries_add_key(&key, path.start, build_id);
    struct loaded_segments loaded = {module->segments.headers, module->segments.count,
                                     module->bias};
    if (!module->is_agent)
        binaries_keep(path.start, key.start, &loaded, program_has_begun);

    struct text text = text_in(texts + texts_used, MAX_TEXT);
    text_add_bytes(&text, path.start, path.length + 1);
    text_add_bytes(&text, build_id, strlen(build_id) + 1);
    text_add_bytes(&text, key.start, key.length + 1);
    module->text = text.start;
    module->text_size = text.length;
    texts_used += text.length;
}

static const struct module *find_loaded(uintptr_t address)
{
    for (unsigned id = LOAD(module_count) - 1; id > 0; id--)
        if (address >= modules[id].start && address < modules[id].end && LOAD(modules[id].loaded))
            return &modules[id];
    return NULL;
}

static bool is_still_there(const struct module *module)
{
    struct loaded_object object;
    return loader_find(module->start, &object) && object.unwind_index == module->unwind_index;
}

const struct module *modules_register(uintptr_t address)
{
    struct loaded_object object;
    if (!loader_find(address, &object))
        return NULL;
    const struct module *loaded = find_loaded(address);
    if (loaded && loaded->is_initial && loaded->start == object.start)
        return loaded;

    char build_id_buffer[2 * MAX_BUILD_ID + 1];
    struct text build_id = TEXT_IN(build_id_buffer);
    struct module found = describe(&object, &build_id);

    /* libc unloads its own plug-ins without dlclose, so look at the module, not at `loaded`. */
    struct module *same = NULL;
    for (struct module *known = &modules[1]; known < &modules[module_count]; known++) {
        if (known->start == found.start && known->end == found.end &&
            known->unwind_index == found.unwind_index && known->identity == found.identity)
            same = known;
        else if (known->start == found.start ||
                 (known->start < found.end && found.start < known->end && !is_still_there(known)))
            STORE(known->loaded, false);
    }
    if (same) {
        same->is_initial &= same->loaded;
        STORE(same->loaded, true);
        return same;
    }
    if (module_count == MODULES_MAX || texts_used + MAX_TEXT > sizeof texts)
        return NULL;
    found.id = module_count;
    found.loaded = true;
    found.is_initial = !program_has_begun;
    write_text(&found, object.link->l_name, build_id.start);
    write_record(&found);
    modules[found.id] = found;
    STORE(module_count, found.id + 1);
    return &modules[found.id];
}

static void register_job(void *address)
{
    modules_register((uintptr_t)address);
}

uint64_t modules_place_of(uintptr_t address)
{
    struct loaded_object object;
    const struct module *module = find_loaded(address);
    if (!module && loader_find(address, &object) &&
        scratch_stack_call(register_job, (void *)address))
        module = find_loaded(address);
    return module ? dump_place(module->id, address - module->bias) : dump_place(0, address);
}

void modules_recheck(void)
{
    for (unsigned id = LOAD(module_count) - 1; id > 0; id--)
        if (LOAD(modules[id].loaded) && !is_still_there(&modules[id]))
            STORE(modules[id].loaded, false);
}

static void register_all_job(UNUSED void *unused)
{
    for (const struct link_map *link = _r_debug.r_map; link; link = link->l_next)
        modules_register((uintptr_t)link->l_ld);
}

void modules_start(void)
{
    scratch_stack_call(register_all_job, NULL);
    program_has_begun = true;
}

void modules_write_all(void)
{
    for (unsigned id = 1; id < module_count; id++)
        write_record(&modules[id]);
}
