/* Another process's memory and mappings, read through /proc. */
#pragma once

#include "watch/code.h"

enum {
    PAGE_BYTES = 4096,
    KEPT_PAGES = 8,
};

struct kept_page {
    uint64_t address; /* or 0 */
    char bytes[PAGE_BYTES];
};

struct address_space {
    int pid, memory;
    GArray *mappings; /* of code, by address */
    double mapped_at;

    GHashTable *resident; /* a mapped data file to its kilobytes in memory, when last asked */
    const char *growing_file;
    double next_survey;
};

/* A piece of code, and an address in its file. Generated code has only its absolute address. */
struct code_place {
    struct code *code;
    uint64_t address;
};

/* Fails, with errno set, if that is not allowed, or with ESRCH unless the process maps the dump. */
bool address_space_open(struct address_space *space, int pid, const char *dump_name);
void address_space_close(struct address_space *space);

/* Reads the mappings again if they are older than that many seconds, and says whether it did. */
bool address_space_refresh(struct address_space *space, double age);

/* False if nothing executable is mapped there. */
bool address_space_find_code(struct address_space *space, uint64_t address,
                             struct code_place *place);

/* The mapped file that page faults have lately brought most of into memory, or NULL. The kernel
 * does not tell the address of a fault. */
const char *address_space_faulting_file(struct address_space *space);

/* Memory as it was at about one moment: each page is read once. */
struct snapshot {
    struct address_space *space;
    struct kept_page pages[KEPT_PAGES];
};

void snapshot_init(struct snapshot *snapshot, struct address_space *space);
bool snapshot_read(struct snapshot *snapshot, uint64_t address, void *bytes, size_t size);

/* A new copy of the string there, or NULL. */
char *snapshot_path(struct snapshot *snapshot, uint64_t address);
