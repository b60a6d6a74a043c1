#include "input/import/pprof_message.h"

#include "base/arena.h"
#include "base/name.h"
#include "input/import/bounds.h"

#include <xxhash.h>

static void *allocate(void *arena, size_t size)
{
    return arena_allocate(arena, size);
}

static void leave_to_arena(G_GNUC_UNUSED void *arena, G_GNUC_UNUSED void *memory)
{
}

/* Older versions of g_int64_hash() drop the upper half, which is all that some ids differ in. */
static guint id_hash(const void *id)
{
    return (guint)XXH3_64bits(id, sizeof(uint64_t));
}

GHashTable *pprof_message_id_table(GDestroyNotify free_value)
{
    return g_hash_table_new_full(id_hash, g_int64_equal, NULL, free_value);
}

const char *pprof_message_name(const struct pprof_message *message, int64_t index)
{
    ProtobufCBinaryData text = message->profile->strings[index];
    if (!message->names[index] && text.len)
        message->names[index] = name_intern_length((const char *)text.data, text.len);
    return message->names[index];
}

/* Each check returns what is wrong, or NULL. */

static const char *check_string(const Pprof__Profile *profile, int64_t index)
{
    if (index >= 0 && (uint64_t)index < profile->n_strings)
        return NULL;
    return name_printf("it refers to string %" G_GINT64_FORMAT " of %zu", index,
                       profile->n_strings);
}

static const char *check_value_type(const Pprof__Profile *profile, const Pprof__ValueType *type)
{
    return check_string(profile, type->type) ?: check_string(profile, type->unit);
}

static const char *check_reference(GHashTable *table, uint64_t id, const char *kind)
{
    if (g_hash_table_contains(table, &id))
        return NULL;
    return name_printf("it refers to %s %" G_GUINT64_FORMAT ", which it lacks", kind, id);
}

static const char *add_by_id(GHashTable *table, uint64_t *id, void *item, const char *kind)
{
    if (*id && g_hash_table_insert(table, id, item))
        return NULL;
    return name_printf("%s id %" G_GUINT64_FORMAT " is %s", kind, *id,
                       *id ? "used twice" : "not allowed");
}

static const char *check_header(const Pprof__Profile *profile)
{
    if (!profile->n_strings || profile->strings[0].len)
        return "its table of strings is missing, or does not begin with the empty one";
    if (!profile->n_columns)
        return "it has no sample types";
    const char *fault = check_string(profile, profile->default_column) ?: check_string(profile, profile->drop_frames) ?: check_string(profile, profile->keep_frames);
    if (!fault && profile->period_type)
        fault = check_value_type(profile, profile->period_type);
    for (size_t i = 0; !fault && i < profile->n_columns; i++)
        fault = check_value_type(profile, profile->columns[i]);
    for (size_t i = 0; !fault && i < profile->n_comments; i++)
        fault = check_string(profile, profile->comments[i]);
    return fault;
}

static const char *index_mapping(struct pprof_message *message, Pprof__Mapping *mapping)
{
    return check_string(message->profile, mapping->path) ?: check_string(message->profile, mapping->build_id)
           ?: add_by_id(message->mappings, &mapping->id, mapping, "mapping");
}

static const char *index_function(struct pprof_message *message, Pprof__Function *function)
{
    const Pprof__Profile *profile = message->profile;
    return check_string(profile, function->name) ?: check_string(profile, function->symbol)
           ?: check_string(profile, function->file) ?: add_by_id(message->functions, &function->id, function, "function");
}

/* A location's mapping may be missing: go tool pprof lets that pass, so such files exist. */
static const char *index_location(struct pprof_message *message, Pprof__Location *location)
{
    const char *fault = add_by_id(message->locations, &location->id, location, "location");
    for (size_t i = 0; !fault && i < location->n_lines; i++)
        if (location->lines[i]->function_id)
            fault =
                check_reference(message->functions, location->lines[i]->function_id, "function");
    return fault;
}

static const char *check_sample(const struct pprof_message *message, const Pprof__Sample *sample)
{
    const Pprof__Profile *profile = message->profile;
    if (sample->n_values != profile->n_columns)
        return name_printf("a sample has %zu values for %zu sample types", sample->n_values,
                           profile->n_columns);
    const char *fault = NULL;
    for (size_t i = 0; !fault && i < sample->n_location_ids; i++)
        fault = check_reference(message->locations, sample->location_ids[i], "location");
    for (size_t i = 0; !fault && i < sample->n_labels; i++)
        fault = check_string(profile, sample->labels[i]->key)
                    ?: check_string(profile, sample->labels[i]->text);
    return fault;
}

static const char *check_and_index(struct pprof_message *message)
{
    const Pprof__Profile *profile = message->profile;
    const char *fault = check_header(profile);
    for (size_t i = 0; !fault && i < profile->n_mappings; i++)
        fault = index_mapping(message, profile->mappings[i]);
    for (size_t i = 0; !fault && i < profile->n_functions; i++)
        fault = index_function(message, profile->functions[i]);
    for (size_t i = 0; !fault && i < profile->n_locations; i++)
        fault = index_location(message, profile->locations[i]);
    for (size_t i = 0; !fault && i < profile->n_samples; i++)
        fault = check_sample(message, profile->samples[i]);
    return fault;
}

bool pprof_message_init(struct pprof_message *message, GBytes *content, const char *path,
                        GError **error)
{
    *message = (struct pprof_message){
        .mappings = pprof_message_id_table(NULL),
        .locations = pprof_message_id_table(NULL),
        .functions = pprof_message_id_table(NULL),
        .arena = arena_create(IMPORT_MAX_DECODED_BYTES),
    };
    size_t size;
    const uint8_t *data = g_bytes_get_data(content, &size);
    ProtobufCAllocator allocator = {allocate, leave_to_arena, message->arena};
    message->profile = pprof__profile__unpack(&allocator, size, data);
    if (arena_ran_out(message->arena))
        return fail(error,
                    "%s would take more than %d MiB to decode, the limit for a pprof file. "
                    "Profile a shorter time.",
                    path, IMPORT_MAX_DECODED_BYTES / MEBIBYTE);
    if (!message->profile || (!message->profile->n_columns && !message->profile->n_strings))
        return fail(
            error,
            "%s is not a dump, a pprof file, or folded or perf script text in UTF-8, or else "
            "it is damaged or cut short. Check that it is the right file, and whole.",
            path);
    const char *fault = check_and_index(message);
    if (fault)
        return fail(error, "%s is a damaged pprof file: %s. Export it again.", path, fault);
    message->names = g_new0(const char *, message->profile->n_strings);
    return true;
}

void pprof_message_deinit(struct pprof_message *message)
{
    g_hash_table_unref(message->mappings);
    g_hash_table_unref(message->locations);
    g_hash_table_unref(message->functions);
    g_free(message->names);
    arena_destroy(message->arena);
}
