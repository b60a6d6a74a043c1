/* Drops sites from a run, and keeps the rest of it in step with those that stay. */
#pragma once

#include "model/run.h"

typedef bool site_test(const struct site *site, void *data);

enum selection_scope {
    SELECTION_WHOLE_ROWS, /* the test looks only at state and thread: ledgers keep their figures */
    SELECTION_ANY,        /* ledgers become the sums of the sites that stay */
};

/* Events and ops' details go with their sites, and so do threads that have no time left.
 * Returns whether any site was dropped. */
bool selection_keep_sites(struct run *run, site_test *keep, void *data, enum selection_scope scope);
