/* The collector's side of shiftprof_dilation.h. */
#pragma once

#include "launch/planned_run.h"
#include "predict/measurement.h"

#include <shiftprof_dilation.h>

struct dilation_file {
    char *path;
    struct dilation *shared;
    size_t size;
};

typedef struct dilation_file DilationFile;

/* `recorded` is the directory of the recording behind `prediction`. `file` starts as zeros. */
bool dilation_file_create(struct dilation_file *file, const char *path, const char *recorded,
                          const struct prediction *prediction, double reach, GError **error);
void dilation_file_deinit(struct dilation_file *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DilationFile, dilation_file_deinit)

/* Has a run that is about to be launched slowed so. */
bool dilation_file_apply(struct dilation_file *file, const struct planned_run *run, enum arm arm,
                         double stretch, GError **error);
