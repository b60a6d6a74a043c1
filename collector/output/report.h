/* What `report` prints. */
#pragma once

#include "analysis/summary.h"
#include "output/json.h"
#include "output/terminal.h"

void report_print(const struct summary *summary, const struct terminal *terminal);
json_t *report_json(const struct summary *summary);
