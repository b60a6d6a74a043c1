/* Predictions in words. */
#pragma once

#include "predict/measurement.h"
#include "report/document.h"

/* `measurement` may be NULL. */
void prediction_sections(GPtrArray *document, const struct prediction *prediction,
                         const struct measurement *measurement);
void ranking_sections(GPtrArray *document, const struct ranking *ranking);
