/* The pieces that every command's JSON is made of. Each function returns a new reference. */
#pragma once

#include "model/run.h"

#include <jansson.h>
#include <stdio.h>

/* An object that holds the schema's version. */
json_t *json_document(void);

/* Prints a document and releases it. */
void json_print(json_t *document, FILE *out);

/* The same with one more member, a long list that is made and printed an item at a time. */
void json_print_with_list(json_t *document, const char *key, const GPtrArray *items,
                          json_t *(*from_item)(const void *item), FILE *out);

/* Null if unknown. A count is an integer if it is whole. */
json_t *json_from_number(double number);
json_t *json_from_count(double count);
json_t *json_from_name(const char *name);
json_t *json_from_series(const GArray *series);
json_t *json_from_interval(double low, double high);

/* Function names, root first. */
json_t *json_from_stack(const struct stack *stack);

json_t *json_from_ledger(const double ledger[STATE_COUNT]);
json_t *json_from_warnings(const GPtrArray *warnings);

/* Sets a member, and takes the reference to its value. */
#define json_put json_object_set_new
