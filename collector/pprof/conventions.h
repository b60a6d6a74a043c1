/* How a pprof file carries what its format has no field for. The writer and the reader share this,
 * so that an export reads back as it was. */
#pragma once

/* A file's first comment begins so if shiftprof wrote it. */
#define PPROF_SIGNATURE "shiftprof "

#define PPROF_SAMPLES_COLUMN "samples"
#define PPROF_CALLS_COLUMN "calls"

/* Labels that other profilers set too. */
#define PPROF_THREAD_NAME "thread_name"
#define PPROF_THREAD_ID "thread_id"
#define PPROF_PROCESS_NAME "process_name"
#define PPROF_PROCESS_ID "process_id"

/* Labels that mean this only in shiftprof's own files. */
#define PPROF_STATE "state"
#define PPROF_OP "op"
#define PPROF_CALL "call"
#define PPROF_LOCK "lock"
#define PPROF_HOLDER "holder"
#define PPROF_FILE "file"

/* Put before a user's label that has one of the names above. */
#define PPROF_USER_PREFIX "label_"
