/* Each command's JSON (docs/json.md), as a new reference. */
#pragma once

#include "aggregate/summary.h"
#include "compare/comparison.h"
#include "predict/measurement.h"
#include "render/json/json.h"
#include "report/breakdown.h"

json_t *comparison_json(const struct comparison *comparison);
json_t *breakdown_json(const struct breakdown_view *view);
json_t *prediction_json(const struct prediction *prediction, const struct measurement *measurement,
                        const GPtrArray *input_warnings);
json_t *ranking_json(const struct ranking *ranking, const GPtrArray *input_warnings);

/* This one is printed as it is made, since its list of sites can be very long. */
void summary_print_json(const struct summary *summary, FILE *out);
