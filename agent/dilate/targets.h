/* What the speed-up under trial would leave of a stack's time, and of a segment's. */
#pragma once

#include "unwind/walk.h"

#include <shiftprof_dilation.h>

/* NULL in ordinary recording. */
INTERNAL struct dilation *dilation;

/* `call_targets` are those that the call in progress is itself. */
float targets_left_on(const struct walk *walk, unsigned call_targets);

/* The segment that begins where `walk` was taken, or NULL if there is no room for it. */
struct dilation_segment *targets_segment_at(const struct walk *walk, unsigned call);

/* `left_at_start` is for the stack on which the segment began. `segment` may be NULL. */
void targets_add_sample(struct dilation_segment *segment, float left_at_start, float left);
float targets_left_in(const struct dilation_segment *segment, float left_at_start);
