/* What the speed-up under trial would leave of a stack's time, and of a segment's. */
#pragma once

#include "unwind/walk.h"

#include <shiftprof_dilation.h>

/* NULL in ordinary recording. */
INTERNAL struct dilation *dilation;

static inline bool is_plain_launch(void)
{
    return dilation->stretch == 1;
}

/* `call_targets` are those that the call in progress is itself. */
float targets_left_on(const struct walk *walk, unsigned call_targets);

/* The segment that begins where `walk` was taken, or NULL if there is no room for it. */
struct dilation_segment *targets_segment_at(const struct walk *walk, unsigned call);

/* Where a thread is. Segments that begin alike may still differ by thread, or as a run goes on. */
struct position {
    struct dilation_segment *segment; /* or NULL */
    float left_at_start;              /* of the stack on which it began */
    unsigned thread;
    uint64_t progress_ns; /* what the thread has run of its own */
};

void targets_add_sample(struct position position, float left);
float targets_left_in(struct position position);

/* A device or a CPU that is left idle is slower to answer. This takes out of a wait what that adds
 * to the control's. */
uint64_t targets_as_plain_wait(struct dilation_waits *waits, uint64_t ns);
