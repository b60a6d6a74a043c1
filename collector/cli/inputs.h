/* The options that every reading command shares, and the loading of its inputs under them. */
#pragma once

#include "cli/command.h"
#include "model/profile.h"

/* Filters and grouping. */
extern const struct option_spec input_option_specs[];

/* Those that concern one side, for commands that compare two. */
extern const struct option_spec input_side_option_specs[];

enum input_side {
    INPUT_ONLY,
    INPUT_BEFORE,
    INPUT_AFTER,
};

/* Finds a mistake in these options without loading anything. */
bool inputs_check_options(const struct arguments *arguments, GError **error);

/* Loads `path`, and applies the filters and grouping in `arguments` that concern this side. */
struct profile *inputs_load(const struct arguments *arguments, const char *path,
                            enum input_side side, bool with_events, GError **error);

/* Whether `path` alone is to be loaded as both sides: because the options tell two apart, or
 * because it is a two-column folded file. */
bool inputs_has_two_sides(const struct arguments *arguments, const char *path);

/* One input, or the two sides of a comparison. */
struct sides {
    struct profile *a;
    struct profile *b; /* NULL for one input */
};

typedef struct sides Sides;

void sides_deinit(struct sides *sides);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sides, sides_deinit)

enum input_use {
    INPUT_TO_SHOW,   /* under --by thread and the like, a site's group stands in for its path */
    INPUT_TO_EXPORT, /* the group becomes the root of the path */
};

/* `b` may be NULL. */
bool inputs_load_paths(struct sides *sides, const struct arguments *arguments, const char *a,
                       const char *b, enum input_use use, GError **error);

/* Loads the one or two operands from `first` on. */
bool inputs_load_sides(struct sides *sides, const struct arguments *arguments, unsigned first,
                       enum input_use use, GError **error);

/* A new array of both sides' warnings. */
GPtrArray *sides_warnings(const struct sides *sides);

/* For commands that only pass data on: writes to standard error what the user may not know. */
void inputs_notice_warnings(const GPtrArray *warnings);
