#include "symbols/symbol_table.h"

#include "base/each.h"
#include "symbols/range_index.h"

#include <string.h>

struct symbol {
    const char *name;
    uint64_t start;
    bool local;
};

struct symbol_table {
    enum symbol_kind kind;
    struct range_index *index;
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
    table->symbols = g_ptr_array_new_with_free_func(g_free);
    return table;
}

void symbol_table_destroy(struct symbol_table *table)
{
    if (!table)
        return;
    range_index_destroy(table->index);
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

void symbol_table_add_file(struct symbol_table *table, const struct elf_file *file)
{
    if (!file)
        return;
    GElf_Shdr header;
    Elf_Scn *section = elf_file_section(file, ".symtab", &header);
    if (!section)
        section = elf_file_section(file, ".dynsym", &header);
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym entry;
    for (int i = 0; section && gelf_getsym(data, i, &entry); i++) {
        if (!is_of_kind(&entry, table->kind))
            continue;
        const char *name = elf_strptr(file->elf, header.sh_link, entry.st_name);
        if (!name || !*name)
            continue;
        struct symbol *symbol = g_new(struct symbol, 1);
        *symbol = (struct symbol){name, entry.st_value, GELF_ST_BIND(entry.st_info) == STB_LOCAL};
        g_ptr_array_add(table->symbols, symbol);
        range_index_add(table->index, entry.st_value, entry.st_value + MAX(entry.st_size, 1),
                        symbol);
    }
}

const char *symbol_table_find(struct symbol_table *table, uint64_t address, uint64_t *start)
{
    const struct range *range = range_index_find(table->index, address);
    if (!range)
        return NULL;
    *start = range->start;
    return ((const struct symbol *)range->value)->name;
}

uint64_t symbol_table_address(const struct symbol_table *table, const char *name)
{
    FOR_EACH (struct symbol, symbol, table->symbols)
        if (strcmp(symbol->name, name) == 0)
            return symbol->start;
    return 0;
}
