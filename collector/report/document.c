#include "report/document.h"

#include "base/map.h"
#include "base/name.h"
#include "model/warning.h"

#include <string.h>

static void row_destroy(void *data)
{
    struct table_row *row = data;
    g_array_unref(row->cells);
    g_ptr_array_unref(row->notes);
    g_free(row);
}

static void block_destroy(void *data)
{
    struct block *block = data;
    g_array_unref(block->spans);
    g_ptr_array_unref(block->rows);
    g_free(block);
}

static void section_destroy(void *section)
{
    g_ptr_array_unref(((struct section *)section)->blocks);
    g_free(section);
}

GPtrArray *document_create(void)
{
    return g_ptr_array_new_with_free_func(section_destroy);
}

struct section *document_add_section(GPtrArray *document, const char *id, const char *title,
                                     const char *subtitle)
{
    struct section section = {id, title, subtitle, !title,
                              g_ptr_array_new_with_free_func(block_destroy)};
    return array_add_copy(document, &section, sizeof section);
}

struct block *section_add_block(struct section *section, enum block_kind kind)
{
    struct block block = {kind, g_array_new(false, false, sizeof(struct span)), "",
                          g_ptr_array_new_with_free_func(row_destroy)};
    return array_add_copy(section->blocks, &block, sizeof block);
}

struct block *block_append(struct block *block, enum style style, const char *text)
{
    if (text)
        g_array_append_vals(block->spans, &(struct span){name_intern(text), style}, 1);
    return block;
}

struct block *section_add(struct section *section, enum block_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return block_append(section_add_block(section, kind), STYLE_PLAIN, text);
}

void section_add_text(struct section *section, enum block_kind kind, const char *text)
{
    if (text)
        section_add(section, kind, "%s", text);
}

void section_add_labelled(struct section *section, enum block_kind kind, enum style style,
                          const char *label, const char *text)
{
    struct block *block = block_append(section_add_block(section, kind), style, label);
    block_append(block, STYLE_PLAIN, text && label ? name_printf(" %s", text) : text);
}

void section_add_warnings(struct section *section, const GPtrArray *warnings, unsigned first,
                          unsigned end)
{
    for (unsigned i = first; i < end; i++)
        section_add_labelled(section, BLOCK_WARNING, STYLE_CAUTION,
                             "Warning:", ((struct warning *)warnings->pdata[i])->message);
}

GArray *block_as_sentence(const struct block *block)
{
    const struct span *spans = (const void *)block->spans->data;
    struct block sentence = {.spans = g_array_new(false, false, sizeof *spans)};
    if (block->kind == BLOCK_OUTCOME) {
        const char *change = block->spans->len > 2 ? name_printf(" (%s)", spans[2].text) : "";
        block_append(&sentence, STYLE_STRONG,
                     name_printf("%s: %s%s.", spans[0].text, spans[1].text, change));
    } else if (block->kind == BLOCK_VERDICT) {
        block_append(block_append(&sentence, STYLE_PLAIN, "Verdict: "), spans[0].style,
                     spans[0].text);
        block_append(&sentence, STYLE_PLAIN, name_printf(". %s", spans[1].text));
    } else {
        g_array_append_vals(sentence.spans, spans, block->spans->len);
    }
    return sentence.spans;
}

struct block *section_add_table(struct section *section, const char *columns)
{
    struct block *table = section_add_block(section, BLOCK_TABLE);
    table->columns = columns;
    return table;
}

struct table_row *table_add_cells(struct block *table, bool is_heading, const char *const *cells,
                                  size_t count)
{
    struct table_row row = {g_array_new(false, false, sizeof(struct span)), g_ptr_array_new(),
                            .is_heading = is_heading};
    for (size_t i = 0; i < strlen(table->columns); i++) {
        struct span cell = {name_intern(i < count && cells[i] ? cells[i] : ""), STYLE_PLAIN};
        g_array_append_val(row.cells, cell);
    }
    return array_add_copy(table->rows, &row, sizeof row);
}

struct span *row_cell(const struct table_row *row, unsigned column)
{
    return &g_array_index(row->cells, struct span, column);
}

void row_add_note(struct table_row *row, const char *text)
{
    if (text && *text)
        g_ptr_array_add(row->notes, (void *)name_intern(text));
}
