/* One line on standard error that shows how far a long task has come, if a person is looking. */
#pragma once

#include <stdbool.h>

struct progress {
    bool visible;
};

struct progress progress_open(void);

/* `share` and `seconds_left` are NAN while unknown. */
void progress_show(const struct progress *progress, const char *activity, double share,
                   double seconds_left);
void progress_clear(const struct progress *progress);
