#include "render/terminal.h"

#include "base/each.h"
#include "base/text.h"

#include <string.h>
#include <unistd.h>

enum {
    COLUMNS = 100,
    GAP = 2,
    ROW_NOTE_INDENT = 6,
    SHORTEST_NAME = 16,
    BAR_COLUMNS = 10,
};

struct screen {
    GString *text;
    bool colour;
};

static void put_styled(struct screen *screen, enum style style, const char *text)
{
    /* Cyan and magenta stay apart for readers who confuse green and red. */
    static const char *const codes[] = {
        [STYLE_STRONG] = "1", [STYLE_FAINT] = "2",    [STYLE_BETTER] = "36",
        [STYLE_WORSE] = "35", [STYLE_CAUTION] = "33",
    };
    if (screen->colour && style && *text)
        g_string_append_printf(screen->text, "\033[%sm%s\033[0m", codes[style], text);
    else
        g_string_append(screen->text, text);
}

static void end_line(struct screen *screen)
{
    while (screen->text->len && screen->text->str[screen->text->len - 1] == ' ')
        g_string_truncate(screen->text, screen->text->len - 1);
    g_string_append_c(screen->text, '\n');
}

/* Breaks lines at spaces. The first is indented by `indent`, and the rest by `hang`. */
static void put_paragraph(struct screen *screen, const struct span *spans, size_t count,
                          unsigned indent, unsigned hang)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        g_string_append(plain, spans[i].text);
    g_auto(GStrv) words = g_strsplit(plain->str, " ", -1);
    size_t offset = 0;
    for (unsigned i = 0, column = indent; words[i]; offset += strlen(words[i++]) + 1) {
        bool breaks = i && column > hang && column + 1 + text_width(words[i]) > COLUMNS;
        if (breaks)
            plain->str[offset - 1] = '\n';
        column = (breaks ? hang : column + (i > 0)) + text_width(words[i]);
    }

    g_autofree char *line_break = g_strdup_printf("\n%*s", (int)hang, "");
    g_string_append_printf(screen->text, "%*s", (int)indent, "");
    offset = 0;
    for (size_t i = 0; i < count; offset += strlen(spans[i++].text)) {
        g_autoptr(GString) part =
            g_string_new_len(plain->str + offset, (gssize)strlen(spans[i].text));
        g_string_replace(part, "\n", line_break, 0);
        put_styled(screen, spans[i].style, part->str);
    }
    end_line(screen);
}

/* A long note is broken between its clauses. */
static void put_row_note(struct screen *screen, const char *note)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_auto(GStrv) clauses = g_strsplit(note, "; ", -1);
    for (char **clause = clauses; *clause; clause++) {
        g_string_append_printf(line, "%s%s", line->len ? "; " : "", *clause);
        if (clause[1] &&
            ROW_NOTE_INDENT + text_width(line->str) + strlen("; ") + text_width(clause[1]) <=
                COLUMNS)
            continue;
        put_paragraph(screen, &(struct span){line->str, STYLE_PLAIN}, 1, ROW_NOTE_INDENT,
                      ROW_NOTE_INDENT);
        g_string_truncate(line, 0);
    }
}

static const char *cell_text(const struct block *table, const struct table_row *row,
                             unsigned column)
{
    return table->columns[column] == 'b' ? text_bar(row->bar, BAR_COLUMNS)
                                         : row_cell(row, column)->text;
}

/* Takes a column at a time from the widest names, until the table fits or none can spare one. */
static void narrow_to_fit(const char *columns, unsigned *widths)
{
    unsigned total = 0;
    for (size_t i = 0; columns[i]; i++)
        total += widths[i] ? GAP + widths[i] : 0;
    for (; total > COLUMNS; total--) {
        unsigned *widest = NULL;
        for (size_t i = 0; columns[i]; i++)
            if (strchr("nt", columns[i]) && widths[i] > (widest ? *widest : SHORTEST_NAME))
                widest = &widths[i];
        if (!widest)
            return;
        --*widest;
    }
}

static void put_table(struct screen *screen, const struct block *table)
{
    g_autofree unsigned *widths = g_new0(unsigned, strlen(table->columns));
    FOR_EACH (struct table_row, row, table->rows)
        for (unsigned i = 0; table->columns[i]; i++)
            widths[i] = MAX(widths[i], text_width(cell_text(table, row, i)));
    narrow_to_fit(table->columns, widths);

    FOR_EACH (struct table_row, row, table->rows) {
        for (unsigned i = 0; table->columns[i]; i++) {
            if (!widths[i])
                continue;
            const char *text = (table->columns[i] == 'n' ? text_shorten : text_cut)(
                cell_text(table, row, i), widths[i]);
            int padding = (int)(widths[i] - text_width(text)),
                before = table->columns[i] == 'r' ? padding : 0;
            g_string_append_printf(screen->text, "%*s", GAP + before, "");
            put_styled(screen, row->is_heading ? STYLE_FAINT : row_cell(row, i)->style, text);
            g_string_append_printf(screen->text, "%*s", padding - before, "");
        }
        end_line(screen);
        FOR_EACH (const char, note, row->notes)
            put_row_note(screen, note);
    }
}

static void put_block(struct screen *screen, const struct block *block)
{
    g_autoptr(GArray) spans = block_as_sentence(block);
    unsigned indent = block->kind == BLOCK_NOTE ? GAP : 0;
    if (block->kind == BLOCK_TABLE)
        put_table(screen, block);
    else
        put_paragraph(screen, (void *)spans->data, spans->len, indent,
                      block->kind == BLOCK_HEADLINE ? 0 : indent + GAP);
}

static bool is_tabular(const struct block *block)
{
    return block->kind == BLOCK_TABLE || block->kind == BLOCK_NOTE;
}

static void put_section(struct screen *screen, const struct section *section)
{
    if (screen->text->len)
        end_line(screen);
    struct span title[] = {
        {section->title, STYLE_STRONG}, {": ", STYLE_STRONG}, {section->subtitle, STYLE_STRONG}};
    if (section->title)
        put_paragraph(screen, title, section->subtitle ? 3 : 1, 0, 0);
    const struct block *last = NULL;
    FOR_EACH (struct block, block, section->blocks) {
        if (last && (last->kind == BLOCK_HEADLINE || is_tabular(last) != is_tabular(block)))
            end_line(screen);
        put_block(screen, last = block);
    }
}

char *terminal_text(const GPtrArray *document, bool colour)
{
    struct screen screen = {g_string_new(NULL), colour};
    FOR_EACH (struct section, section, document)
        if (section->blocks->len)
            put_section(&screen, section);
    return g_string_free(screen.text, false);
}

void terminal_print(const GPtrArray *document, FILE *out)
{
    const char *no_colour = g_getenv("NO_COLOR");
    bool wanted = !(no_colour && *no_colour) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    g_autofree char *text = terminal_text(document, wanted && isatty(fileno(out)));
    fputs(text, out);
}

unsigned terminal_height(const GPtrArray *document)
{
    g_autofree char *text = terminal_text(document, false);
    unsigned lines = 0;
    for (const char *at = text; *at; at++)
        lines += *at == '\n';
    return lines;
}
