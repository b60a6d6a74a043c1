/* Predictions in words. */
#pragma once

#include "predict/prediction.h"
#include "report/document.h"

void prediction_sections(GPtrArray *document, const struct prediction *prediction);
void ranking_sections(GPtrArray *document, const struct ranking *ranking);
