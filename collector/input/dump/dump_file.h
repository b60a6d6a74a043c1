/* A dump in memory, with its records checked. Nothing in the file is trusted: a record is handed
 * out only if it lies whole in the file, has the tag expected, and passes its checksum
 * where the dump has them. */
#pragma once

#include "base/error.h"

#include <shiftprof_dump.h>

enum dump_fault {
    DUMP_FAULT_NONE,
    DUMP_FAULT_UNREADABLE,
    DUMP_FAULT_NEWER,
    DUMP_FAULT_NO_HEADER, /* its process died, or has only just started, before writing a header */
};

struct dump_file {
    const char *path, *raw_path; /* to print, and to open */
    struct dump_header header;
    uint64_t read_at_ns;      /* if its process was alive then; otherwise 0 */
    const char *damage;       /* what is wrong with it, or NULL */
    unsigned unknown_records; /* of kinds that a later release added */
    GHashTable *copies;       /* of the records that had to be lengthened, by ref */
    uint64_t *words;
    size_t word_count;
    uint8_t *starts_record; /* a bit for each word */
    GArray *refs;           /* of the usable records, in file order */
};

typedef struct dump_file DumpFile;

enum dump_fault dump_file_read_header(const char *path, struct dump_header *header, GError **error);

/* Whether its process is running now. */
bool dump_file_is_live(const char *path);

/* Cuts the file to the size used, if its process died without doing so. */
void dump_file_cut_if_dead(const char *path);

struct dump_file *dump_file_load(const char *path, GError **error);
void dump_file_destroy(struct dump_file *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DumpFile, dump_file_destroy)

/* NULL unless `ref` is a usable record with that tag. If it is shorter than `size`, which is 0
 * or its structure's, the rest reads as zeros. */
const void *dump_file_record(const struct dump_file *file, dump_ref ref, enum dump_tag tag,
                             size_t size);

/* The next such record from `*position`, which starts at 0. */
const void *dump_file_next(const struct dump_file *file, unsigned *position, enum dump_tag tag,
                           size_t size);

dump_ref dump_file_ref_of(const struct dump_file *file, const void *record);
size_t dump_record_size(const void *record);

/* The string at `*cursor` in a record, moving past it; NULL if it does not end in the record. */
const char *dump_record_string(const void *record, const char **cursor);

/* A DUMP_TEXT as a name, or NULL. */
const char *dump_file_text(const struct dump_file *file, dump_ref ref);

#define DUMP_RECORD(file, ref, tag, type)                                                          \
    ((const type *)dump_file_record(file, ref, tag, sizeof(type)))

#define FOR_EACH_RECORD(type, record, file, tag)                                                   \
    for (unsigned record##_at = 0, record##_once = 1; record##_once; record##_once = 0)            \
        for (const type *record;                                                                   \
             ((record) = dump_file_next(file, &record##_at, tag, sizeof(type)));)
