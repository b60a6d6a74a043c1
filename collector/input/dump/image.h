/* Adds one process image, a dump, to a run. The parts of that work share this state. */
#pragma once

#include "input/dump/links.h"
#include "input/dump/watch_reading.h"
#include "model/ledger.h"
#include "model/run.h"

struct image {
    const struct dump_file *file;
    struct run *run;
    struct process *process;
    struct dump_stacks stacks;
    uint64_t origin_ns, end_ns; /* the run's start, and the last that is known of this process */
    enum dump_phase phase;      /* of the ops and work that count */
    const char *labels, *directory;
    GHashTable *by_ref;             /* what each record became */
    GHashTable *locks, *shared_ids; /* by place */
    GHashTable *file_names;         /* by path */
    struct links *links;
    struct watch_reading *watch;
    GPtrArray *readings; /* the run's `struct thread_reading`s, to add to */
    bool with_events;
    unsigned unknown_sites;
};

static inline double image_seconds(uint64_t ns)
{
    return (double)ns / 1e9;
}

static inline double image_moment(const struct image *image, uint64_t ns)
{
    return image_seconds(ns) - image_seconds(image->origin_ns);
}

/* What the record at `ref` became, or NULL unless it has that tag. */
void *image_find(const struct image *image, dump_ref ref, enum dump_tag tag);
void image_remember(struct image *image, const void *record, void *object);

/* The labels at `ref`, with the run's. */
const char *image_labels(struct image *image, dump_ref ref);

struct lock *image_lock(struct image *image, uint64_t place);

/* `hold` is an enum hold. NULL if the thread holds too many locks for that to be true. */
struct held_lock *image_hold(struct image *image, const struct held_lock *outer,
                             const struct lock *lock, unsigned hold);

/* For a site that has its call and its stack. `path` may be NULL. */
void image_set_file(struct image *image, struct site *site, const char *path);

/* What a site waits on. */
void image_set_object(struct image *image, struct site *site, uint64_t place);

/* Adds it to the timeline, within its thread's life. */
void image_add_event(struct image *image, struct event event);

/* Fill in `file`, `run`, `origin_ns`, `phase`, `watch`, `links`, `readings` and `with_events`
 * first. `known_end_ns` is when the process is known to have died, or 0. */
void image_add_to_run(struct image *image, struct symbolizer *symbolizer, uint64_t known_end_ns,
                      GPtrArray *warnings);

/* The steps of that, in order. */
void image_add_threads(struct image *image);
void image_add_links(struct image *image);
void image_add_sites(struct image *image);
void image_add_blocked(struct image *image);
void image_add_ops(struct image *image);
bool image_add_events(struct image *image); /* false if a block was damaged */
void image_warn(struct image *image, GPtrArray *warnings);
