/* Fills a profile from another profiler's samples, adding up those that are alike. */
#pragma once

#include "model/profile.h"

typedef struct builder Builder;

struct builder {
    struct profile *profile;
    struct run *run;
    GHashTable *sites, *threads, *processes, *locks, *functions;
    size_t frames; /* over all stacks so far */
    bool has_negative_weights;
};

void builder_init(struct builder *builder, const char *path, const char *format);
void builder_deinit(struct builder *builder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Builder, builder_deinit)

/* Who a sample was taken in. Ids are 0 and names NULL where the file lacks them. */
struct task {
    int pid, tid;
    const char *process_name, *thread_name;
};

/* NULL if the task says nothing. */
const struct thread *builder_thread(struct builder *builder, const struct task *task);

const struct lock *builder_lock(struct builder *builder, const char *name);

/* Interns a frame whose function is a symbol as the file gave it, mangled or not, or NULL. */
const struct frame *builder_frame(struct builder *builder, struct frame frame);

/* Counts a stack against the limits. Returns why it is too much, or NULL. */
const char *builder_admit_stack(struct builder *builder, size_t depth);

/* Adds `sample`, whose weight is in `imported`, to the site that is otherwise the same. */
const struct site *builder_add(struct builder *builder, const struct site *sample);

/* Hands over the profile, with a warning that says what it cannot show. */
struct profile *builder_finish(struct builder *builder);

/* Seconds in one of a time unit ("nanoseconds", "ms"...). NAN for any other word. */
double builder_time_unit(const char *unit);
