#include "pprof/encoder.h"

#include "base/arena.h"
#include "pprof.pb-c.h"

#include <math.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

/* Items in the order of their numbers, and found by a pointer that stands for them. */
struct catalogue {
    GPtrArray *items;
    GHashTable *by_key;
};

struct encoder {
    Pprof__Profile message;
    struct arena *arena;
    GArray *strings;          /* ProtobufCBinaryData */
    GHashTable *string_index; /* by text */
    GArray *comments;
    GPtrArray *columns, *samples;
    struct catalogue mappings, functions, locations;

    GPtrArray *labels;    /* of the next sample */
    GArray *location_ids; /* of the sample being added */
};

static void *copy(struct encoder *encoder, const void *data, size_t size)
{
    return size ? memcpy(arena_allocate(encoder->arena, size), data, size) : NULL;
}

static int64_t string_index(struct encoder *encoder, const char *text)
{
    void *index = NULL;
    if (text && !g_hash_table_lookup_extended(encoder->string_index, text, NULL, &index)) {
        ProtobufCBinaryData entry = {strlen(text), copy(encoder, text, strlen(text) + 1)};
        index = GUINT_TO_POINTER(encoder->strings->len);
        g_array_append_val(encoder->strings, entry);
        g_hash_table_insert(encoder->string_index, entry.data, index);
    }
    return GPOINTER_TO_UINT(index);
}

static struct catalogue catalogue_create(void)
{
    return (struct catalogue){g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
}

static void catalogue_destroy(struct catalogue *catalogue)
{
    g_ptr_array_unref(catalogue->items);
    g_hash_table_unref(catalogue->by_key);
}

/* 0 if it is not there yet. */
static uint64_t catalogue_id(const struct catalogue *catalogue, const void *key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(catalogue->by_key, key));
}

static uint64_t catalogue_add(struct catalogue *catalogue, const void *key, void *item)
{
    g_ptr_array_add(catalogue->items, item);
    g_hash_table_insert(catalogue->by_key, (void *)key, GUINT_TO_POINTER(catalogue->items->len));
    return catalogue->items->len;
}

struct encoder *encoder_create(void)
{
    struct encoder encoder = {
        .message = PPROF__PROFILE__INIT,
        .arena = arena_create(SIZE_MAX),
        .strings = g_array_new(false, false, sizeof(ProtobufCBinaryData)),
        .string_index = g_hash_table_new(g_str_hash, g_str_equal),
        .comments = g_array_new(false, false, sizeof(int64_t)),
        .columns = g_ptr_array_new(),
        .samples = g_ptr_array_new(),
        .mappings = catalogue_create(),
        .functions = catalogue_create(),
        .locations = catalogue_create(),
        .labels = g_ptr_array_new(),
        .location_ids = g_array_new(false, false, sizeof(uint64_t)),
    };
    string_index(&encoder, "");
    return g_memdup2(&encoder, sizeof encoder);
}

void encoder_destroy(struct encoder *encoder)
{
    arena_destroy(encoder->arena);
    g_array_unref(encoder->strings);
    g_hash_table_unref(encoder->string_index);
    g_array_unref(encoder->comments);
    g_ptr_array_unref(encoder->columns);
    g_ptr_array_unref(encoder->samples);
    catalogue_destroy(&encoder->mappings);
    catalogue_destroy(&encoder->functions);
    catalogue_destroy(&encoder->locations);
    g_ptr_array_unref(encoder->labels);
    g_array_unref(encoder->location_ids);
    g_free(encoder);
}

/* A field that is zero need not be written. */
#define SET(message, field, value)                                                                 \
    ((message)->field = (value), (message)->has_##field = (message)->field != 0)

#define NEW(encoder, Type, INITIAL) ((Type *)copy(encoder, &(Type)INITIAL, sizeof(Type)))

static int64_t whole(double value)
{
    const double largest = 9e18;
    return isnan(value) ? 0 : llround(CLAMP(value, -largest, largest));
}

static Pprof__ValueType *value_type(struct encoder *encoder, const char *type, const char *unit)
{
    Pprof__ValueType *made = NEW(encoder, Pprof__ValueType, PPROF__VALUE_TYPE__INIT);
    SET(made, type, string_index(encoder, type));
    SET(made, unit, string_index(encoder, unit));
    return made;
}

void encoder_add_column(struct encoder *encoder, const char *type, const char *unit)
{
    g_ptr_array_add(encoder->columns, value_type(encoder, type, unit));
}

void encoder_add_comment(struct encoder *encoder, const char *comment)
{
    int64_t index = string_index(encoder, comment);
    g_array_append_val(encoder->comments, index);
}

void encoder_set_period(struct encoder *encoder, const char *type, const char *unit, double period)
{
    encoder->message.period_type = value_type(encoder, type, unit);
    SET(&encoder->message, period, whole(period));
}

void encoder_set_time(struct encoder *encoder, double started, double duration)
{
    SET(&encoder->message, start_ns, whole(started * 1e9));
    SET(&encoder->message, duration_ns, whole(duration * 1e9));
}

static void add_label(struct encoder *encoder, const char *key, const char *text, int64_t number)
{
    if (!(text && *text) && !number)
        return;
    Pprof__Label *label = NEW(encoder, Pprof__Label, PPROF__LABEL__INIT);
    SET(label, key, string_index(encoder, key));
    SET(label, text, string_index(encoder, text));
    SET(label, number, number);
    g_ptr_array_add(encoder->labels, label);
}

void encoder_label(struct encoder *encoder, const char *key, const char *text)
{
    add_label(encoder, key, text, 0);
}

void encoder_label_number(struct encoder *encoder, const char *key, int64_t number)
{
    add_label(encoder, key, NULL, number);
}

/* A mapping that spans all addresses tells pprof that they are already the ELF file's own. */
static uint64_t mapping_id(struct encoder *encoder, const struct frame *frame)
{
    if (!frame->module)
        return 0;
    const void *key =
        frame_intern(&(struct frame){.function = frame->module, .build_id = frame->build_id});
    uint64_t id = catalogue_id(&encoder->mappings, key);
    if (id)
        return id;
    Pprof__Mapping *mapping = NEW(encoder, Pprof__Mapping, PPROF__MAPPING__INIT);
    SET(mapping, id, catalogue_add(&encoder->mappings, key, mapping));
    SET(mapping, limit, UINT64_MAX);
    SET(mapping, path, string_index(encoder, frame->module));
    SET(mapping, build_id, string_index(encoder, frame->build_id));
    SET(mapping, knows_functions, true);
    SET(mapping, knows_files, true);
    SET(mapping, knows_lines, true);
    SET(mapping, knows_inlining, true);
    return mapping->id;
}

void encoder_set_program(struct encoder *encoder, const struct frame *frame)
{
    mapping_id(encoder, frame);
}

static uint64_t function_id(struct encoder *encoder, const struct frame *frame)
{
    const void *key =
        frame_intern(&(struct frame){.function = frame->function, .file = frame->file});
    uint64_t id = catalogue_id(&encoder->functions, key);
    if (id)
        return id;
    Pprof__Function *function = NEW(encoder, Pprof__Function, PPROF__FUNCTION__INIT);
    SET(function, id, catalogue_add(&encoder->functions, key, function));
    SET(function, name, string_index(encoder, frame->function));
    SET(function, file, string_index(encoder, frame->file));
    return function->id;
}

/* `place` holds the frames at one address, with the one that was not inlined on top. */
static uint64_t location_id(struct encoder *encoder, const struct stack *place)
{
    uint64_t id = catalogue_id(&encoder->locations, place);
    if (id)
        return id;
    Pprof__Location *location = NEW(encoder, Pprof__Location, PPROF__LOCATION__INIT);
    SET(location, id, catalogue_add(&encoder->locations, place, location));
    SET(location, mapping_id, mapping_id(encoder, place->frame));
    SET(location, address, place->frame->address);
    location->n_lines = place->depth;
    location->lines = arena_allocate(encoder->arena, place->depth * sizeof *location->lines);
    for (; place; place = place->caller) {
        Pprof__Line *line = NEW(encoder, Pprof__Line, PPROF__LINE__INIT);
        SET(line, function_id, function_id(encoder, place->frame));
        SET(line, line, place->frame->line);
        location->lines[place->depth - 1] = line;
    }
    return location->id;
}

/* Once frames have been hidden, an inlined one may have lost the one it was inlined into. */
static bool shares_callers_address(const struct stack *stack)
{
    const struct frame *frame = stack->frame, *caller = stack->caller ? stack->caller->frame : NULL;
    return frame->inlined && caller && caller->address == frame->address &&
           caller->module == frame->module;
}

void encoder_add_sample(struct encoder *encoder, const struct stack *stack, const double *values)
{
    GArray *ids = g_array_set_size(encoder->location_ids, 0);
    for (const struct stack *place = NULL; stack; stack = stack->caller) {
        place = stack_push(place, stack->frame);
        if (!shares_callers_address(stack)) {
            uint64_t id = location_id(encoder, g_steal_pointer(&place));
            g_array_append_val(ids, id);
        }
    }
    Pprof__Sample *sample = NEW(encoder, Pprof__Sample, PPROF__SAMPLE__INIT);
    sample->n_location_ids = ids->len;
    sample->location_ids = copy(encoder, ids->data, ids->len * sizeof(uint64_t));
    sample->n_labels = encoder->labels->len;
    sample->labels = copy(encoder, encoder->labels->pdata, sample->n_labels * sizeof(void *));
    sample->n_values = encoder->columns->len;
    sample->values = arena_allocate(encoder->arena, sample->n_values * sizeof(int64_t));
    for (size_t i = 0; i < sample->n_values; i++)
        sample->values[i] = whole(values[i]);
    g_ptr_array_add(encoder->samples, sample);
    g_ptr_array_set_size(encoder->labels, 0);
}

#define LIST(message, field, count, items)                                                         \
    ((message)->n_##field = (count), (message)->field = (void *)(items))

GBytes *encoder_pack(struct encoder *encoder)
{
    Pprof__Profile *message = &encoder->message;
    LIST(message, columns, encoder->columns->len, encoder->columns->pdata);
    LIST(message, samples, encoder->samples->len, encoder->samples->pdata);
    LIST(message, mappings, encoder->mappings.items->len, encoder->mappings.items->pdata);
    LIST(message, locations, encoder->locations.items->len, encoder->locations.items->pdata);
    LIST(message, functions, encoder->functions.items->len, encoder->functions.items->pdata);
    LIST(message, strings, encoder->strings->len, encoder->strings->data);
    LIST(message, comments, encoder->comments->len, encoder->comments->data);
    uint8_t *packed = g_malloc(pprof__profile__get_packed_size(message));
    return g_bytes_new_take(packed, pprof__profile__pack(message, packed));
}

GBytes *encoder_gzip(GBytes *packed)
{
    enum {
        GZIP_WINDOW_BITS = MAX_WBITS + 16,
        MEMORY_LEVEL = 8,
    };
    z_stream stream = {.next_in = g_bytes_get_data(packed, NULL),
                       .avail_in = (uInt)g_bytes_get_size(packed)};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        g_error("zlib is out of memory");
    stream.avail_out = (uInt)deflateBound(&stream, stream.avail_in);
    uint8_t *compressed = g_malloc(stream.avail_out);
    stream.next_out = compressed;
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    return g_bytes_new_take(compressed, stream.total_out);
}
