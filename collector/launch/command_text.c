#include "launch/command_text.h"

#include "base/name.h"
#include "launch/child.h"

#include <string.h>

/* What means something to a shell outside quotes, and inside double quotes. */
#define SPECIAL_BARE "|&;<>()$`*?[~#\n"
#define SPECIAL_IN_DOUBLE_QUOTES "$`"

/* Moves past one character, or an escaped one, and keeps track of the quote that is open. */
static const char *step(const char *at, char *quote)
{
    if (*at == '\\' && *quote != '\'' && at[1])
        return at + 2;
    if (*at == *quote)
        *quote = '\0';
    else if (!*quote && (*at == '\'' || *at == '"'))
        *quote = *at;
    return at + 1;
}

static bool is_simple(const char *text)
{
    for (char quote = '\0'; *text; text = step(text, &quote))
        if (quote != '\'' && strchr(quote ? SPECIAL_IN_DOUBLE_QUOTES : SPECIAL_BARE, *text))
            return false;
    return true;
}

/* The input is quoted, and a quote around the placeholder is closed for it and opened again. */
static char *insert_input(const char *text, const char *input)
{
    g_autofree char *quoted = g_shell_quote(input);
    GString *result = g_string_new(NULL);
    char quote[2] = "";
    while (*text) {
        const char *from = text;
        if (g_str_has_prefix(text, INPUT_PLACEHOLDER)) {
            g_string_append_printf(result, "%s%s%s", quote, quoted, quote);
            text += strlen(INPUT_PLACEHOLDER);
        } else {
            text = step(text, quote);
            g_string_append_len(result, from, text - from);
        }
    }
    return g_string_free(result, FALSE);
}

static bool is_assignment(const char *word)
{
    return g_regex_match_simple("^[A-Za-z_][A-Za-z0-9_]*=", word, G_REGEX_RAW, 0);
}

/* Fails for what only a shell can run or explain: a built-in, a missing program, bad quoting. */
static bool init_directly(struct launchable *launchable, const char *text, char **environment)
{
    g_auto(GStrv) words = NULL;
    if (!is_simple(text) || !g_shell_parse_argv(text, NULL, &words, NULL))
        return false;
    g_auto(GStrv) settings = g_strdupv(environment);
    char **word = words;
    for (; *word && is_assignment(*word); word++) {
        g_auto(GStrv) parts = g_strsplit(*word, "=", 2);
        settings = g_environ_setenv(settings, parts[0], parts[1], TRUE);
    }
    const char *program = *word ? child_find_program(*word, settings) : NULL;
    if (program)
        *launchable =
            (struct launchable){program, g_strdupv(word), g_steal_pointer(&settings), NULL};
    return program != NULL;
}

void launchable_init(struct launchable *launchable, const char *text, const char *input,
                     char **environment, const char *directory)
{
    g_autofree char *whole = input ? insert_input(text, input) : g_strdup(text);
    char *words[] = {"sh", "-c", whole, NULL};
    if (!init_directly(launchable, whole, environment))
        *launchable =
            (struct launchable){CHILD_SHELL, g_strdupv(words), g_strdupv(environment), NULL};
    if (!directory)
        return;
    g_autofree char *program = g_canonicalize_filename(launchable->program, directory);
    launchable->program = name_intern_raw(program);
    launchable->directory = directory;
    launchable->environment = g_environ_setenv(launchable->environment, "PWD", directory, TRUE);
}

void launchable_deinit(struct launchable *launchable)
{
    g_strfreev(launchable->words);
    g_strfreev(launchable->environment);
}
