/* Everything that has been found out about a run's addresses. It is both the symbolizer's cache
 * and what a seal stores. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum question {
    QUESTION_CODE,     /* the function at an address, then those inlined into it there */
    QUESTION_CALLEE,   /* the function that the direct call ending at an address goes to */
    QUESTION_VARIABLE, /* the variable at an address */
    /* These concern a whole module, and have the address 0. */
    QUESTION_COMPILER,
    QUESTION_LANGUAGE, /* "go", or nothing */
    QUESTION_CAVEAT,   /* why some of its names are less exact than they could be */
    QUESTION_COUNT
};

/* Strings are names (base/name.h). All but `name` is for code only. */
struct answer_item {
    const char *name;
    const char *file;
    unsigned line;
    bool runtime;
};

struct query {
    const char *subject; /* a name for one build of a module, or for a process's generated code */
    enum question question;
    uint64_t address;
};

struct answer {
    struct query query;
    unsigned count; /* 0 says that there is no such thing */
    struct answer_item items[];
};

/* A set of `struct answer`. */
GHashTable *answers_create(void);

/* NULL if the question has not been answered. */
const struct answer *answers_find(GHashTable *answers, const struct query *query);

/* `items` are struct answer_item. An earlier answer stands, and is the one returned. */
const struct answer *answers_add(GHashTable *answers, const struct query *query,
                                 const GArray *items);

GArray *answer_items_create(void);

/* Appends an item that is only a name, unless that is NULL. */
void answer_items_add_name(GArray *items, const char *name);
