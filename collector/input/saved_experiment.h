/* The directory that `ab` leaves: experiment.json, and run directories beside it.
 * docs/experiments.md describes the format, which every later release must read. */
#pragma once

#include "base/error.h"
#include "model/counters.h"

/* A variant is one way to launch one command. Each pair has a launch of each variant. These are the
 * names of those that reports read. */
extern const char *const outcome_variants[2], *const profiled_variants[2];
extern const char *const control_variants[2]; /* both run command A */

struct saved_launch {
    const char *variant;
    const char *run; /* the id of its recording, or NULL */
    double started, elapsed, work;
    struct counters counters;
};

struct saved_option {
    const char *name, *value;
};

/* Strings are names (base/name.h). */
struct saved_experiment {
    char *directory;
    const char *command_a, *command_b;
    bool is_duet;
    unsigned planned_pairs;
    GPtrArray *pairs; /* the finished ones, oldest first: each a GArray of struct saved_launch */
    GArray *options;  /* struct saved_option: those of `ab` that shape its report */
    GPtrArray *warnings;
};

typedef struct saved_experiment SavedExperiment;

struct saved_experiment *saved_experiment_create(const char *directory);
void saved_experiment_destroy(struct saved_experiment *saved);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SavedExperiment, saved_experiment_destroy)

bool saved_experiment_exists(const char *directory);
bool saved_experiment_write(const struct saved_experiment *saved, GError **error);

/* What it returns has at least one pair, and the same variants in all of them. */
struct saved_experiment *saved_experiment_read(const char *directory, GError **error);

/* The run directory that holds a variant's recordings, within `directory`. */
char *variant_directory(const char *directory, const char *variant);

/* NULL if there is no such variant. */
const struct saved_launch *saved_launch_at(const struct saved_experiment *saved, unsigned pair,
                                           const char *variant);
