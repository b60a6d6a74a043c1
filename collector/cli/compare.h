/* What `diff` and `ab` share: the options of a comparison, its printing and its exit status. */
#pragma once

#include "cli/command.h"
#include "compare/comparison.h"

extern const struct option_spec compare_option_specs[];

enum compare_form {
    COMPARE_TEXT,
    COMPARE_JSON,
    COMPARE_MARKDOWN,
};

struct compare_options {
    struct comparison_options comparison;
    double work[SIDE_COUNT]; /* units done in each run, as --work gave them; else NAN */
    bool has_metric;         /* by --metric or --duet */
    enum compare_form form;
    unsigned failing_verdicts; /* a bit for each verdict that fails the gate */
    bool bisect;
    const struct arguments *arguments; /* for --html */
};

/* Needs no inputs, so that a mistake is found before anything is run. */
bool compare_options_parse(struct compare_options *options, const struct arguments *arguments,
                           GError **error);

/* The rules for judging these runs: without --metric, a figure that all of them report, by
 * --metric-from, is the outcome. */
struct outcome_rules compare_options_rules(const struct compare_options *options,
                                           const GPtrArray *a, const GPtrArray *b);

/* Compares, prints to standard output, and returns the exit status. `experiment` may be NULL.
 * Work given in the options is stored in the runs. */
int compare_and_print(struct profile *a, struct profile *b, struct experiment *experiment,
                      const struct compare_options *options, GError **error);
