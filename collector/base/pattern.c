#include "base/pattern.h"

#include "base/name.h"

#include <fnmatch.h>
#include <string.h>

struct pattern {
    const char *text;
    GRegex *regex; /* NULL if the text only makes sense as a name */
    GHashTable *answers;
};

/* C++'s operators and Go's methods, which are often not valid expressions. */
static bool looks_like_a_name(const char *text)
{
    return strstr(text, "operator") || (strstr(text, "(*") && strstr(text, ")."));
}

struct pattern *pattern_create(const char *text, GError **error)
{
    g_autoptr(GError) cause = NULL;
    const char *name = name_intern(text);
    GRegex *regex = g_regex_new(name, 0, 0, &cause);
    if (!regex && !looks_like_a_name(name)) {
        const char *reason = g_strrstr(cause->message, ": ");
        fail(error,
             "'%s' is not a regular expression (%s). Put \\ before a character to mean it "
             "literally.",
             name, reason ? reason + 2 : cause->message);
        return NULL;
    }
    struct pattern pattern = {name, regex, g_hash_table_new(NULL, NULL)};
    return g_memdup2(&pattern, sizeof pattern);
}

void pattern_destroy(struct pattern *pattern)
{
    if (!pattern)
        return;
    g_clear_pointer(&pattern->regex, g_regex_unref);
    g_hash_table_unref(pattern->answers);
    g_free(pattern);
}

static bool search(const struct pattern *pattern, const char *name)
{
    if (!pattern->regex)
        return strstr(name, pattern->text);
    return name == pattern->text || g_regex_match(pattern->regex, name, 0, NULL);
}

bool pattern_matches(struct pattern *pattern, const char *name)
{
    void *match = NULL;
    if (name && !g_hash_table_lookup_extended(pattern->answers, name, NULL, &match)) {
        match = search(pattern, name) ? (void *)name : NULL;
        g_hash_table_insert(pattern->answers, (void *)name, match);
    }
    return match;
}

void pattern_add_name(struct pattern *pattern, const char *name)
{
    g_hash_table_insert(pattern->answers, (void *)name, (void *)name);
}

const char *pattern_text(const struct pattern *pattern)
{
    return pattern->text;
}

bool patterns_match(const char *const *patterns, const char *text)
{
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, text, FNM_EXTMATCH) == 0)
            return true;
    return false;
}
