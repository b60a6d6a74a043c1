#include "symbols/seal_file.h"

#include "base/file.h"
#include "model/warning.h"
#include "symbols/seal_format.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#define SEAL_NAME "names.seal"

enum {
    LARGEST_SEAL = 1 << 28
};

/* Returns 0 or an errno value. A missing seal is a sound and empty one. */
static int read_seal(const char *path, GHashTable *answers, enum seal_state *state)
{
    struct stat status;
    size_t size;
    g_autofree char *text = regular_file_read(path, LARGEST_SEAL, &size, &status);
    if (text) {
        *state = seal_format_read(text, size, answers);
        return 0;
    }
    bool is_missing = errno == ENOENT || errno == ENOTDIR;
    *state = is_missing ? SEAL_SOUND : SEAL_DAMAGED;
    return is_missing || errno == EINVAL || errno == EFBIG ? 0 : errno;
}

void seal_file_load(const char *directory, GHashTable *answers, GPtrArray *warnings)
{
    g_autofree char *path = g_build_filename(directory, SEAL_NAME, NULL);
    enum seal_state state;
    int cause = read_seal(path, answers, &state);
    if (cause)
        warnings_add(warnings, WARNING_SYMBOLS,
                     "%s cannot be read (%s), so names come from the binaries.", path,
                     g_strerror(cause));
    else if (state == SEAL_NEWER)
        warnings_add(
            warnings, WARNING_SYMBOLS,
            "A newer shiftprof wrote %s, so names come from the binaries. Upgrade to use it.",
            path);
    else if (state == SEAL_DAMAGED)
        warnings_add(warnings, WARNING_DAMAGED,
                     "%s is damaged, so names come from the binaries. Where those are, repair it "
                     "with: shiftprof seal %s",
                     path, directory);
}

bool seal_file_store(const char *directory, GHashTable *answers, GError **error)
{
    AUTO_CLOSE int lock = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0 || access(directory, W_OK) != 0)
        return fail(error, "cannot write in %s: %s. Seal a copy of the run in a writable place.",
                    directory, g_strerror(errno));
    /* Repetitions may end together. Where the file system has no locks, the last one wins. */
    flock(lock, LOCK_EX);
    g_autofree char *path = g_build_filename(directory, SEAL_NAME, NULL);
    enum seal_state state;
    int cause = read_seal(path, answers, &state);
    if (cause)
        return fail(error, "cannot read %s: %s. Seal as the user who recorded.", path,
                    g_strerror(cause));
    if (state == SEAL_NEWER)
        return fail(error, "a newer shiftprof wrote %s. Upgrade to add to it.", path);
    /* A damaged seal may be the last trace of a binary, so it is set aside. */
    g_autofree char *aside = g_strconcat(path, ".damaged", NULL);
    if (state == SEAL_DAMAGED && rename(path, aside) != 0)
        return fail(error, "cannot move %s aside: %s.", path, g_strerror(errno));
    g_autoptr(GString) text = seal_format_write(answers);
    if (text->len > LARGEST_SEAL)
        return fail(error, "cannot write %s: %s.", path, g_strerror(EFBIG));
    return file_replace(path, text->str, text->len, S_IRUSR | S_IWUSR, error);
}
