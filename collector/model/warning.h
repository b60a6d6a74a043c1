/* Something that limits what a result shows. Scripts match the code; people read the message. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum warning_level {
    LEVEL_VOID, /* the outcome does not measure the program, so there is no verdict */
    LEVEL_SERIOUS,
    LEVEL_EXPECTED, /* it only repeats what the user asked for, so `export` and `push` omit it */
    LEVEL_MINOR,    /* it concerns detail, and leaves totals and sites as they are */
};

/* Every code, as docs/warnings.md explains them. Codes are released: they are never renamed. */
/* clang-format off */
#define WARNINGS(X) \
    /* Recordings */ \
    X(INCOMPLETE,             "incomplete",            SERIOUS) \
    X(DAMAGED,                "damaged",               SERIOUS) \
    X(UNCHECKED,              "unchecked",             MINOR) \
    X(UNKNOWN_DATA,           "unknown_data",          SERIOUS) \
    X(UNRECORDED,             "unrecorded",            SERIOUS) \
    X(UNSAMPLED,              "unsampled",             SERIOUS) \
    X(IN_STEP,                "in_step",               SERIOUS) \
    X(TRUNCATED,              "truncated",             SERIOUS) \
    X(SAMPLE_RATE,            "sample_rate",           MINOR) \
    X(OWN_ALLOCATOR,          "own_allocator",         SERIOUS) \
    X(NO_UNWINDER,            "no_unwinder",           SERIOUS) \
    X(NO_SCHEDSTAT,           "no_schedstat",          SERIOUS) \
    X(OVERFLOW,               "overflow",              SERIOUS) \
    X(DISK_FULL,              "disk_full",             SERIOUS) \
    X(RUN_FULL,               "run_full",              SERIOUS) \
    X(WRAPPED,                "wrapped",               MINOR) \
    X(EVENTS_DROPPED,         "events_dropped",        MINOR) \
    X(MIXED_RUNS,             "mixed_runs",            SERIOUS) \
    X(OVER_ACCOUNTED,         "over_accounted",        SERIOUS) \
    X(SYMBOLS,                "symbols",               SERIOUS) \
    X(NO_SYMBOLS,             "no_symbols",            SERIOUS) \
    X(UNEXPLAINED,            "unexplained",           SERIOUS) \
    X(UNWATCHED,              "unwatched",             SERIOUS) \
    X(BUSY_MACHINE,           "busy_machine",          SERIOUS) \
    X(FEW_SAMPLES,            "few_samples",           SERIOUS) \
    /* Imported files, filters and exports */ \
    X(IMPORTED,               "imported",              EXPECTED) \
    X(AMBIGUOUS,              "ambiguous",             SERIOUS) \
    X(SKIPPED,                "skipped",               SERIOUS) \
    X(NEGATIVE,               "negative",              SERIOUS) \
    X(UNNAMED,                "unnamed",               SERIOUS) \
    X(EMPTY,                  "empty",                 SERIOUS) \
    X(FILTERED,               "filtered",              EXPECTED) \
    X(RANGE,                  "range",                 SERIOUS) \
    X(ROUNDED,                "rounded",               SERIOUS) \
    X(LABELS,                 "labels",                SERIOUS) \
    X(REFUSED,                "refused",               SERIOUS) \
    /* Comparisons and experiments */ \
    X(DIFFERENT_WORK,         "different_work",        SERIOUS) \
    X(DIFFERENT_CPUS,         "different_cpus",        SERIOUS) \
    X(DIFFERENT_PARALLELISM,  "different_parallelism", SERIOUS) \
    X(DIFFERENT_SETTINGS,     "different_settings",    SERIOUS) \
    X(DIFFERENT_MACHINE,      "different_machine",     SERIOUS) \
    X(DEBUG_BUILD,            "debug_build",           SERIOUS) \
    X(LABEL_MIX,              "label_mix",             SERIOUS) \
    X(NOT_INTERLEAVED,        "not_interleaved",       SERIOUS) \
    X(TWO_HUMPS,              "two_humps",             SERIOUS) \
    X(TREND,                  "trend",                 SERIOUS) \
    X(FEW_OBSERVATIONS,       "few_observations",      SERIOUS) \
    X(DISK_SPEED,             "disk_speed",            SERIOUS) \
    X(STRIPPED,               "stripped",              SERIOUS) \
    X(CUT_SHORT,              "cut_short",             SERIOUS) \
    X(NOT_RECORDED,           "not_recorded",          SERIOUS) \
    X(PROFILES_MISSING,       "profiles_missing",      SERIOUS) \
    X(SLOWED_BY_AGENT,        "slowed_by_agent",       SERIOUS) \
    X(LEFT_RUNNING,           "left_running",          VOID) \
    X(NOT_FOR_DUET,           "not_for_duet",          VOID) \
    X(SHARED_FILES,           "shared_files",          SERIOUS) \
    /* Predictions */ \
    X(OUTSIDE,                "outside",               SERIOUS) \
    X(ALLOCATOR,              "allocator",             SERIOUS) \
    X(STORAGE,                "storage",               SERIOUS) \
    X(HAND_OVER,              "hand_over",             SERIOUS) \
    X(HOLDERS,                "holders",               SERIOUS) \
    X(NOT_WRAPPED,            "not_wrapped",           SERIOUS) \
    X(TOO_SHORT,              "too_short",             SERIOUS) \
    X(FOLLOWER,               "follower",              SERIOUS) \
    X(TURNS,                  "turns",                 SERIOUS) \
    X(NO_PHASES,              "no_phases",             SERIOUS) \
    X(PACED,                  "paced",                 VOID) \
    X(UNSEEN_WAITS,           "unseen_waits",          VOID) \
    X(ONLY_WAITS,             "only_waits",            SERIOUS)
/* clang-format on */

enum warning_code {
#define X(id, ...) WARNING_##id,
    WARNINGS(X)
#undef X
    WARNING_COUNT
};

struct warning {
    enum warning_code code;
    const char *message;
};

const char *warning_name(enum warning_code code);
enum warning_level warning_level(enum warning_code code);

/* WARNING_COUNT if there is no such code. */
enum warning_code warning_named(const char *name);

GPtrArray *warnings_create(void);
bool warnings_have(const GPtrArray *warnings, enum warning_code code);
bool warnings_have_level(const GPtrArray *warnings, enum warning_level level);

/* Adds a warning, unless the same one is there already. The message is whole sentences. */
void warnings_add(GPtrArray *warnings, enum warning_code code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void warnings_add_all(GPtrArray *warnings, const GPtrArray *more);

/* Adds those of the two sides of a comparison. One that only one side has says which. */
void warnings_add_sides(GPtrArray *warnings, const GPtrArray *before, const GPtrArray *after);
