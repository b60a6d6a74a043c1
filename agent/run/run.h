/* The run that this process belongs to: its directory, and the file that its processes share. */
#pragma once

#include "base/basics.h"

#include <shiftprof_dilation.h>
#include <shiftprof_dump.h>
#include <shiftprof_settings.h>

/* Whether an ancestor, or the collector, has started the run. */
bool run_is_inherited(const struct settings *settings);

/* Whether no ancestor in the run has loaded the agent. */
bool run_is_first_process(const struct settings *settings);

/* Joins that run, or starts one. Returns false, having said why, if there is none to record. */
bool run_join(const struct settings *settings, const char *program, int argc, char **argv);

/* Returns 0 or -errno. */
int run_create_dump(const struct settings *settings, const char *program, int pid);

/* Each tells why this process is not recorded: on standard error if it is the run's first, and
 * otherwise only in the run's file. After a failure its descendants are not recorded either. */
void run_report_failure(int error);
void run_report_instrumented(const char *program, const char *tool);

/* Tells a terminal where a new run goes. */
void run_announce(void);

/* Keeps programs executed from now on from starting their agent. */
void run_close_to_descendants(void);

/* Opens the run directory. Returns a descriptor or -errno. */
int run_open_directory(void);

/* NULL unless `predict --verify` launched this run to be slowed. It needs the dump. */
struct dilation *run_map_dilation(void);

/* These ask the kernel only what no other process of the run has. They need the dump. */
uint32_t run_allowed_milli_cpus(void);
bool run_counter_is_reliable(void);

enum dump_phase run_phase(void);
void run_mark_region(bool inside);

/* Into the dump, for one that is read apart from its directory. */
void run_copy_region(void);
