/* Turns one dump's places into names: its call paths, and its variables. */
#pragma once

#include "input/dump/dump_file.h"
#include "symbols/symbolizer.h"

struct dump_stacks {
    const struct dump_file *file;
    struct symbolizer *symbolizer;
    int pid;             /* whose perf map names generated code */
    GHashTable *modules; /* by id */
    GArray *extents;     /* their `struct dump_module`s, without the text */
    GHashTable *stacks;  /* by ref */
    struct module *executable;
    const char *executable_build_id;
};

void dump_stacks_init(struct dump_stacks *stacks, const struct dump_file *file,
                      struct symbolizer *symbolizer);
void dump_stacks_deinit(struct dump_stacks *stacks);

/* A path that was interrupted by a sample. Missing callers are one frame, "[truncated]". */
const struct stack *dump_stacks_of_sample(struct dump_stacks *stacks, dump_ref path);

/* A path that ends in a call to a wrapper, which is not part of it. */
const struct stack *dump_stacks_of_call(struct dump_stacks *stacks, dump_ref path);

/* NULL if the place is in no variable. */
const char *dump_stacks_variable(struct dump_stacks *stacks, uint64_t place);
