/* Runs a program as if the collector were not there: on the same terminal and streams, and
 * receiving the signals that are sent to the collector. */
#pragma once

#include "launch/child.h"

struct foreground_result {
    int wait_status;
    double ended; /* by clock_seconds() */
    double work;  /* NAN unless the pattern found it */
};

/* Given a `work_pattern` (launch/work_finder.h), the program's output is relayed through pipes,
 * and this returns only once they are closed. */
bool foreground_run(struct child_spec spec, GRegex *work_pattern, struct foreground_result *result,
                    GError **error);
