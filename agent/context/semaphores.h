/* A semaphore that a thread takes and then gives back guards something, as a lock with several
 * places does. One that only passes signals is not held. Use tells them apart. */
#pragma once

#include "base/basics.h"

/* `count` is what the semaphore had just before. */
void semaphores_note_taken(const void *semaphore, unsigned count);

/* Returns its capacity if that is news for the dump, or else 0. */
unsigned semaphores_note_post(const void *semaphore);
