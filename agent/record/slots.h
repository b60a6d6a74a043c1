/* The agent's memory for threads. It is never unmapped, but passes to a later thread, so any thread
 * may read it. Lock-free. */
#pragma once

#include "base/basics.h"

struct thread;

/* NULL if there is no more. */
struct thread *slots_reserve(void);
void slots_mark_recording(const struct thread *thread);
void slots_release(const struct thread *thread);

/* Slots are numbered below this. */
unsigned slots_count(void);
bool slots_is_free(unsigned slot);

/* NULL unless the slot's thread is being recorded. */
struct thread *slots_recording_thread(unsigned slot);

/* For a forked child. `kept` may be NULL. */
void slots_release_all_but(const struct thread *kept);
