/* Predictions as JSON documents. Each function returns a new reference. */
#pragma once

#include "analysis/prediction.h"

#include <jansson.h>

json_t *prediction_json(const struct prediction *prediction, const GPtrArray *input_warnings);
json_t *ranking_json(const struct ranking *ranking, const GPtrArray *input_warnings);
