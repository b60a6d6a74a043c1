/* A subcommand and its parsed command line. The commands are in cmd/. */
#pragma once

#include "base/error.h"

#include <stdio.h>

enum exit_status {
    EXIT_DONE = 0,
    EXIT_GATE_FAILED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_CANNOT_TELL = 125, /* what `git bisect run` takes as "skip" */
};

/* Lists of these end with an empty one. */
struct option_spec {
    const char *name;  /* without its dashes */
    char letter;       /* or 0 */
    const char *value; /* its placeholder in the help, or NULL for a flag */
    const char *help;
};

struct arguments {
    GPtrArray *operands;
    GHashTable *options; /* name to a GPtrArray of the values given */
};

enum {
    COMMAND_MAX_OPTION_LISTS = 8
};

struct command {
    const char *name;
    const char *summary;  /* one line, without a full stop */
    const char *operands; /* for the usage line: "A B" */
    unsigned min_operands, max_operands;
    bool takes_command_line; /* the first operand ends the options */
    const struct option_spec *options[COMMAND_MAX_OPTION_LISTS];
    const char *examples; /* lines, each ending in a newline */

    /* Returns the exit status. One that sets `error` is reported, and exits with 2. */
    int (*run)(const struct arguments *arguments, GError **error);
};

/* Options may come before, between or after operands; "--" ends them. `words` ends with NULL and
 * must outlive `arguments`, which needs arguments_deinit() whatever the result. */
bool arguments_parse(struct arguments *arguments, const struct command *command, char **words,
                     GError **error);
void arguments_deinit(struct arguments *arguments);

typedef struct arguments Arguments;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_deinit)

/* For options that come from elsewhere than a command line. The strings are not copied. */
void arguments_init(struct arguments *arguments);
void arguments_add(struct arguments *arguments, const char *option, const char *value);

/* Adds each option of `from` whose name begins with `prefix`. */
void arguments_add_all(struct arguments *arguments, const struct arguments *from,
                       const char *prefix);

bool arguments_has(const struct arguments *arguments, const char *option);

/* The last value given, or NULL. */
const char *arguments_value(const struct arguments *arguments, const char *option);

/* Every value given, in order; an empty array if none was. */
const GPtrArray *arguments_values(const struct arguments *arguments, const char *option);

/* The operand at `index`, or NULL. */
const char *arguments_operand(const struct arguments *arguments, unsigned index);

void command_print_help(const struct command *command, FILE *out);
