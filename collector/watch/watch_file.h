/* Writes ID.watch (docs/dump-format.md). It is only appended to, and is readable after each flush.
 */
#pragma once

#include "watch/unwind.h"

#include <xxhash.h>

struct watch_file {
    char *path;
    int fd;    /* -1 until there is something to write */
    int error; /* the errno for which writing stopped: EFBIG at the size limit */
    struct dump_header header;
    GByteArray *unwritten;
    XXH3_state_t *hash; /* of the records written */
    GHashTable *texts, *modules;
};

/* The sites of one process image. */
struct watch_image {
    struct watch_file *file;
    uint32_t pid;
    uint64_t start_ns;
    GHashTable *records; /* each one's bytes to its ref, so that it is written once */
    GHashTable *merged;  /* a site to the samples of it that are not written yet */
};

/* All that the watcher saw of a thread at one moment. */
struct sighting {
    dump_ref thread;
    struct wait_description wait;
    struct held_locks held;
    struct remote_stack stack;
};

void watch_file_init(struct watch_file *file, const char *directory, uint64_t run_id, unsigned hz);
void watch_file_flush(struct watch_file *file);
void watch_file_close(struct watch_file *file);

void watch_image_init(struct watch_image *image, struct watch_file *file,
                      const struct dump_header *header);
void watch_image_deinit(struct watch_image *image);

/* The DUMP_BLOCKED record for it, or 0 if the file takes no more. */
dump_ref watch_image_site(struct watch_image *image, const struct sighting *sighting);

/* `samples` needs no head. */
void watch_image_add(struct watch_image *image, struct dump_blocked_samples samples);

/* Passes on the merged samples that began long enough before `now_ns` to take no more. */
void watch_image_flush(struct watch_image *image, uint64_t now_ns);
