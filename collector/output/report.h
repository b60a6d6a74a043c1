/* What `report` prints. */
#pragma once

#include "analysis/summary.h"
#include "output/terminal.h"

void report_print(const struct summary *summary, const struct terminal *terminal);
void report_print_json(const struct summary *summary, FILE *out);
