/* Functions that were renamed, moved or inlined between A and B. None of these saves anything, so
 * A's call paths are rewritten in B's terms before the sides are compared. */
#pragma once

#include "compare/aliases.h"

enum move_kind {
    MOVE_RENAMED,    /* `from` is now called `to` */
    MOVE_NEW_CALLER, /* `from`, the same as `to`, left `old_caller` for `new_caller` */
    MOVE_INLINED,    /* `from` is now part of `to`, or of its caller if the two are the same */
    MOVE_EXTRACTED,  /* `to` was part of `from`, or of its caller if the two are the same */
};

struct move {
    enum move_kind kind;
    const char *from, *to;
    const char *old_caller, *new_caller;
    double weight[SIDE_COUNT]; /* with its callees */
};

/* A new account of both sides in which moves cancel out. Adds each `struct move` to `moves`, an
 * array that frees its members with g_free(). `aliases` must outlive the result. */
struct aggregate *moves_reconcile(struct aggregate request, struct aliases *aliases,
                                  GPtrArray *moves, GPtrArray *warnings);

const char *move_kind_name(enum move_kind kind);
