#include "experiment/dilation_file.h"

#include "base/each.h"
#include "base/file.h"
#include "input/dump/function_code.h"
#include "input/launch_notes.h"
#include "model/call.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Its blocks are claimed now, since an agent that touched a page without one would be killed. */
static bool map(struct dilation_file *file, GError **error)
{
    AUTO_CLOSE int fd = open(file->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    void *shared = MAP_FAILED;
    if (fd >= 0 && (errno = posix_fallocate(fd, 0, (off_t)file->size)) == 0)
        shared = mmap(NULL, file->size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (shared == MAP_FAILED)
        return fail(error, "cannot write %s: %s.", file->path, g_strerror(errno));
    file->shared = shared;
    return true;
}

bool dilation_file_create(struct dilation_file *file, const char *path, const char *recorded,
                          const struct prediction *prediction, double reach, GError **error)
{
    const struct speedup *speedups = (const void *)prediction->speedups->data;
    const char *functions[DILATION_MAX_TARGETS];
    unsigned count = prediction->speedups->len;
    for (unsigned i = 0; i < count; i++)
        functions[i] = speedups[i].function;
    g_autoptr(GArray) ranges = function_code_find(recorded, functions, count);
    file->path = g_strdup(path);
    file->size = sizeof *file->shared + ranges->len * sizeof *file->shared->ranges;
    if (!map(file, error))
        return false;

    struct dilation *shared = file->shared;
    shared->version = DILATION_VERSION;
    unsigned found = 0;
    FOR_EACH_ITEM (struct dilation_range, range, ranges) {
        shared->ranges[shared->range_count++] = *range;
        found |= range->targets;
    }
    for (unsigned i = 0; i < count; i++) {
        shared->left[i] = (float)(1 - reach * speedups[i].cut);
        shared->least_left = MIN(i ? shared->least_left : 1, shared->left[i]);
        for (unsigned row = 0; call_in_row(row); row++) {
            shared->call_targets[row] |= (call_in_row(row) == functions[i]) << i;
            found |= shared->call_targets[row];
        }
        if (!(found >> i & 1))
            return fail(error,
                        "%s has no machine code in a file, so an experiment cannot find it. "
                        "Leave out --verify for the model's answer: it is recorded in %s.",
                        functions[i], recorded);
    }
    return true;
}

void dilation_file_deinit(struct dilation_file *file)
{
    if (file->shared) {
        munmap(file->shared, file->size);
        unlink(file->path);
    }
    g_free(file->path);
}

static void forget_waits(struct dilation_waits *waits, enum arm arm)
{
    if (arm != ARM_TREATMENT)
        *(arm == ARM_PLAIN ? &waits->plain : &waits->control) = (struct dilation_total){0};
}

bool dilation_file_apply(struct dilation_file *file, const struct planned_run *run, enum arm arm,
                         double stretch, GError **error)
{
    file->shared->stretch = arm == ARM_PLAIN ? 1 : (float)stretch;
    file->shared->is_control = arm != ARM_TREATMENT;
    file->shared->computing = (struct dilation_computing){0};
    forget_waits(&file->shared->wake_ups, arm);
    for (size_t i = 0; i < G_N_ELEMENTS(file->shared->segments); i++)
        forget_waits(&file->shared->segments[i].waits, arm);
    g_autofree char *path = run_path(run->directory, run->id, DILATION_SUFFIX);
    if (link(file->path, path) != 0)
        return fail(error, "cannot link %s: %s. Name another directory with -o.", path,
                    g_strerror(errno));
    return planned_run_dilate(run, error);
}
