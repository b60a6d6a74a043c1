/* A document's essential sections, as GitHub's Markdown for a pull request. */
#pragma once

#include "report/document.h"

#include <stdio.h>

void markdown_print(const GPtrArray *document, const char *title, FILE *out);
