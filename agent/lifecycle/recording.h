/* The recording of this process image: its start, its restart in a forked child, and its end. */
#pragma once

#include "base/basics.h"

#include <shiftprof_dump.h>

/* _Fork and raw clone skip the fork handlers: starts the dump of such a child, if this is one. */
void recording_notice_fork(void);

/* Closes the dump. Returns false if there was nothing to close. `executed` may be NULL. */
bool recording_finish(enum dump_status status, const char *executed);

/* Takes up recording again after an exec, or a call to daemon, that failed. */
void recording_resume(void);
