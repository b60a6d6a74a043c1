/* Adds the sites at which the watcher found an image's threads blocked. */
#include "input/dump/image.h"

#include "base/each.h"
#include "model/call.h"

/* The place by which the agent knows that address. */
static uint64_t place_of(const struct image *image, const struct dump_object *object)
{
    uint64_t address = object->place & DUMP_PLACE_ADDRESS;
    FOR_EACH_ITEM (struct dump_module, module, image->stacks.extents)
        if (address >= module->start && address < module->end)
            return dump_place(module->id, address - module->bias);
    return address;
}

static const struct dump_object *object_at(const struct image *image, dump_ref ref)
{
    return DUMP_RECORD(image->watch->file, ref, DUMP_OBJECT, struct dump_object);
}

static const struct held_lock *read_held(struct image *image, dump_ref ref)
{
    const struct dump_held *chain[MAX_HELD_LOCKS];
    unsigned count = 0;
    while (count < MAX_HELD_LOCKS &&
           (chain[count] = DUMP_RECORD(image->watch->file, ref, DUMP_HELD, struct dump_held)))
        ref = chain[count++]->outer;
    const struct held_lock *held = NULL;
    while (count-- > 0) {
        const struct dump_object *lock = object_at(image, chain[count]->lock);
        if (lock)
            held = image_hold(image, held, image_lock(image, place_of(image, lock)),
                              chain[count]->hold);
    }
    return held;
}

/* It ends with the call, in place of libc's function of that name. */
static const struct stack *read_stack(struct image *image, dump_ref path, const char *call)
{
    const struct stack *stack = dump_stacks_of_sample(&image->watch->stacks, path);
    if (stack->frame->runtime && call_plain_name(stack->frame->function) == call)
        stack = stack->caller;
    return stack_push_name(stack, call, true);
}

static void read_circumstances(struct image *image, struct site *site,
                               const struct dump_blocked *record)
{
    const struct dump_file *file = image->watch->file;
    const char *call = call_plain_name(dump_file_text(file, record->call));
    site->stack = read_stack(image, record->stack, call);
    site->held = read_held(image, record->held);
    site->reason = dump_file_text(file, record->reason);
    if (site->state == STATE_ALLOCATOR)
        return;
    site->call = call;
    image_set_file(image, site, dump_file_text(file, record->file));
    site->on_channel = record->on_channel;
    const struct dump_object *object = object_at(image, record->object);
    if (object)
        image_set_object(image, site, place_of(image, object));
    if (site->lock)
        ((struct lock *)site->lock)->hides_holders = true;
}

/* A state whose wrappers were turned off stays out of the ledger, as was asked. */
static struct site *add_site(struct image *image, const struct dump_blocked *record)
{
    struct thread_reading *reading = image_find(image, record->thread, DUMP_THREAD);
    if (!reading || record->state >= STATE_COUNT ||
        !(image->file->header.wrapped_states & STATES_WRAPPED & 1U << record->state))
        return NULL;
    struct site *site = run_add_site(image->run, &(struct site){.state = record->state,
                                                                .thread = reading->thread,
                                                                .labels = image->labels,
                                                                .is_sampled = true});
    if (record->call) {
        read_circumstances(image, site, record);
    } else {
        site->state = STATE_IO;
        site->stack = stack_push_name(NULL, MARKER_AGENT, true);
    }
    g_ptr_array_add(reading->blocked, site);
    return site;
}

void image_add_blocked(struct image *image)
{
    const GPtrArray *all = watch_reading_samples(image->watch, &image->file->header);
    if (!all)
        return;
    image->watch->stacks.pid = image->stacks.pid;
    g_autoptr(GHashTable) sites = g_hash_table_new(NULL, NULL);
    FOR_EACH (const struct dump_blocked_samples, samples, all) {
        const struct dump_blocked *record =
            DUMP_RECORD(image->watch->file, samples->site, DUMP_BLOCKED, struct dump_blocked);
        struct site *site = g_hash_table_lookup(sites, record) ?: add_site(image, record);
        if (!site)
            continue;
        g_hash_table_insert(sites, (void *)record, site);
        site->seconds += image_seconds(samples->ns);
        site->samples += samples->count;
        site->waits_seen += samples->waits;
        if (image->with_events)
            image_add_event(image, (struct event){site, image_moment(image, samples->start_ns),
                                                  image_seconds(samples->ns), samples->count});
    }
}
