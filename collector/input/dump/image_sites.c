#include "input/dump/image.h"

#include "base/name.h"
#include "model/call.h"

#include <string.h>

enum {
    MOST_HELD = 16
};

/* From the working directory, so that runs made in different places compare. */
static const char *file_name(const struct image *image, const char *path)
{
    const char *directory = image->directory;
    static const char deleted[] = " (deleted)";
    if (g_str_has_prefix(path, FILE_PIPE))
        return name_intern(FILE_PIPE);
    if (path == directory || strcmp(path, ".") == 0)
        return name_intern("[working directory]");
    size_t length = directory ? strlen(directory) : 0;
    if (length > 1 && strncmp(path, directory, length) == 0 && path[length] == '/')
        path += length + 1;
    if (g_str_has_prefix(path, "./"))
        path += 2;
    return name_intern_length(path, strlen(path) -
                                        (g_str_has_suffix(path, deleted) ? strlen(deleted) : 0));
}

void image_set_file(struct image *image, struct site *site, const char *path)
{
    if (!path)
        return;
    site->file = g_hash_table_lookup(image->file_names, path);
    if (!site->file)
        g_hash_table_insert(image->file_names, (void *)path,
                            (void *)(site->file = file_name(image, path)));
    uint64_t inode = g_str_has_prefix(path, FILE_PIPE)
                         ? g_ascii_strtoull(path + strlen(FILE_PIPE), NULL, 10)
                         : 0;
    if (inode)
        links_add_pipe_call(image->links, inode, site);
}

struct lock *image_lock(struct image *image, uint64_t place)
{
    void *shared_id = g_hash_table_lookup(image->shared_ids, GSIZE_TO_POINTER(place));
    GHashTable *locks = shared_id ? image->links->locks : image->locks;
    void *key = shared_id ?: GSIZE_TO_POINTER(place);
    struct lock *lock = g_hash_table_lookup(locks, key);
    if (!lock) {
        const char *variable = dump_stacks_variable(&image->stacks, place);
        lock = run_add_lock(image->run,
                            &(struct lock){.name = variable,
                                           .has_variable = variable,
                                           .stands_for_many = place == DUMP_PLACE_UNKNOWN});
        g_hash_table_insert(locks, key, lock);
    }
    return lock;
}

void image_set_object(struct image *image, struct site *site, uint64_t place)
{
    if (site->state == STATE_LOCK) {
        site->lock = image_lock(image, place);
        return;
    }
    site->object = dump_stacks_variable(&image->stacks, place);
    site->object_place = place;
    const struct lock *lock = g_hash_table_lookup(image->locks, GSIZE_TO_POINTER(place));
    site->semaphore = lock && lock->capacity ? lock : NULL;
    void *shared_id = g_hash_table_lookup(image->shared_ids, GSIZE_TO_POINTER(place));
    if (shared_id)
        links_add_wait(image->links, links_channel(CHANNEL_SEMAPHORE, GPOINTER_TO_UINT(shared_id)),
                       site);
}

static struct lock *find_lock(struct image *image, dump_ref ref)
{
    const struct dump_object *record =
        DUMP_RECORD(image->file, ref, DUMP_OBJECT, struct dump_object);
    return record ? image_lock(image, record->place) : NULL;
}

struct held_lock *image_hold(struct image *image, const struct held_lock *outer,
                             const struct lock *lock, unsigned hold)
{
    struct held_lock held = {outer, lock, .shared = hold == HOLD_SHARED,
                             .awaited = hold == HOLD_AWAITED};
    unsigned depth = 0;
    for (; outer; outer = outer->outer)
        depth++;
    return lock && depth < MOST_HELD ? run_add_held_lock(image->run, &held) : NULL;
}

/* Outer locks precede inner ones in the file. */
static void add_held_locks(struct image *image)
{
    FOR_EACH_RECORD (struct dump_held, record, image->file, DUMP_HELD)
        image_remember(image, record,
                       image_hold(image, image_find(image, record->outer, DUMP_HELD),
                                  find_lock(image, record->lock), record->hold));
}

static struct site *add_site(struct image *image, struct thread_reading *reading, enum state state,
                             const struct stack *stack)
{
    struct site site = {
        .state = state, .thread = reading->thread, .stack = stack, .labels = image->labels};
    struct site *added = run_add_site(image->run, &site);
    g_ptr_array_add(reading->sites, added);
    return added;
}

static struct site *add_keyed_site(struct image *image, const void *record,
                                   const struct dump_site_key *key, const struct stack *stack)
{
    struct thread_reading *reading = image_find(image, key->thread, DUMP_THREAD);
    if (!reading)
        return NULL;
    struct site *site = add_site(image, reading, key->state, stack);
    site->labels = image_labels(image, key->labels);
    site->op = dump_file_text(image->file, key->op);
    site->held = image_find(image, key->held, DUMP_HELD);
    site->on_channel = key->on_channel;
    image_remember(image, record, site);
    return site;
}

/* A later release may record states that this one lacks. Their time is left to `other`. */
static bool is_known_state(struct image *image, unsigned state)
{
    bool is_known = state < STATE_COUNT && state_info(state)->source != SOURCE_DEDUCED;
    image->unknown_sites += !is_known;
    return is_known;
}

static void add_samples(struct image *image, const struct dump_samples *record)
{
    if (!record->count || !is_known_state(image, record->key.state) ||
        state_is_timed(record->key.state))
        return;
    struct site *site = add_keyed_site(image, record, &record->key,
                                       dump_stacks_of_sample(&image->stacks, record->key.stack));
    if (site) {
        site->seconds = site->on_cpu = image_seconds(record->ns);
        site->undivided = image_seconds(record->undivided_ns);
        site->samples = record->count;
    }
}

static void add_object_and_peer(struct image *image, struct site *site,
                                const struct dump_calls_key *key)
{
    const struct dump_object *object =
        DUMP_RECORD(image->file, key->object, DUMP_OBJECT, struct dump_object);
    if (object)
        image_set_object(image, site, object->place);
    if (key->peer_stack)
        site->peer_stack = dump_stacks_of_call(&image->stacks, key->peer_stack);
    const struct thread_reading *peer = image_find(image, key->peer_thread, DUMP_THREAD);
    site->peer_thread = peer ? peer->thread : NULL;
}

/* `names` has the plain names of a dump's few calls, worked out once each. */
static struct site *add_calls(struct image *image, const struct dump_calls *record,
                              GHashTable *names)
{
    const struct dump_calls_key *key = &record->key;
    if (!is_known_state(image, key->site.state) || key->site.state == STATE_CPU)
        return NULL;
    const char *call = g_hash_table_lookup(names, GUINT_TO_POINTER(key->call));
    if (!call) {
        call = call_plain_name(dump_file_text(image->file, key->call));
        g_hash_table_insert(names, GUINT_TO_POINTER(key->call), (void *)call);
    }

    const struct stack *caller = dump_stacks_of_call(&image->stacks, key->site.stack);
    struct site *site =
        add_keyed_site(image, record, &key->site, stack_push_name(caller, call, true));
    if (!site)
        return NULL;
    site->call = call;
    image_set_file(image, site, dump_file_text(image->file, key->file));
    site->calls = (double)record->count;
    site->calls_estimated = record->walked < record->count;
    if (site->state != STATE_ALLOCATOR) {
        site->seconds = image_seconds(record->ns);
        site->samples = site->calls;
        site->on_cpu = image_seconds(record->cpu_ns);
    }
    site->bytes = (double)record->bytes;
    site->byte_samples = (double)record->byte_samples;
    add_object_and_peer(image, site, key);
    return site;
}

static struct site *add_pathless_site(struct image *image, struct thread_reading *reading,
                                      enum state state, const char *marker, uint64_t ns)
{
    struct site *site = add_site(image, reading, state, stack_push_name(NULL, marker, true));
    site->seconds = image_seconds(ns);
    site->on_cpu = state_is_timed(state) ? 0 : site->seconds;
    return site;
}

static void add_open_wait(struct image *image, const struct dump_thread *record,
                          struct thread_reading *reading, GHashTable *names)
{
    if (!record->waiting_since_ns || record->ended ||
        !is_known_state(image, record->waiting_state) || !state_is_timed(record->waiting_state))
        return;
    struct site *site = image_find(image, record->waiting_site, DUMP_CALLS);
    const struct dump_calls *calls =
        DUMP_RECORD(image->file, record->waiting_site, DUMP_CALLS, struct dump_calls);
    if (!site && calls)
        site = add_calls(image, calls, names);
    if (!site || site->thread != reading->thread || !state_is_timed(site->state))
        site = add_pathless_site(image, reading, record->waiting_state, "[overflow]", 0);

    /* In a dump copied from a live process, the site may have this wait's time already. */
    double room = reading->thread->lifetime - thread_reading_timed(reading);
    double start = image_moment(image, record->waiting_since_ns);
    double seconds = CLAMP(reading->thread->end - start, 0, MAX(room, 0));
    site->seconds += seconds;
    site->calls++;
    site->samples++;
    site->still_waiting = !image->process->complete;
    struct event event = {site, reading->thread->end - seconds, seconds, 1};
    if (image->with_events)
        g_array_append_val(image->run->events, event);
}

static void add_threads_own_sites(struct image *image, const struct dump_thread *record,
                                  GHashTable *names)
{
    struct thread_reading *reading =
        image_find(image, dump_file_ref_of(image->file, record), DUMP_THREAD);
    for (unsigned state = 0; state < DUMP_OVERFLOW_STATES; state++)
        if (record->overflow_ns[state] && is_known_state(image, state))
            add_pathless_site(image, reading, state, "[overflow]", record->overflow_ns[state]);
    if (record->agent_ns)
        add_pathless_site(image, reading, STATE_CPU, MARKER_AGENT, record->agent_ns);
    add_open_wait(image, record, reading, names);
}

void image_add_sites(struct image *image)
{
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    add_held_locks(image);
    FOR_EACH_RECORD (struct dump_samples, record, image->file, DUMP_SAMPLES)
        add_samples(image, record);
    FOR_EACH_RECORD (struct dump_calls, record, image->file, DUMP_CALLS)
        if (record->count)
            add_calls(image, record, names);
    FOR_EACH_RECORD (struct dump_thread, record, image->file, DUMP_THREAD)
        add_threads_own_sites(image, record, names);
}
