/* Sites and ops as JSON, alike in `report` and `diff`. Each function returns a new reference. */
#pragma once

#include "aggregate/latency.h"
#include "aggregate/overview.h"
#include "render/json/json.h"

json_t *json_from_site(const struct entry *entry, const struct amount *amount);

/* A site of one side, with the callers, files and so on that make it up. */
json_t *json_from_hotspot(const struct hotspot *hotspot);

json_t *json_from_amount(const struct amount *amount);

/* Null for NULL. */
json_t *json_from_latency(const struct latency *latency);

/* Null for another tool's profile, which has no ledger. */
json_t *json_from_overview_ledger(const struct overview *overview);

/* An object of a run's provenance. */
json_t *json_from_facts(const struct run *run);

/* All of them, and those that concern memory. */
json_t *json_from_counters(const struct counters *counters);
json_t *json_from_memory(const struct counters *counters);
