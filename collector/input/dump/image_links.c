/* Adds what an image shares with other processes. */
#include "input/dump/image.h"

#include "input/dump/provenance.h"

static void add_standard_pipe(struct image *image, const struct thread *thread, const char *fact,
                              enum channel_kind gives)
{
    const char *inode = provenance_value(image->file, fact);
    if (inode)
        links_add_waker(image->links, links_channel(gives, g_ascii_strtoull(inode, NULL, 10)),
                        (struct waker){thread, NULL, thread->on_cpu});
}

static void add_wakes(struct image *image, const struct dump_wakes *record)
{
    const struct thread_reading *reading = image_find(image, record->key.thread, DUMP_THREAD);
    const struct dump_object *object =
        DUMP_RECORD(image->file, record->key.object, DUMP_OBJECT, struct dump_object);
    if (reading && object && object->shared_id)
        links_add_waker(image->links, links_channel(CHANNEL_SEMAPHORE, object->shared_id),
                        (struct waker){reading->thread,
                                       dump_stacks_of_call(&image->stacks, record->key.stack),
                                       (double)record->count});
}

void image_add_links(struct image *image)
{
    FOR_EACH_RECORD (struct dump_object, object, image->file, DUMP_OBJECT)
        if (object->shared_id)
            g_hash_table_insert(image->shared_ids, GSIZE_TO_POINTER(object->place),
                                GUINT_TO_POINTER(object->shared_id));
    FOR_EACH_RECORD (struct dump_object, object, image->file, DUMP_OBJECT) {
        struct lock *lock =
            object->capacity && object->place ? image_lock(image, object->place) : NULL;
        if (lock) {
            lock->capacity = MAX(lock->capacity, object->capacity);
            g_hash_table_insert(image->locks, GSIZE_TO_POINTER(object->place), lock);
        }
    }
    FOR_EACH_RECORD (struct dump_wakes, record, image->file, DUMP_WAKES)
        add_wakes(image, record);
    const struct dump_thread *first =
        dump_file_next(image->file, &(unsigned){0}, DUMP_THREAD, sizeof *first);
    if (!first)
        return;
    const struct thread_reading *reading =
        image_find(image, dump_file_ref_of(image->file, first), DUMP_THREAD);
    add_standard_pipe(image, reading->thread, "input_pipe", CHANNEL_PIPE_ROOM);
    add_standard_pipe(image, reading->thread, "output_pipe", CHANNEL_PIPE_DATA);
}
