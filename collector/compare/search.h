/* The search for findings, shared by its stages. Only compare/findings.c starts one. */
#pragma once

#include "compare/change_test.h"
#include "compare/findings.h"

struct search {
    const struct aggregate *aggregate;
    const struct findings_rules *rules;
    struct findings *findings;
    struct change_test test;
    GPtrArray *entries;  /* those that may become findings */
    GPtrArray *hotspots; /* the same, grouped */
};

/* Makes a finding of the entries, and adds it to `shrank` or `grew`. */
struct finding *search_claim(struct search *search, GPtrArray *entries, const char *function,
                             struct test_result result);

/* Adds the entries to `slack`, where they count for nothing. */
void search_set_aside(struct search *search, GPtrArray *entries, struct test_result result);

/* A new array of those entries that are part of no finding yet. */
GPtrArray *search_unclaimed(const struct search *search, const GPtrArray *entries);

/* The deepest function in and under which most of these entries' change lies, or NULL. */
const char *search_explaining_function(const GPtrArray *entries);

/* Finds changes that are spread over a function's callees, or over all of the CPU time. */
void search_spread_changes(struct search *search);

/* Finds the waiting that took the place of work or held it up, and sets the rest aside. */
void search_waits(struct search *search);
