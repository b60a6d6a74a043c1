/* Turns a command, as typed for a shell, into something to launch.
 *
 * A simple one (words, quotes, and leading NAME=VALUE settings) is run directly, so that no shell
 * is timed or profiled. Anything else is left to `sh -c`. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define INPUT_PLACEHOLDER "{}"

struct launchable {
    const char *program;
    char **words, **environment;
    const char *directory; /* or NULL for the collector's own */
};

typedef struct launchable Launchable;

/* Unless `input` is NULL, it replaces each placeholder, and is never split or expanded. */
void launchable_init(struct launchable *launchable, const char *text, const char *input,
                     char **environment, const char *directory);
void launchable_deinit(struct launchable *launchable);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Launchable, launchable_deinit)
