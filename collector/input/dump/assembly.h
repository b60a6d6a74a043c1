#pragma once

#include "input/dump/catalogue.h"
#include "model/run.h"
#include "symbols/symbolizer.h"

/* Reads all of a run's dumps into one account, narrowed to its region if it marks one. */
struct run *assembly_read_run(const struct listed_run *listed, struct symbolizer *symbolizer,
                              bool with_events, GPtrArray *warnings, GError **error);
