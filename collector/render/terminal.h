/* A document as 100 columns of UTF-8. */
#pragma once

#include "report/document.h"

#include <stdio.h>

/* Colour is on if `out` is a terminal that is not dumb, and NO_COLOR is unset or empty. */
void terminal_print(const GPtrArray *document, FILE *out);

/* The caller frees it. */
char *terminal_text(const GPtrArray *document, bool colour);

/* In lines. */
unsigned terminal_height(const GPtrArray *document);
