/* Something that limits what a result shows. Scripts match the code; people read the message. */
#pragma once

#include <glib.h>

struct warning {
    const char *code;
    const char *message;
};

GPtrArray *warnings_create(void);

/* Adds a warning, unless the same one is there already. The message is whole sentences. */
void warnings_add(GPtrArray *warnings, const char *code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
