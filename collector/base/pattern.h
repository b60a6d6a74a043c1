/* A regular expression typed by the user, to be found anywhere in a name. A name that is pasted
 * whole matches too, even one such as "liblzma+0x1a2b0" or "(*Pool).Get". */
#pragma once

#include "base/error.h"

typedef struct pattern Pattern;

struct pattern *pattern_create(const char *text, GError **error);
void pattern_destroy(struct pattern *pattern);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pattern, pattern_destroy)

/* `name` is a name (base/name.h), or NULL, which never matches. Answers are remembered. */
bool pattern_matches(struct pattern *pattern, const char *name);

/* Makes that name match too. */
void pattern_add_name(struct pattern *pattern, const char *name);

const char *pattern_text(const struct pattern *pattern);

/* A list of the shell's extended patterns, which ends with NULL. */
#define PATTERNS(...) ((const char *const[]){__VA_ARGS__, NULL})
bool patterns_match(const char *const *patterns, const char *text);
