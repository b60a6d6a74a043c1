/* The watcher's file for a run, sorted by the dump that each part belongs with. */
#pragma once

#include "input/dump/catalogue.h"
#include "input/dump/stacks.h"

struct watch_reading {
    struct dump_file *file; /* NULL if the run has none */
    struct dump_stacks stacks;
    GHashTable *by_image;
};

/* A file that cannot be used is a warning. */
void watch_reading_init(struct watch_reading *watch, const struct listed_run *listed,
                        struct symbolizer *symbolizer, GPtrArray *warnings);
void watch_reading_deinit(struct watch_reading *watch);

/* The `struct dump_blocked_samples` of that dump's threads, or NULL. */
const GPtrArray *watch_reading_samples(const struct watch_reading *watch,
                                       const struct dump_header *header);
