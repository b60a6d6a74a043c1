/* --html FILE, for the commands that report. */
#pragma once

#include "cli/command.h"

#include <jansson.h>

extern const struct option_spec html_option_specs[];

/* Finds a file that could not be written, before any work is done. True without the option.
 * `future_directory` is one that the command is going to make, or NULL. */
bool html_file_check(const struct arguments *arguments, const char *future_directory,
                     GError **error);

/* Whether the page goes to standard output, in place of the usual report. */
bool html_file_replaces_output(const struct arguments *arguments);

/* Writes the page for `content` (render/html/content.h), and releases that. */
bool html_file_write(const struct arguments *arguments, json_t *content, GError **error);
