#include "input/source_text.h"

#include "base/each.h"
#include "base/file.h"
#include "base/name.h"

#include <string.h>

enum {
    LARGEST_FILE = 64 << 20,
    TAB_STOP = 4,
};

static struct source_text *read_text(const char *path)
{
    struct stat status;
    size_t length;
    g_autofree char *content = regular_file_read(path, LARGEST_FILE, &length, &status);
    if (!content || !length || strlen(content) != length)
        return NULL;
    if (g_str_has_suffix(content, "\n"))
        content[length - 1] = '\0';
    struct source_text text = {name_intern(path),
                               (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9,
                               g_strsplit(content, "\n", -1), 0};
    text.line_count = g_strv_length(text.lines);
    return g_memdup2(&text, sizeof text);
}

struct source_text *source_text_find(const char *file, const GPtrArray *directories)
{
    FOR_EACH (const char, directory, directories)
        for (const char *ending = file; ending; ending = strchr(ending + 1, '/')) {
            g_autofree char *path = g_build_filename(directory, ending, NULL);
            struct source_text *text = read_text(path);
            if (text)
                return text;
        }
    return read_text(file);
}

void source_text_destroy(struct source_text *text)
{
    if (text)
        g_strfreev(text->lines);
    g_free(text);
}

const char *source_text_line(const struct source_text *text, unsigned number)
{
    if (!text || !number || number > text->line_count)
        return NULL;
    g_autoptr(GString) line = g_string_new(NULL);
    for (const char *at = text->lines[number - 1]; *at; at++) {
        if (*at == '\t')
            g_string_append_printf(line, "%*s", (int)(TAB_STOP - line->len % TAB_STOP), "");
        else
            g_string_append_c(line, *at);
    }
    return name_intern(g_strchomp(line->str));
}
