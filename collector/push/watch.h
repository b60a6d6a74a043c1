/* Waits beside a program that is being recorded. */
#pragma once

#include "model/profile.h"

/* From now on, the first SIGINT or SIGTERM only ends the watch. A second one kills. */
void watch_catch_signals(void);
bool watch_was_interrupted(void);

/* Whether a process that had not ended when the profile was read is running on this machine. */
bool watch_is_running(const struct profile *profile);

/* Returns early on a signal, and with `until_it_stops`, once the program is not running. */
void watch_wait(const struct profile *profile, double seconds, bool until_it_stops);
