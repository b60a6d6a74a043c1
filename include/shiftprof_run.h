/* How the processes of one run, and the collector that launched them, find each other.
 *
 * SHIFTPROF_RUN holds "ID:OUT_HASH:DIRECTORY". The first process sets it, unless the collector
 * has, and its descendants join that run for as long as SHIFTPROF_OUT stays the same. ID and
 * OUT_HASH are 16 hexadecimal digits, and DIRECTORY is absolute. An ID of zero means
 * that the run is not being recorded. The agent passes it on with "+" for the second ":", which
 * tells descendants that they are not the first to load it, and must not write to standard error.
 */
#pragma once

#include <stdint.h>

#define RUN_VARIABLE "SHIFTPROF_RUN"

/* DIRECTORY/ID.run holds a `struct run_file`, mapped by every process. It begins as zeros. */
#define RUN_FILE_SUFFIX ".run"

/* DIRECTORY/binaries/KEY is a kept copy of a module, by build id or its stand-in. */
#define RUN_BINARIES "binaries"

struct run_file {
    uint64_t bytes_used;
    uint64_t processes_dropped; /* that could not create a dump */
    uint64_t region_begin_ns;   /* CLOCK_MONOTONIC, or 0 until then; set by anyone */
    uint64_t region_end_ns;
    uint32_t first_error; /* the errno for which a process was first dropped */
    uint32_t
        processes_instrumented; /* left alone for valgrind, or for Thread- or MemorySanitizer */
    /* So that each process need not ask the kernel: the agent's alone, and 0 until known. */
    uint64_t cpu_quota; /* a hash of a list of cgroups in the high half; their quota in the low */
    uint32_t clock_source;    /* 1 if the kernel trusts the processor's counter, 2 if not */
    uint32_t processes_check; /* the sum of the two counts of processes above */
    /* Each edge's time with every bit flipped, stored after it; 0 in files from older agents. */
    uint64_t region_begin_check, region_end_check;
    uint64_t own_minor_faults, own_major_faults; /* the agent's: starting, and growing dumps */
    /* Set by the launcher where Yama lets a process be read only by one that it has named. */
    uint32_t watcher_pid, watcher_pid_namespace; /* the second is its inode */
    uint64_t is_dilated;                         /* see shiftprof_dilation.h */
    uint64_t reserved[3];
};

/* FNV-1a of SHIFTPROF_OUT, which counts as "" when unset. */
static inline uint64_t run_out_hash(const char *out)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (; out && *out; out++)
        hash = (hash ^ (unsigned char)*out) * 0x100000001b3;
    return hash;
}
