#include "render/markdown.h"

#include "base/each.h"

#include <string.h>

/* Names stay text: no markup, links, HTML, mentions or references to issues. */
static void put_text(const char *text, FILE *out)
{
    for (const char *at = text; *at; at++) {
        bool starts_link =
            g_str_has_prefix(at, "://") ||
            (*at == '.' && at - text >= 3 && g_ascii_strncasecmp(at - 3, "www", 3) == 0);
        if (starts_link)
            fputs("&#8203;", out);
        if (strchr("\\`*_[]<>|~&$", *at))
            fputc('\\', out);
        fputc(*at, out);
        if (*at == '@' || *at == '#')
            fputs("&#8203;", out);
    }
}

static void put_span(const struct span *span, FILE *out)
{
    const char *mark =
        span->style > STYLE_PLAIN && span->style != STYLE_FAINT && *span->text ? "**" : "";
    fputs(mark, out);
    put_text(span->text, out);
    fputs(mark, out);
}

/* A row's notes take the last column. There are no bars. */
static void put_row(const struct block *table, const struct table_row *row, FILE *out)
{
    for (unsigned i = 0; table->columns[i]; i++)
        if (table->columns[i] != 'b') {
            fputs("| ", out);
            put_span(row_cell(row, i), out);
            fputc(' ', out);
        }
    fputc('|', out);
    FOR_EACH (const char, note, row->notes) {
        fputs(note == row->notes->pdata[0] ? " " : "<br>", out);
        put_text(note, out);
    }
    fputs(" |\n", out);
    for (const char *column = table->columns; row->is_heading && *column; column++)
        fputs(*column == 'b' ? "" : *column == 'r' ? "|--:" : "|---", out);
    fputs(row->is_heading ? "|---|\n" : "", out);
}

static void put_block(const struct block *block, FILE *out)
{
    fputs(block->kind == BLOCK_WARNING ? "\n> " : "\n", out);
    FOR_EACH (struct table_row, row, block->rows)
        put_row(block, row, out);
    g_autoptr(GArray) spans = block_as_sentence(block);
    FOR_EACH_ITEM (struct span, span, spans)
        put_span(span, out);
    fputs(spans->len ? "\n" : "", out);
}

void markdown_print(const GPtrArray *document, const char *title, FILE *out)
{
    fprintf(out, "### shiftprof: %s\n", title);
    FOR_EACH (struct section, section, document) {
        if (!section->is_essential || !section->blocks->len)
            continue;
        if (section->title) {
            g_autofree char *summary = g_strjoin(": ", section->title, section->subtitle, NULL);
            g_autofree char *escaped = g_markup_escape_text(summary, -1);
            fprintf(out, "\n<details><summary>%s</summary>\n", escaped);
        }
        FOR_EACH (struct block, block, section->blocks)
            put_block(block, out);
        fputs(section->title ? "\n</details>\n" : "", out);
    }
}
