/* A pprof file, unpacked and checked: every index and id in it leads somewhere. */
#pragma once

#include "base/error.h"
#include "pprof.pb-c.h"
#include "pprof/conventions.h"

typedef struct pprof_message PprofMessage;

struct pprof_message {
    const Pprof__Profile *profile;
    GHashTable *mappings, *locations, *functions; /* by a pointer to their 64-bit id */
    const char **names;                           /* the strings met so far */
    struct arena *arena;
};

/* `message` needs pprof_message_deinit() whatever the result. */
bool pprof_message_init(struct pprof_message *message, GBytes *content, const char *path,
                        GError **error);
void pprof_message_deinit(struct pprof_message *message);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PprofMessage, pprof_message_deinit)

/* The string at an index that the message holds, as a name. NULL if it is empty. */
const char *pprof_message_name(const struct pprof_message *message, int64_t index);

/* A new table whose keys are pointers to ids. */
GHashTable *pprof_message_id_table(GDestroyNotify free_value);
