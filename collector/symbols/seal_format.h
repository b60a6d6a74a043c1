/* The text of a seal, as docs/names.md describes it. Every later release must read version 1. */
#pragma once

#include "symbols/answers.h"

enum seal_state {
    SEAL_SOUND,
    SEAL_DAMAGED,
    SEAL_NEWER,
};

/* The same answers always give the same text. */
GString *seal_format_write(GHashTable *answers);

/* Adds a sound seal's answers to `answers`, and nothing from any other. `text` is altered. */
enum seal_state seal_format_read(char *text, size_t size, GHashTable *answers);
