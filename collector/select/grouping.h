/* Adds time up by something other than function. It renames the frames of a profile, so whatever
 * works on functions (a table, a diff with its statistics, a flame graph) works on the groups. */
#pragma once

#include "base/error.h"
#include "model/profile.h"

enum grouping_kind {
    /* Each frame belongs to a group, so paths become paths of groups. */
    GROUP_BY_FUNCTION,
    GROUP_BY_FILE,
    GROUP_BY_MODULE,
    GROUP_BY_NAMESPACE,
    /* Each site belongs to a group. */
    GROUP_BY_THREAD,
    GROUP_BY_PROCESS,
    GROUP_BY_LOCK,
    GROUP_BY_OP,
    GROUP_BY_STATE,
    GROUP_BY_LABEL,
};

struct grouping {
    enum grouping_kind kind;
    const char *name; /* as a heading: "module", or a label's key */
    bool keeps_paths; /* a site's group becomes the root of its path, not the whole of it */
};

/* `text` is a kind's name, or "label:KEY". */
bool grouping_parse(struct grouping *grouping, const char *text, GError **error);

void grouping_apply(const struct grouping *grouping, struct profile *profile);

/* What qualifies a function's name, as a name: "std::vector<int>", "net/http". NULL if nothing. */
const char *grouping_namespace(const char *function);
