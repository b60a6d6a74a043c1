/* Predictions in words. */
#pragma once

#include "analysis/prediction.h"
#include "output/terminal.h"

void prediction_text(const struct terminal *terminal, const struct prediction *prediction);
void ranking_text(const struct terminal *terminal, const struct ranking *ranking);
