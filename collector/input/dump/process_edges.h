/* The CPU time of a process before its agent began to record, and after it stopped: fork, exec, the
 * loader and libraries' constructors; and the kernel's work at exit. */
#pragma once

#include "input/dump/image.h"

struct process_edges {
    GArray *images;
    GHashTable *cpu_so_far; /* a pid to the CPU clock at the end of its latest image */
    uint32_t first_pid;
    double kernels_total; /* of the first process and all that it waited for, as it saw them */
};

void process_edges_init(struct process_edges *edges);
void process_edges_deinit(struct process_edges *edges);

/* How long before its dump's start the run's first process began. */
uint64_t process_edges_lead_ns(const struct dump_file *first);

/* For each image in turn. `reading` is that of its first thread. */
void process_edges_note(struct process_edges *edges, const struct image *image,
                        const struct thread_reading *reading);

/* Each adds to closed ledgers. */
void process_edges_add_starts(const struct process_edges *edges, struct run *run, bool with_events);

/* Shares out what the run's CPU time lacks of the kernel's figure, so every process must have been
 * recorded. `launchers_total` is a better such figure, or NAN. */
void process_edges_add_exits(const struct process_edges *edges, struct run *run,
                             double launchers_total, bool with_events);
