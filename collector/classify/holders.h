/* Where a lock that hides its holders may be held: in the functions that wait for it or release it.
 */
#pragma once

#include "model/run.h"

/* Gives the sites in those functions a guessed hold. bottleneck/locks.c says what that is worth. */
void holders_guess(struct run *run);
