/* What it takes to call something a change. docs/statistics.md has the method, and the simulation
 * (tests/unit/test_calibration.c) that these figures were set by. */
#pragma once

/* The outcome. */

/* A little under 5%, so that "95%" holds with drift and skew too. */
#define OUTCOME_ALPHA 0.04
/* Few people act on less, and a shared machine seldom shows it. */
#define DEFAULT_MIN_EFFECT 0.02
/* A duet shows far less, and whoever runs one is looking for it. */
#define DUET_MIN_EFFECT 0.005
/* With one run a side there is no interval. An outcome that moved this far is worth explaining. */
#define NOTABLE_CHANGE 0.1

/* Findings. The three searches share a false-alarm rate of under 5%, and each divides its part
 * among its tests (Bonferroni). */
#define HOTSPOTS_ALPHA 0.025
#define COMMON_ALPHA 0.005
#define CALLEES_ALPHA 0.002 /* for each state */

/* Floors: how far apart identical runs can be, as a factor. They stand in for the spread between
 * runs where those are too few to measure it. */

/* A shared machine can slow a whole run, or a disk, by half. */
#define FLOOR_MACHINE 1.6
/* The same, where other evidence says which way the change should go. */
#define FLOOR_EXPECTED 1.15
/* A function's CPU time must pass both: the second, against the rest of the CPU time, cancels the
 * machine's speed, and the first clears a function that stood still while the rest moved. */
#define FLOOR_CPU_ABSOLUTE 1.1
#define FLOOR_CPU_RELATIVE 1.2
/* Two batches keep this power of a floor, since their spread hides the drift between them. */
#define BATCH_FLOOR_POWER 0.85
/* Without sample counts nothing is tested. This only keeps rounding out of the list. */
#define FLOOR_UNTESTED 1.05

/* The least change worth a reader's attention, as a share of the time that is not passive: with
 * interleaved pairs, and without. The more erratic an activity, the larger it is. */
#define LEAST_COMPUTE 0.005, 0.02
#define LEAST_WAIT 0.01, 0.03
#define LEAST_LOCK 0.01, 0.05
#define LEAST_RUNQUEUE 0.05, 0.15
#define LEAST_UNTRACED 0.05, 0.25
#define LEAST_UNTESTED 0.01
/* One time slice lost to another program is this long, so a single run's wait must change more. */
#define LEAST_SECONDS_ONCE 0.01

/* A true change of this many margins passes its test about four times in five. */
#define MARGINS_TO_BE_FOUND 1.3

/* When other programs take a second of CPU from a thread, those that depend on it wait this long.
 */
#define KNOCK_ON 1.5
/* Sampling error is known exactly, so a spread that it explains earns up to these degrees of
 * freedom more. */
#define SAMPLING_DOF 10
/* With fewer samples, the rest of the CPU time is too rough a baseline. */
#define BASELINE_SAMPLES 20
/* One slow call among so few is no pattern, so the least change is multiplied for them. */
#define FEW_CALLS 8
#define FEW_CALLS_STRICTNESS 5
/* From this many calls on, a change in their count is evidence for the change in their time. */
#define COUNTED_CALLS 100

/* Counts that are exact, and still the same for a reader's purposes. */
#define FLOOR_SAME_COUNT 1.05
/* Counts of calls in a fixed time follow the machine's speed, so they must differ by this. */
#define FLOOR_WORK_DONE 1.3

/* Counters. A change reaches the first screen if it is by this factor, and by this much in a run:
 * past what the agent adds, or what a shared machine does to identical runs. */
#define LARGE_PROCESSES 1.5, 20
#define LARGE_PEAK_RSS 1.25, 0x1p24
#define LARGE_ALLOCATED_BYTES 1.5, 0x1p26
#define LARGE_MINOR_FAULTS 1.5, 10000
#define LARGE_MAJOR_FAULTS 2, 100
#define LARGE_VOLUNTARY_SWITCHES 2, 5000
#define LARGE_INVOLUNTARY_SWITCHES 3, 10000
#define LARGE_CYCLES FLOOR_EXPECTED, 1e7
