#include "symbols/symbol_table.h"

#include "base/each.h"
#include "base/file.h"
#include "base/name.h"
#include "symbols/range_index.h"

#include <elfutils/libdwfl.h>
#include <string.h>
#include <unistd.h>

struct symbol {
    const char *name;
    uint64_t start;
    bool local, has_size;
};

struct symbol_table {
    enum symbol_kind kind;
    struct range_index *index;
    struct range_index *onwards; /* every function and label, as far as the end of its section */
    GPtrArray *symbols;
};

/* Lower is better: malloc before __libc_malloc, free before cfree, open before open64. */
static int compare_aliases(const struct symbol *a, const struct symbol *b)
{
    if (a->local != b->local)
        return a->local - b->local;
    size_t a_marks = strspn(a->name, "_"), b_marks = strspn(b->name, "_");
    if (a_marks != b_marks)
        return a_marks < b_marks ? -1 : 1;
    size_t a_length = strcspn(a->name, "@"), b_length = strcspn(b->name, "@");
    if (a_length != b_length)
        return a_length < b_length ? -1 : 1;
    return strcmp(a->name, b->name);
}

static bool is_better_symbol(const struct range *a, const struct range *b)
{
    if (a->start != b->start)
        return a->start > b->start;
    if (a->end != b->end)
        return a->end > b->end; /* a label without a size yields to the function that it starts */
    return compare_aliases(a->value, b->value) < 0;
}

struct symbol_table *symbol_table_create(enum symbol_kind kind)
{
    struct symbol_table *table = g_new(struct symbol_table, 1);
    table->kind = kind;
    table->index = range_index_create(is_better_symbol);
    table->onwards = range_index_create(NULL);
    table->symbols = g_ptr_array_new_with_free_func(g_free);
    return table;
}

void symbol_table_destroy(struct symbol_table *table)
{
    if (!table)
        return;
    range_index_destroy(table->index);
    range_index_destroy(table->onwards);
    g_ptr_array_unref(table->symbols);
    g_free(table);
}

static bool is_of_kind(const GElf_Sym *entry, enum symbol_kind kind)
{
    if (entry->st_shndx == SHN_UNDEF || entry->st_shndx == SHN_ABS)
        return false;
    unsigned type = GELF_ST_TYPE(entry->st_info);
    if (kind == SYMBOL_VARIABLE)
        return type == STT_OBJECT && entry->st_size > 0;
    /* Hand-written assembly often has a size and no type. */
    return type == STT_FUNC || type == STT_GNU_IFUNC || (type == STT_NOTYPE && entry->st_size > 0);
}

/* Assemblers mark places inside a function too, with names such as "filter.loop" and "$x". */
static bool is_label(const GElf_Sym *entry, const char *name)
{
    return GELF_ST_TYPE(entry->st_info) == STT_NOTYPE && !strpbrk(name, ".$");
}

/* `complete` is the symbol's file if that lists every function, and otherwise NULL. */
static void add_symbol(struct symbol_table *table, const GElf_Sym *entry, const char *name,
                       Elf *complete)
{
    if (!name || !*name)
        return;
    bool is_wanted = is_of_kind(entry, table->kind);
    GElf_Shdr section;
    bool is_code = table->kind == SYMBOL_FUNCTION && (is_wanted || is_label(entry, name)) &&
                   gelf_getshdr(elf_getscn(complete, entry->st_shndx), &section) &&
                   section.sh_flags & SHF_EXECINSTR;
    if (!is_wanted && !is_code)
        return;
    struct symbol *symbol = g_new(struct symbol, 1);
    *symbol = (struct symbol){name, entry->st_value, GELF_ST_BIND(entry->st_info) == STB_LOCAL,
                              entry->st_size > 0};
    g_ptr_array_add(table->symbols, symbol);
    if (is_wanted)
        range_index_add(table->index, symbol->start, symbol->start + MAX(entry->st_size, 1),
                        symbol);
    if (is_code)
        range_index_add(table->onwards, symbol->start, section.sh_addr + section.sh_size, symbol);
}

static int find_nothing(G_GNUC_UNUSED Dwfl_Module *module, G_GNUC_UNUSED void **data,
                        G_GNUC_UNUSED const char *name, G_GNUC_UNUSED Dwarf_Addr base,
                        G_GNUC_UNUSED const char *path, G_GNUC_UNUSED const char *link,
                        G_GNUC_UNUSED GElf_Word crc, G_GNUC_UNUSED char **found)
{
    return -1;
}

/* libdwfl inflates .gnu_debugdata, and finds the exports of a file that has no sections. */
static void add_hidden_symbols(struct symbol_table *table, const struct elf_file *file)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_nothing};
    struct stat status;
    int fd = regular_file_open(file->path, &status);
    if (fd < 0)
        return;
    Dwfl *session = dwfl_begin(&callbacks);
    Dwfl_Module *module = dwfl_report_elf(session, "", file->path, fd, 0, true);
    if (!module)
        close(fd);
    dwfl_report_end(session, NULL, NULL);
    bool is_complete = elf_file_lists_all_functions(file);
    for (int i = 0, count = dwfl_module_getsymtab(module); i < count; i++) {
        GElf_Sym entry;
        GElf_Addr address;
        Elf *elf;
        const char *name = dwfl_module_getsym_info(module, i, &entry, &address, NULL, &elf, NULL);
        if (name)
            add_symbol(table, &entry, name_intern_raw(name), is_complete ? elf : NULL);
    }
    dwfl_end(session);
}

void symbol_table_add_file(struct symbol_table *table, const struct elf_file *file)
{
    if (!file)
        return;
    GElf_Shdr header;
    Elf_Scn *section = elf_file_section(file, ".symtab", &header);
    Elf *complete = section ? file->elf : NULL;
    if (!section && !elf_file_lists_all_functions(file))
        section = elf_file_section(file, ".dynsym", &header);
    if (!section && file->path)
        add_hidden_symbols(table, file);
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym entry;
    for (int i = 0; section && gelf_getsym(data, i, &entry); i++)
        add_symbol(table, &entry, elf_strptr(file->elf, header.sh_link, entry.st_name), complete);
}

const char *symbol_table_find(struct symbol_table *table, uint64_t address, uint64_t *start)
{
    const struct range *range = range_index_find(table->index, address);
    if (!range)
        return NULL;
    *start = range->start;
    return ((const struct symbol *)range->value)->name;
}

const char *symbol_table_find_label(struct symbol_table *table, uint64_t address, uint64_t *start)
{
    const struct range *range = range_index_find(table->onwards, address);
    const struct symbol *symbol = range ? range->value : NULL;
    if (!symbol || symbol->has_size)
        return NULL;
    *start = symbol->start;
    return symbol->name;
}

GPtrArray *symbol_table_twins(struct symbol_table *table, uint64_t start)
{
    const struct range *best = range_index_find(table->index, start);
    GPtrArray *twins =
        best && best->start == start ? range_index_values(table->index, best) : g_ptr_array_new();
    for (unsigned i = 0; i < twins->len; i++)
        twins->pdata[i] = (void *)((const struct symbol *)twins->pdata[i])->name;
    return twins;
}

uint64_t symbol_table_address(const struct symbol_table *table, const char *name)
{
    FOR_EACH (struct symbol, symbol, table->symbols)
        if (strcmp(symbol->name, name) == 0)
            return symbol->start;
    return 0;
}
