/* What the options of `ab` ask it to run. */
#pragma once

#include "cli/command.h"
#include "launch/trial.h"

extern const struct option_spec plan_option_specs[];

struct plan {
    const struct arguments *arguments;
    const char *directory;
    struct side_commands a, b;
    unsigned pairs; /* 0 to pick a number from pilot runs */
    unsigned warmups;
    bool control, duet, ignores_failure;
    const char *revisions;      /* as --git gave them, or NULL */
    GPtrArray *inputs;          /* strings, taken in turn; may be empty */
    double time_limit, timeout; /* seconds, or INFINITY */
    struct output_patterns patterns;
    char **environment;
};

typedef struct plan Plan;

/* `plan` needs plan_deinit() whatever the result. */
bool plan_read(struct plan *plan, const struct arguments *arguments, GError **error);
void plan_deinit(struct plan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_deinit)

/* The input of a pair, or NULL. */
const char *plan_input(const struct plan *plan, unsigned pair);

/* The seconds to plan for. */
double plan_budget(const struct plan *plan);
