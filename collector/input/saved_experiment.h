/* The directory that `ab` leaves: experiment.json, and run directories beside it.
 * docs/experiments.md describes the format, which every later release must read. */
#pragma once

#include "base/error.h"

/* The launches of one pair. Each A is followed by its B. */
enum pair_role {
    ROLE_A, /* these two give the outcome */
    ROLE_B,
    ROLE_PROFILED_A,
    ROLE_PROFILED_B,
    ROLE_CONTROL_A, /* these two both run command A */
    ROLE_CONTROL_B,
    ROLE_COUNT,
};

struct saved_launch {
    double started, elapsed, work; /* `elapsed` is 0 if the launch was not made */
    const char *run;               /* the id of its recording, or NULL */
};

struct saved_pair {
    struct saved_launch launches[ROLE_COUNT];
};

struct saved_option {
    const char *name, *value;
};

/* Strings are names (base/name.h). */
struct saved_experiment {
    char *directory;
    const char *command_a, *command_b;
    unsigned planned_pairs;
    GArray *pairs;   /* struct saved_pair: the finished ones, oldest first */
    GArray *options; /* struct saved_option: those of `ab` that shape its report */
    GPtrArray *warnings;
};

typedef struct saved_experiment SavedExperiment;

struct saved_experiment *saved_experiment_create(const char *directory);
void saved_experiment_destroy(struct saved_experiment *saved);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SavedExperiment, saved_experiment_destroy)

bool saved_experiment_exists(const char *directory);
bool saved_experiment_write(const struct saved_experiment *saved, GError **error);

/* What it returns has at least one pair, and each of its roles in all pairs or in none. */
struct saved_experiment *saved_experiment_read(const char *directory, GError **error);

/* The run directory that holds a role's recordings, within `directory`. */
char *role_directory(const char *directory, enum pair_role role);

static inline bool role_runs_b(enum pair_role role)
{
    return role == ROLE_B || role == ROLE_PROFILED_B;
}

static inline bool role_is_profiled(enum pair_role role)
{
    return role == ROLE_PROFILED_A || role == ROLE_PROFILED_B;
}

static inline const struct saved_launch *saved_launch_at(const struct saved_experiment *saved,
                                                         unsigned pair, enum pair_role role)
{
    return &g_array_index(saved->pairs, struct saved_pair, pair).launches[role];
}
