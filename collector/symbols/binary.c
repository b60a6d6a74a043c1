#include "symbols/binary.h"

#include "base/name.h"
#include "symbols/debug_info.h"
#include "symbols/demangle.h"
#include "symbols/instructions.h"
#include "symbols/locate.h"
#include "symbols/plt.h"
#include "symbols/runtime.h"
#include "symbols/symbol_table.h"
#include "symbols/unwind_table.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_FOLDED_NAMES = 3
};

struct binary {
    const char *path;
    bool runtime;
    bool is_image;                        /* the agent's copy from memory, for want of a file */
    struct elf_file *module, *debug_file; /* either may be NULL */
    struct plt *plt;
    GHashTable *named; /* a function's start to its struct function_name */

    /* Read when first needed. */
    struct symbol_table *tables[SYMBOL_KIND_COUNT];
    struct debug_info *debug_info;
    bool looked_for_dwarf;
};

struct binary *binary_open(const char *directory, const struct module_identity *identity)
{
    struct elf_file *module = locate_module(directory, identity);
    struct elf_file *debug_file = NULL;
    if (!module || !elf_file_has_dwarf(module))
        debug_file = locate_debug_file(identity, module);
    if (!module && !debug_file)
        return NULL;
    struct binary *binary = g_new0(struct binary, 1);
    size_t sections = 0;
    binary->is_image = module && module->build_id && elf_getshdrnum(module->elf, &sections) == 0 &&
                       !sections && !g_file_test(identity->path, G_FILE_TEST_EXISTS);
    /* Such a file often has a new name in every run. */
    binary->path = binary->is_image ? name_printf("deleted-%.8s", module->build_id)
                                    : name_intern(identity->path);
    binary->runtime = runtime_has_module(identity->path);
    binary->module = module;
    binary->debug_file = debug_file;
    binary->plt = module ? plt_create(module) : NULL;
    binary->named = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return binary;
}

void binary_close(struct binary *binary)
{
    if (!binary)
        return;
    for (int kind = 0; kind < SYMBOL_KIND_COUNT; kind++)
        symbol_table_destroy(binary->tables[kind]);
    debug_info_destroy(binary->debug_info);
    g_hash_table_unref(binary->named);
    plt_destroy(binary->plt);
    elf_file_close(binary->debug_file);
    elf_file_close(binary->module);
    g_free(binary);
}

bool binary_has_more_than_exports(const struct binary *binary)
{
    return binary->module && (binary->debug_file || elf_file_lists_all_functions(binary->module));
}

static struct symbol_table *table_of(struct binary *binary, enum symbol_kind kind)
{
    if (!binary->tables[kind]) {
        binary->tables[kind] = symbol_table_create(kind);
        symbol_table_add_file(binary->tables[kind], binary->module);
        symbol_table_add_file(binary->tables[kind], binary->debug_file);
    }
    return binary->tables[kind];
}

/* Nobody is sent to a line of the runtime, and inflating libc's DWARF takes longer than a diff. */
static struct debug_info *debug_info_of(struct binary *binary)
{
    if (!binary->looked_for_dwarf && !binary->runtime) {
        const struct elf_file *file = binary->debug_file ? binary->debug_file : binary->module;
        if (elf_file_has_dwarf(file))
            binary->debug_info = debug_info_create(file);
        binary->looked_for_dwarf = true;
    }
    return binary->debug_info;
}

const char *binary_offset_name(const char *module_path, uint64_t address)
{
    if (strcmp(module_path, "[vdso]") == 0) /* its offsets change with every kernel */
        return name_intern(module_path);
    return name_printf("%s+0x%" PRIx64, module_short_name(module_path), address);
}

struct function {
    uint64_t start;
    const char *symbol; /* NULL in stripped code */
};

struct function_name {
    struct demangled plain;
    bool runtime;
};

static bool find_function(struct binary *binary, uint64_t address, struct function *function)
{
    struct symbol_table *table = table_of(binary, SYMBOL_FUNCTION);
    function->symbol = symbol_table_find(table, address, &function->start);
    if (function->symbol)
        return true;
    if (!binary->module || !unwind_table_find(binary->module, address, &function->start))
        return (function->symbol = symbol_table_find_label(table, address, &function->start));
    /* A symbol without a size names the function that starts with it. */
    uint64_t start;
    const char *symbol = symbol_table_find(table, function->start, &start)
                             ?: symbol_table_find_label(table, function->start, &start);
    if (symbol && start == function->start)
        function->symbol = symbol;
    return true;
}

/* As __libc_open and open64 are of open. */
static bool is_alias(const char *name, const char *best)
{
    return (name[0] == '_' && best[0] != '_') || name == name_printf("%s64", best);
}

/* A linker folds functions with the same code into one, and any of them may have been called. */
static void add_folded_names(struct binary *binary, uint64_t start, struct function_name *best)
{
    g_autoptr(GPtrArray) symbols = symbol_table_twins(table_of(binary, SYMBOL_FUNCTION), start);
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    bool runtime = true;
    for (unsigned i = 0; symbols->len > 1 && i < symbols->len; i++) {
        struct demangled twin = demangle(symbols->pdata[i]);
        if (is_alias(twin.name, best->plain.name))
            continue;
        g_hash_table_add(names, (void *)twin.name);
        runtime &= runtime_has_function(twin.name, twin.is_rust);
    }
    if (runtime || g_hash_table_size(names) < 2)
        return;
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(names), (GCompareFunc)strcmp);
    *best = (struct function_name){.plain.name = sorted->data};
    unsigned count = 1;
    for (const GList *next = sorted->next; next && count++ <= MOST_FOLDED_NAMES; next = next->next)
        best->plain.name =
            name_printf("%s" FUNCTION_OR "%s", best->plain.name,
                        count > MOST_FOLDED_NAMES ? "others" : (const char *)next->data);
}

static struct function_name name_function(struct binary *binary, const struct function *function)
{
    if (!function->symbol)
        return (struct function_name){.plain.name =
                                          binary_offset_name(binary->path, function->start)};
    struct function_name *known =
        g_hash_table_lookup(binary->named, GSIZE_TO_POINTER(function->start));
    if (!known) {
        known = g_new(struct function_name, 1);
        known->plain = demangle(function->symbol);
        known->runtime = runtime_has_function(known->plain.name, known->plain.is_rust);
        if (!binary->runtime)
            add_folded_names(binary, function->start, known);
        g_hash_table_insert(binary->named, GSIZE_TO_POINTER(function->start), known);
    }
    return *known;
}

static void add_stub(struct plt_stub stub, GArray *items)
{
    const char *name = stub.symbol ? name_printf("%s" PLT_SUFFIX, demangle(stub.symbol).name)
                                   : name_intern("[plt]");
    struct answer_item item = {.name = name, .runtime = true};
    g_array_append_val(items, item);
}

static bool find_stub(struct binary *binary, uint64_t address, GArray *items)
{
    struct plt_stub stub;
    if (!binary->plt || !plt_find(binary->plt, address, &stub))
        return false;
    add_stub(stub, items);
    return true;
}

static void find_code(struct binary *binary, uint64_t address, GArray *items)
{
    if (find_stub(binary, address, items))
        return;
    if (debug_info_of(binary))
        debug_info_find_code(binary->debug_info, address, items);
    if (!items->len)
        g_array_append_val(items, (struct answer_item){0});
    struct answer_item *outermost = &g_array_index(items, struct answer_item, 0);
    bool is_described = outermost->name != NULL;
    struct function function;
    if (!find_function(binary, address, &function))
        function = (struct function){.start = address};
    if (is_described && !function.symbol)
        return;
    /* The symbol wins over DWARF, so that builds with and without -g agree. */
    struct function_name named = name_function(binary, &function);
    if (named.plain.name != outermost->name) {
        outermost->name = named.plain.name;
        outermost->runtime |= named.runtime;
    }
    /* Optimised, such a wrapper is little but the lambda's body, which must not pass for runtime.
     */
    if (!is_described)
        answer_items_add_name(items, named.plain.lambda);
}

static void find_callee(struct binary *binary, uint64_t address, GArray *items)
{
    uint64_t target = binary->module ? instructions_call_target(binary->module, address) : 0;
    uint64_t slot = binary->module ? instructions_call_slot(binary->module, address) : 0;
    struct plt_stub stub =
        slot && !target ? plt_describe_slot(binary->plt, slot) : (struct plt_stub){0};
    /* A library calls its own public functions through the PLT. Those of the runtime are often
     * replaced, not least by the agent. */
    if (target && plt_find(binary->plt, target, &stub))
        target = binary->runtime ? 0 : stub.definition;
    if (stub.symbol && !stub.definition)
        add_stub(stub, items);
    struct function function;
    if (!target || !find_function(binary, target, &function) || function.start != target)
        return;
    find_code(binary, target, items);
    g_array_set_size(items, 1);
    g_array_index(items, struct answer_item, 0).line = 0; /* that of the jump is not known */
}

static const char *find_variable(struct binary *binary, uint64_t address)
{
    uint64_t start;
    const char *symbol = symbol_table_find(table_of(binary, SYMBOL_VARIABLE), address, &start);
    if (!symbol)
        return NULL;
    const char *name = demangle(symbol).name;
    return address == start ? name : name_printf("%s+0x%" PRIx64, name, address - start);
}

/* gcc built libc's start-up files, so its comment is there whatever built the program. */
static const char *compiler_from_comments(const struct elf_file *file)
{
    GElf_Shdr header;
    Elf_Data *data = elf_getdata(elf_file_section(file, ".comment", &header), NULL);
    const char *best = NULL;
    for (size_t at = 0, length; data && data->d_buf && at < data->d_size; at += length + 1) {
        length = strnlen((const char *)data->d_buf + at, data->d_size - at);
        const char *comment = name_intern_length((const char *)data->d_buf + at, length);
        bool is_compiler = g_str_has_prefix(comment, "GCC") || strstr(comment, " version ");
        if (is_compiler && (!best || g_str_has_prefix(best, "GCC")))
            best = comment;
    }
    return best;
}

static const struct elf_file *any_file(const struct binary *binary)
{
    return binary->module ? binary->module : binary->debug_file;
}

static const char *find_compiler(struct binary *binary)
{
    const char *compiler = NULL;
    if (debug_info_of(binary)) {
        uint64_t main_address = symbol_table_address(table_of(binary, SYMBOL_FUNCTION), "main");
        compiler = debug_info_compiler(binary->debug_info, main_address);
    }
    return compiler ? compiler : compiler_from_comments(any_file(binary));
}

static const char *find_language(const struct binary *binary)
{
    bool is_go = elf_file_has_section(any_file(binary), ".go.buildinfo") ||
                 elf_file_has_section(any_file(binary), ".note.go.buildid");
    return is_go ? name_intern("go") : NULL;
}

void binary_answer(struct binary *binary, enum question question, uint64_t address, GArray *items)
{
    switch (question) {
    case QUESTION_CODE:
        find_code(binary, address, items);
        break;
    case QUESTION_CALLEE:
        find_callee(binary, address, items);
        break;
    case QUESTION_VARIABLE:
        answer_items_add_name(items, find_variable(binary, address));
        break;
    case QUESTION_COMPILER:
        answer_items_add_name(items, find_compiler(binary));
        break;
    case QUESTION_LANGUAGE:
        answer_items_add_name(items, find_language(binary));
        break;
    case QUESTION_CAVEAT:
        if (binary->debug_info)
            answer_items_add_name(items, debug_info_caveat(binary->debug_info));
        else if (binary->is_image && !binary->debug_file)
            answer_items_add_name(items, name_intern("its file was deleted while in use. Only the "
                                                     "functions that it exports have names"));
        break;
    case QUESTION_COUNT:
        break;
    }
}
