/* The HTML file: a style, a script, and the content that the script draws. It needs nothing else,
 * and its security policy lets it load nothing else. */
#pragma once

#include <jansson.h>
#include <stdio.h>

void html_document_write(const json_t *content, FILE *out);
