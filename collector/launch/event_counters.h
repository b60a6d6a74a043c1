/* Counts the processor's events in a program and all its descendants, through perf_event_open. Only
 * user mode is counted, which needs no privilege. */
#pragma once

#include "launch/child.h"
#include "model/counters.h"

enum {
    COUNTED_EVENTS = 3
};

struct counted_event {
    enum counter counter;
    unsigned type, config; /* as perf_event_open takes them */
};

extern const struct counted_event hardware_events[COUNTED_EVENTS];

struct event_counters {
    const struct counted_event *events; /* NULL to count nothing */
    int files[COUNTED_EVENTS];
    int cause; /* the errno for which the first could not be counted, or 0 */
};

/* As child_start(). `counters` needs event_counters_close() whatever the result. */
pid_t event_counters_start_child(struct event_counters *counters,
                                 const struct counted_event *events, const struct child_spec *spec,
                                 GError **error);

/* The counts so far. The rest are unknown. */
struct counters event_counters_read(const struct event_counters *counters);
void event_counters_close(struct event_counters *counters);

/* To follow "because", or NULL if they were counted. */
const char *event_counters_why_not(const struct event_counters *counters);

/* The errno for which this machine would refuse to count it, or 0. */
int event_counters_refusal(unsigned type, unsigned config);

/* Where events outnumber the processor's counters, each is counted only for part of the time. */
double event_counters_scale(double count, double time_enabled, double time_running);
