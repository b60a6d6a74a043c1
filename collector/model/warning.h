/* Something that limits what a result shows. Scripts match the code; people read the message. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct warning {
    const char *code;
    const char *message;
};

GPtrArray *warnings_create(void);

/* Whether it only concerns detail, and leaves the totals and sites as they are. */
bool warning_is_minor(const struct warning *warning);

/* Adds a warning, unless the same one is there already. The message is whole sentences. */
void warnings_add(GPtrArray *warnings, const char *code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
