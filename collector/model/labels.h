/* A set of labels is one name, "key=value,key=value", sorted by key. NULL is the empty set. */
#pragma once

/* The union of two lists in any order; `second` wins where both have a key. */
const char *labels_merge(const char *first, const char *second);

/* The value of `key` as a name, or NULL. */
const char *labels_value(const char *labels, const char *key);
