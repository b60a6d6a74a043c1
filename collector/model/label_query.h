/* Conditions on labels. Every key named must have one of the values given for it. */
#pragma once

#include "base/error.h"

/* Ordered from worst to best. */
enum label_match {
    LABELS_DIFFER,
    LABELS_SILENT, /* nothing contradicts the query, but a key is missing */
    LABELS_MATCH,
};

struct label_query {
    GHashTable *values; /* a key to the set of its values, all names */
    GString *text;      /* the conditions as they were given */
};

void label_query_init(struct label_query *query);
void label_query_deinit(struct label_query *query);

/* `conditions` is "key=value" or "key=value,key=value". */
bool label_query_add(struct label_query *query, const char *conditions, GError **error);

/* An empty or NULL query matches everything. */
enum label_match label_query_match(const struct label_query *query, const char *labels);
