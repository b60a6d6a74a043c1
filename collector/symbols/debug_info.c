#include "symbols/debug_info.h"

#include "base/name.h"
#include "symbols/answers.h"
#include "symbols/die_names.h"
#include "symbols/locate.h"
#include "symbols/range_index.h"
#include "symbols/runtime.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>

enum {
    DEEPEST_NESTING = 256
};

/* A unit, a function or an inlined call: each is an index of the next, made when first needed. */
struct scope {
    Dwarf_Die die;
    struct range_index *children;
    bool searched_everywhere;   /* units only */
    struct answer_item self;    /* functions and calls: the name, and where it is defined */
    struct answer_item call_at; /* calls only: the file and line of the call */
};

struct debug_info {
    Dwarf *dwarf, *shared_dwarf;
    struct elf_file *shared_file;
    struct range_index *units;
    GPtrArray *scopes;
    GHashTable *functions; /* an inlined function's entry to its struct answer_item */
    const char *caveat;
};

static void scope_destroy(void *pointer)
{
    struct scope *scope = pointer;
    range_index_destroy(scope->children);
    g_free(scope);
}

static void add_scope(struct debug_info *info, struct range_index *index, Dwarf_Die *die)
{
    struct scope *scope = NULL;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
        if (start == 0) /* where linkers leave the code that they discard */
            continue;
        if (!scope) {
            scope = g_new0(struct scope, 1);
            scope->die = *die;
            g_ptr_array_add(info->scopes, scope);
        }
        range_index_add(index, start, end, scope);
    }
}

/* Left to itself, libdw would open whatever the link names, without checking its build id. */
static bool attach_shared_dwarf(struct debug_info *info, const struct elf_file *file)
{
    const char *name;
    const void *id;
    ssize_t id_size = dwelf_dwarf_gnu_debugaltlink(info->dwarf, &name, &id);
    if (id_size <= 0)
        return true;
    g_autofree char *build_id = elf_build_id_format(id, id_size);
    info->shared_file = locate_shared_debug_file(file, name, build_id);
    if (info->shared_file)
        info->shared_dwarf = dwarf_begin_elf(info->shared_file->elf, DWARF_C_READ, NULL);
    if (info->shared_dwarf)
        dwarf_setalt(info->dwarf, info->shared_dwarf);
    else
        info->caveat = name_printf("its shared debug file %s is missing", name);
    return info->shared_dwarf != NULL;
}

/* Forms that libdw would pass over or misread without an error. */
static const char *find_unreadable_form(const struct elf_file *file)
{
    const unsigned zstd = 2; /* ELFCOMPRESS_ZSTD, which older headers lack */
    GElf_Shdr header;
    GElf_Chdr compression;
    Elf_Scn *section = elf_file_section(file, ".debug_info", &header);
    if (section && gelf_getchdr(section, &compression) && compression.ch_type == zstd &&
        elf_compress(section, 0, 0) < 0)
        return "its debug information is compressed with zstd. Install elfutils 0.189 or later, or "
               "link with --compress-debug-sections=zlib";
    if (elf_file_has_section(file, ".debug_sup"))
        return "its debug information is shared in DWARF 5's way, which is not read. Run dwz "
               "without -5";
    return NULL;
}

struct debug_info *debug_info_create(const struct elf_file *file)
{
    struct debug_info *info = g_new0(struct debug_info, 1);
    info->units = range_index_create(NULL);
    info->scopes = g_ptr_array_new_with_free_func(scope_destroy);
    info->functions = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    if ((info->caveat = name_intern(find_unreadable_form(file))))
        return info;
    info->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    if (!info->dwarf) {
        info->caveat = name_printf("its debug information cannot be read (%s)", dwarf_errmsg(-1));
    } else if (attach_shared_dwarf(info, file)) {
        /* Units say what code they hold. The .debug_aranges index is optional: clang has none. */
        Dwarf_CU *unit = NULL;
        Dwarf_Die die;
        while (dwarf_get_units(info->dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0)
            add_scope(info, info->units, &die);
    }
    return info;
}

void debug_info_destroy(struct debug_info *info)
{
    if (!info)
        return;
    range_index_destroy(info->units);
    g_ptr_array_unref(info->scopes);
    g_hash_table_unref(info->functions);
    dwarf_end(info->dwarf);
    dwarf_end(info->shared_dwarf);
    elf_file_close(info->shared_file);
    g_free(info);
}

/* The entry that has a unit's functions: itself, or with split DWARF the one in its .dwo file. */
static Dwarf_Die unit_contents(struct debug_info *info, Dwarf_Die *unit)
{
    const char *name = die_string(unit, DW_AT_dwo_name);
    if (!name)
        name = die_string(unit, DW_AT_GNU_dwo_name);
    if (!name)
        return *unit;
    const char *path = die_absolute_path(unit, name);
    Dwarf_Die split;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        dwarf_cu_info(unit->cu, NULL, NULL, NULL, &split, NULL, NULL, NULL) == 0 && split.addr)
        return split;
    if (!info->caveat)
        info->caveat = name_printf("its split debug file %s is missing or of another build", path);
    return *unit;
}

enum search {
    SEARCH_NAMESPACES, /* for functions, where nearly all are */
    SEARCH_EVERYWHERE, /* for functions, also inside classes and other functions */
    SEARCH_BLOCKS,     /* for inlined calls */
};

static bool should_enter(enum search search, int tag)
{
    if (search == SEARCH_BLOCKS)
        return tag == DW_TAG_lexical_block || tag == DW_TAG_try_block || tag == DW_TAG_catch_block;
    return search == SEARCH_EVERYWHERE || tag == DW_TAG_namespace || tag == DW_TAG_module;
}

static void collect(struct debug_info *info, struct range_index *index, Dwarf_Die *parent,
                    enum search search, int depth)
{
    int wanted = search == SEARCH_BLOCKS ? DW_TAG_inlined_subroutine : DW_TAG_subprogram;
    Dwarf_Die die;
    for (int end = dwarf_child(parent, &die); !end; end = dwarf_siblingof(&die, &die)) {
        int tag = dwarf_tag(&die);
        if (tag == wanted)
            add_scope(info, index, &die);
        if (should_enter(search, tag) && depth < DEEPEST_NESTING)
            collect(info, index, &die, search, depth + 1);
    }
}

static void index_children(struct debug_info *info, struct scope *scope, enum search search)
{
    Dwarf_Die parent = search == SEARCH_BLOCKS ? scope->die : unit_contents(info, &scope->die);
    range_index_destroy(scope->children);
    scope->children = range_index_create(NULL);
    scope->searched_everywhere = search == SEARCH_EVERYWHERE;
    collect(info, scope->children, &parent, search, 0);
}

static struct scope *find_scope(struct range_index *index, uint64_t address)
{
    const struct range *range = range_index_find(index, address);
    return range ? range->value : NULL;
}

static struct scope *find_function(struct debug_info *info, struct scope *unit, uint64_t address)
{
    if (!unit->children)
        index_children(info, unit, SEARCH_NAMESPACES);
    if (!find_scope(unit->children, address) && !unit->searched_everywhere)
        index_children(info, unit, SEARCH_EVERYWHERE);
    return find_scope(unit->children, address);
}

/* A function is inlined in many places, which all refer to one entry: that is named once. */
static struct answer_item describe_function(struct debug_info *info, Dwarf_Die *die)
{
    Dwarf_Attribute link;
    Dwarf_Die origin, unit;
    if (!dwarf_formref_die(dwarf_attr(die, DW_AT_abstract_origin, &link), &origin))
        origin = *die;
    struct answer_item *item = g_hash_table_lookup(info->functions, origin.addr);
    if (item)
        return *item;
    int language = dwarf_srclang(dwarf_diecu(die, &unit, NULL, NULL));
    struct demangled function = die_function_name(&origin, language);
    item = g_new0(struct answer_item, 1);
    item->name = function.name ? function.name : name_intern("[unnamed]");
    item->file = die_file(&origin, DW_AT_decl_file);
    item->runtime = runtime_has_function(item->name, function.is_rust) ||
                    (item->file && runtime_has_source_file(item->file));
    g_hash_table_insert(info->functions, origin.addr, item);
    return *item;
}

static void open_scope(struct debug_info *info, struct scope *scope)
{
    if (scope->children)
        return;
    index_children(info, scope, SEARCH_BLOCKS);
    scope->self = describe_function(info, &scope->die);
    scope->call_at.file = die_file(&scope->die, DW_AT_call_file);
    scope->call_at.line = die_number(&scope->die, DW_AT_call_line);
}

static struct answer_item *last_item(GArray *items)
{
    return &g_array_index(items, struct answer_item, items->len - 1);
}

static void place_last_item(GArray *items, const char *file, unsigned line)
{
    if (!file)
        return;
    last_item(items)->file = file;
    last_item(items)->line = line;
}

void debug_info_find_code(struct debug_info *info, uint64_t address, GArray *items)
{
    struct scope *unit = find_scope(info->units, address);
    if (!unit)
        return;
    for (struct scope *scope = find_function(info, unit, address); scope;
         scope = find_scope(scope->children, address)) {
        open_scope(info, scope);
        /* gcc splits functions and inlines the parts back, which is no call of the program's. */
        if (items->len && last_item(items)->name == scope->self.name)
            continue;
        if (items->len)
            place_last_item(items, scope->call_at.file, scope->call_at.line);
        g_array_append_val(items, scope->self);
    }
    Dwarf_Line *row = dwarf_getsrc_die(&unit->die, address);
    int line;
    if (dwarf_lineno(row, &line) != 0 || line <= 0)
        return;
    if (!items->len)
        g_array_append_val(items, (struct answer_item){0});
    place_last_item(items, die_absolute_path(&unit->die, dwarf_linesrc(row, NULL, NULL)), line);
}

const char *debug_info_compiler(struct debug_info *info, uint64_t main_address)
{
    struct scope *unit = find_scope(info->units, main_address);
    if (!unit && info->scopes->len)
        unit = info->scopes->pdata[0];
    if (!unit)
        return NULL;
    Dwarf_Die contents = unit_contents(info, &unit->die);
    return name_intern(die_string(&contents, DW_AT_producer));
}

const char *debug_info_caveat(const struct debug_info *info)
{
    return info->caveat;
}
