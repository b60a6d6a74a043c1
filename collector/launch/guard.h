/* A process that kills the collector's jobs if the collector itself is killed, and so cannot. */
#pragma once

/* Returns the descriptor to tell it things by, or -1 if it could not start. It ends when that is
 * closed. Call this before adopting orphans: the guard must not be one of them. */
int guard_start(void);

void guard_add_session(int guard, int session);

/* Once they have all ended, as their numbers may then be reused. */
void guard_forget_sessions(int guard);
