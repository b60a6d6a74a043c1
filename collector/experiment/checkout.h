/* The copies of two revisions that `ab --git` builds and runs. The user's repository is only read:
 * each copy is a clone that borrows its objects. */
#pragma once

#include "launch/trial.h"

struct checkout {
    const char *repository;
    const char *commits[2]; /* the second is NULL for the working tree */
    const char *names[2];   /* for messages: "HEAD~1 (0a1b2c3)" */
    const char *copies[2];
    char **environment; /* without the variables that point git at the user's repository */
    int remover_input;
    GPid remover; /* 0 if there is nothing to remove */
};

typedef struct checkout Checkout;

/* TMPDIR, or else a place for temporary files that is on a disk, as the user's tree would be. */
const char *checkout_parent_directory(void);

/* Finds the revisions "OLD[..NEW]" in the repository here, and points the sides at the copies that
 * checkout_build() will make. `checkout` needs checkout_deinit() whatever the result. */
bool checkout_init(struct checkout *checkout, const char *revisions, char **environment,
                   struct side_commands *const sides[2], GError **error);

/* Makes one side's copy, and runs its build. Returns false with no error if halted. */
bool checkout_build(const struct checkout *checkout, unsigned side,
                    const struct side_commands *commands, struct supervisor *supervisor,
                    GError **error);

/* Removes the copies. That also happens if the collector is killed. */
void checkout_deinit(struct checkout *checkout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Checkout, checkout_deinit)
