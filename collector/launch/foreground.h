/* Runs a program as if the collector were not there: on the same terminal and streams, and
 * receiving the signals that are sent to the collector. */
#pragma once

#include "launch/child.h"
#include "launch/output_reader.h"

struct foreground_result {
    int wait_status;
    double ended;                  /* by clock_seconds() */
    struct output_figures figures; /* with the counters of the kernel and the processor too */
    const char *why_no_hardware_counters;
};

/* Given any pattern, the program's output is relayed through pipes,
 * and this returns only once they are closed. */
bool foreground_run(struct child_spec spec, struct output_patterns patterns,
                    struct foreground_result *result, GError **error);
