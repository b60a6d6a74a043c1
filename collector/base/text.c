#include "base/text.h"

#include "base/name.h"

#include <math.h>
#include <string.h>

#define ELLIPSIS "…"

static unsigned character_width(const char *at)
{
    gunichar c = g_utf8_get_char(at);
    return g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
}

unsigned text_width(const char *text)
{
    unsigned width = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        width += character_width(at);
    return width;
}

/* Leaves alone a name whose brackets do not pair up, such as operator<. */
static char *without_template_arguments(const char *name)
{
    g_autoptr(GString) text = g_string_new(NULL);
    int depth = 0;
    for (const char *at = name; *at && depth >= 0; at++) {
        if (*at == '<' && depth++ == 0)
            g_string_append(text, "<" ELLIPSIS);
        depth -= *at == '>';
        if (depth == 0)
            g_string_append_c(text, *at);
    }
    return g_strdup(depth == 0 ? text->str : name);
}

static const char *without_outer_parts(const char *name, const char *separator, unsigned columns)
{
    unsigned width = text_width(name);
    for (const char *next; width > columns && (next = strstr(name, separator));) {
        next += strlen(separator);
        g_autofree char *dropped = g_strndup(name, next - name);
        width -= text_width(dropped);
        name = next;
    }
    return name;
}

const char *text_cut(const char *name, unsigned columns)
{
    if (text_width(name) <= columns)
        return name_intern_raw(name);
    const char *head_end = name, *tail = name + strlen(name);
    unsigned used = 1;
    for (; used + character_width(head_end) <= (columns + 1) / 2;
         head_end = g_utf8_next_char(head_end))
        used += character_width(head_end);
    for (; used + character_width(g_utf8_prev_char(tail)) <= columns; tail = g_utf8_prev_char(tail))
        used += character_width(g_utf8_prev_char(tail));
    g_autofree char *cut =
        g_strdup_printf("%.*s" ELLIPSIS "%s", (int)(head_end - name), name, tail);
    return name_intern_raw(cut);
}

const char *text_shorten(const char *name, unsigned columns)
{
    if (text_width(name) <= columns)
        return name_intern_raw(name);
    g_autofree char *plain = without_template_arguments(name);
    const char *inner = without_outer_parts(plain, strstr(plain, "::") ? "::" : "/", columns);
    if (!*inner)
        inner = plain;
    return text_cut(inner, columns);
}

const char *text_bar(double share, unsigned columns)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    unsigned left = share > 0 ? (unsigned)ceil(fmin(share, 1) * columns * 8) : 0;
    g_autoptr(GString) bar = g_string_new(NULL);
    for (; left; left -= MIN(left, 8))
        g_string_append(bar, eighths[MIN(left, 8)]);
    return name_intern_raw(bar->str);
}

const char *text_for_shell(const char *word)
{
    bool is_plain =
        *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%+,-./:=@_")];
    g_autofree char *quoted = is_plain ? g_strdup(word) : g_shell_quote(word);
    return name_intern(g_strdelimit(quoted, "\n\t", ' '));
}
