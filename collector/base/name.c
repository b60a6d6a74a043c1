#include "base/name.h"

#include "base/map.h"

#include <stdbool.h>
#include <string.h>

enum {
    CHUNK_BYTES = 64 * 1024
};

static bool is_printable_ascii(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (!g_ascii_isprint(text[i]))
            return false;
    return true;
}

static bool disturbs_terminal(gunichar c)
{
    bool reorders_text = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return g_unichar_iscntrl(c) || reorders_text;
}

static char *clean(const char *text, size_t length, bool keep_newlines)
{
    if (is_printable_ascii(text, length))
        return g_strndup(text, length);
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    GString *cleaned = g_string_sized_new(length);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        bool keep = !disturbs_terminal(c) || (keep_newlines && c == '\n');
        g_string_append_unichar(cleaned, keep ? c : 0xfffd);
    }
    return g_string_free(cleaned, false);
}

/* Not g_intern_string(), which abandons a copy of its whole table for every 2,048 strings. */
const char *name_intern_raw(const char *text)
{
    static GStringChunk *names;
    if (!names)
        names = g_string_chunk_new(CHUNK_BYTES);
    return text ? g_string_chunk_insert_const(names, text) : NULL;
}

const char *name_intern_length(const char *text, size_t length)
{
    g_autofree char *cleaned = clean(text, length, false);
    return name_intern_raw(cleaned);
}

const char *name_intern(const char *text)
{
    return text ? name_intern_length(text, strlen(text)) : NULL;
}

const char *name_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return name_intern(text);
}

static GHashTable *parts_by_name;

const char *name_within(const char *what, const char *function)
{
    const char *name = name_printf("%s in %s", what, function);
    parts_by_name = parts_by_name ?: map_create();
    const char **parts = map_slot(parts_by_name, name, 2 * sizeof *parts);
    parts[0] = what;
    parts[1] = function;
    return name;
}

bool name_split(const char *name, const char **what, const char **function)
{
    const char **parts = parts_by_name ? g_hash_table_lookup(parts_by_name, name) : NULL;
    *what = parts ? parts[0] : NULL;
    *function = parts ? parts[1] : name;
    return parts;
}

bool name_is_within(const char *name)
{
    const char *what, *function;
    return name_split(name, &what, &function);
}

char *name_clean_message(const char *text)
{
    return clean(text, strlen(text), true);
}

/* Levenshtein's distance, with a swap of neighbours counted as one edit. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t rows = strlen(a) + 1, columns = strlen(b) + 1;
    g_autofree size_t *table = g_new0(size_t, rows * columns);
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < columns; j++) {
            size_t *cell = &table[i * columns + j];
            if (i == 0 || j == 0) {
                *cell = i + j;
                continue;
            }
            const size_t *above = cell - columns;
            *cell = MIN(MIN(cell[-1], above[0]) + 1, above[-1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                *cell = MIN(*cell, (above - columns)[-2] + 1);
        }
    }
    return table[rows * columns - 1];
}

const char *name_suggest(const char *word, const char *const *candidates)
{
    enum {
        LONGEST = 256
    };
    size_t length = strlen(word), best_distance = MAX(length / 3, 1) + 1;
    const char *best = NULL;
    for (; *candidates && length <= LONGEST; candidates++) {
        if (strlen(*candidates) > LONGEST)
            continue;
        bool is_start = length >= 3 && g_str_has_prefix(*candidates, word);
        size_t distance = is_start ? 1 : edit_distance(word, *candidates);
        if (distance < best_distance) {
            best = *candidates;
            best_distance = distance;
        }
    }
    return best;
}
