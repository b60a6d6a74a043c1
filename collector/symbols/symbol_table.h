/* The functions or the variables in a module's symbol tables. A symbol names only the bytes that
 * its size covers, and of several for the same bytes the most public one wins. */
#pragma once

#include "symbols/elf_file.h"

enum symbol_kind {
    SYMBOL_FUNCTION,
    SYMBOL_VARIABLE,
    SYMBOL_KIND_COUNT
};

struct symbol_table;

struct symbol_table *symbol_table_create(enum symbol_kind kind);
void symbol_table_destroy(struct symbol_table *table);

/* Adds from .symtab, or else from .gnu_debugdata and the exports. `file` may be NULL, and must
 * outlive the table. */
void symbol_table_add_file(struct symbol_table *table, const struct elf_file *file);

/* The mangled name of the symbol that covers `address`, or NULL. */
const char *symbol_table_find(struct symbol_table *table, uint64_t address, uint64_t *start);

/* The same for assembly that gives no sizes: there a symbol reaches as far as the next one. */
const char *symbol_table_find_label(struct symbol_table *table, uint64_t address, uint64_t *start);

/* A new array of the mangled names of all symbols for the function that begins at `start`. */
GPtrArray *symbol_table_twins(struct symbol_table *table, uint64_t start);

/* Where the symbol of that mangled name starts, or 0. This searches the whole table. */
uint64_t symbol_table_address(const struct symbol_table *table, const char *name);
