#include "input/import/pprof.h"

#include "base/format.h"
#include "base/name.h"
#include "input/import/bounds.h"
#include "input/import/pprof_labels.h"

#include <math.h>
#include <string.h>

enum {
    NO_COLUMN = -1,
};

struct reader {
    const struct pprof_message *message;
    struct builder *builder;
    GHashTable *frames;           /* a location's id to an array of its frames, outermost first */
    GPtrArray *path;              /* those arrays for the current sample, innermost first */
    long weights, samples, calls; /* columns */
    double scale;                 /* from the weights' unit to the profile's */
    enum state state;
    GRegex *drop, *keep; /* either may be NULL */
    GHashTable *dropped; /* a set of frames */
    size_t label_bytes;
    unsigned unnamed_locations;
};

static const char *text_at(const struct reader *reader, int64_t index)
{
    return pprof_message_name(reader->message, index) ?: "";
}

static long find_column(const struct reader *reader, const char *type)
{
    const Pprof__Profile *profile = reader->message->profile;
    for (size_t i = 0; *type && i < profile->n_columns; i++)
        if (strcmp(text_at(reader, profile->columns[i]->type), type) == 0)
            return (long)i;
    return NO_COLUMN;
}

static long find_counts(const struct reader *reader, const char *type)
{
    long column = find_column(reader, type);
    bool counts =
        column != NO_COLUMN &&
        strcmp(text_at(reader, reader->message->profile->columns[column]->unit), "count") == 0;
    return counts ? column : NO_COLUMN;
}

static const char *list_columns(const struct reader *reader)
{
    enum {
        LONGEST = 200
    };
    const Pprof__Profile *profile = reader->message->profile;
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < profile->n_columns && list->len < LONGEST; i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "",
                               text_at(reader, profile->columns[i]->type));
    return name_intern(list->str);
}

static enum state state_of_column(const char *type)
{
    FOR_EACH_STATE (state)
        if (strcmp(type, state_name(state)) == 0)
            return state;
    if (strcmp(type, "delay") == 0 || strcmp(type, "contentions") == 0)
        return STATE_LOCK;
    if (strstr(type, "alloc") || g_str_has_prefix(type, "inuse"))
        return STATE_ALLOCATOR;
    /* These mix running and waiting, or do not say what was waited for. */
    return strstr(type, "wall") || g_str_has_prefix(type, "off") ? STATE_OTHER : STATE_CPU;
}

static void adopt_column(struct reader *reader, const Pprof__ValueType *column)
{
    const char *type = text_at(reader, column->type), *unit = text_at(reader, column->unit);
    double seconds = builder_time_unit(unit);
    bool is_count = !*unit || strcmp(unit, "count") == 0;
    reader->scale = isnan(seconds) ? 1 : seconds;
    reader->state = state_of_column(type);
    if (isnan(seconds))
        reader->builder->profile->unit = name_intern(!is_count ? unit : *type ? type : "units");
    run_set_fact(reader->builder->run, "sample type", type);
}

static bool choose_columns(struct reader *reader, const char *wanted, GError **error)
{
    const Pprof__Profile *file = reader->message->profile;
    struct profile *profile = reader->builder->profile;
    reader->weights = find_column(reader, wanted ?: text_at(reader, file->default_column));
    if (reader->weights == NO_COLUMN && wanted)
        return fail(error, "%s has no column '%s'. It has: %s.", profile->source, wanted,
                    list_columns(reader));
    if (reader->weights == NO_COLUMN)
        reader->weights = (long)file->n_columns - 1;
    reader->samples = find_counts(reader, PPROF_SAMPLES_COLUMN);
    reader->calls =
        MAX(find_counts(reader, PPROF_CALLS_COLUMN), find_counts(reader, "contentions"));
    adopt_column(reader, file->columns[reader->weights]);

    size_t used = 1 + (reader->samples != NO_COLUMN) + (reader->calls != NO_COLUMN);
    if (!wanted && file->n_columns > used)
        warnings_add(profile->warnings, WARNING_AMBIGUOUS,
                     "Only %s is read from %s. Choose with --column: %s.",
                     text_at(reader, file->columns[reader->weights]->type), profile->source,
                     list_columns(reader));
    return true;
}

static struct frame frame_at(const struct reader *reader, const Pprof__Location *location)
{
    const Pprof__Mapping *mapping =
        g_hash_table_lookup(reader->message->mappings, &location->mapping_id);
    struct frame frame = {.address = location->address};
    if (mapping) {
        frame.module = pprof_message_name(reader->message, mapping->path);
        frame.build_id = pprof_message_name(reader->message, mapping->build_id);
        if (location->address >= mapping->start)
            frame.address = location->address - mapping->start + mapping->file_offset;
    }
    return frame;
}

static void describe_line(const struct reader *reader, const Pprof__Line *line, struct frame *frame)
{
    const struct pprof_message *message = reader->message;
    const Pprof__Function *function = g_hash_table_lookup(message->functions, &line->function_id);
    frame->line = line->line > 0 && line->line <= G_MAXINT ? (unsigned)line->line : 0;
    if (function) {
        frame->function = pprof_message_name(message, function->name)
                              ?: pprof_message_name(message, function->symbol);
        frame->file = pprof_message_name(message, function->file);
    }
}

static GRegex *compile_filter(const struct reader *reader, int64_t index)
{
    if (!*text_at(reader, index))
        return NULL;
    /* The expression is the file's, so its backtracking is bounded. */
    g_autofree char *whole =
        g_strdup_printf("(*LIMIT_MATCH=10000)^(?:%s)$", text_at(reader, index));
    GRegex *regex = g_regex_new(whole, 0, 0, NULL);
    if (!regex)
        warnings_add(
            reader->builder->profile->warnings, WARNING_SKIPPED,
            "%s chooses frames by '%.40s', which is not a regular expression and is ignored.",
            reader->builder->profile->source, text_at(reader, index));
    return regex;
}

static bool filter_matches(const GRegex *filter, const char *symbol, const struct frame *frame)
{
    return filter && symbol &&
           (g_regex_match(filter, symbol, 0, NULL) ||
            g_regex_match(filter, frame->function, 0, NULL));
}

static const GPtrArray *frames_of(struct reader *reader, uint64_t id)
{
    GPtrArray *frames = g_hash_table_lookup(reader->frames, &id);
    if (frames)
        return frames;
    Pprof__Location *location = g_hash_table_lookup(reader->message->locations, &id);
    frames = g_ptr_array_new();
    g_hash_table_insert(reader->frames, &location->id, frames);
    for (size_t i = MAX(location->n_lines, 1); i-- > 0;) {
        struct frame frame = frame_at(reader, location);
        frame.inlined = frames->len > 0;
        if (location->n_lines)
            describe_line(reader, location->lines[i], &frame);
        reader->unnamed_locations += !frame.function;
        const struct frame *made = builder_frame(reader->builder, frame);
        g_ptr_array_add(frames, (void *)made);
        if (filter_matches(reader->drop, frame.function, made) &&
            !filter_matches(reader->keep, frame.function, made))
            g_hash_table_add(reader->dropped, (void *)made);
    }
    return frames;
}

/* Finds its frames. Returns which limit the sample passes, or NULL. */
static const char *admit(struct reader *reader, const Pprof__Sample *sample)
{
    const ProtobufCBinaryData *strings = reader->message->profile->strings;
    for (size_t i = 0; i < sample->n_labels; i++)
        reader->label_bytes +=
            strings[sample->labels[i]->key].len + strings[sample->labels[i]->text].len;
    if (reader->label_bytes > IMPORT_MAX_LABEL_BYTES)
        return name_printf("its samples' labels pass the limit of %s in all.",
                           format_bytes(IMPORT_MAX_LABEL_BYTES));
    size_t depth = 0;
    g_ptr_array_set_size(reader->path, 0);
    for (size_t i = 0; i < sample->n_location_ids && depth <= IMPORT_MAX_DEPTH; i++) {
        const GPtrArray *frames = frames_of(reader, sample->location_ids[i]);
        g_ptr_array_add(reader->path, (void *)frames);
        depth += frames->len;
    }
    return builder_admit_stack(reader->builder, depth);
}

/* As in pprof, frames at the root are never dropped: nothing would be left. */
static const struct stack *stack_of(const struct reader *reader, const char *call)
{
    const struct stack *stack = NULL;
    bool is_past_root = false;
    for (unsigned i = reader->path->len; i-- > 0;) {
        const GPtrArray *frames = reader->path->pdata[i];
        for (unsigned j = 0; j < frames->len; j++) {
            bool is_dropped = g_hash_table_contains(reader->dropped, frames->pdata[j]);
            if (is_dropped && is_past_root)
                return stack;
            is_past_root |= !is_dropped;
            stack = stack_push(stack, frames->pdata[j]);
        }
    }
    bool ends_with_call = stack && stack->frame->function == call;
    return ends_with_call ? stack_push_name(stack->caller, call, true) : stack;
}

static void add_sample(struct reader *reader, const Pprof__Sample *sample)
{
    struct site site = {
        .state = reader->state,
        .imported = (double)sample->values[reader->weights] * reader->scale,
        .samples = reader->samples == NO_COLUMN ? NAN : (double)sample->values[reader->samples],
        .calls = reader->calls == NO_COLUMN ? 0 : (double)sample->values[reader->calls],
        .calls_estimated = reader->calls != NO_COLUMN,
    };
    if (site.imported == 0 && site.calls == 0)
        return;
    pprof_labels_read(reader->message, sample, reader->builder, &site);
    site.stack = stack_of(reader, site.call);
    builder_add(reader->builder, &site);
}

static void read_times(const struct reader *reader, struct run *run)
{
    const Pprof__Profile *file = reader->message->profile;
    if (file->start_ns > 0)
        run->started = (double)file->start_ns / 1e9;
    if (file->duration_ns > 0)
        run->elapsed = (double)file->duration_ns / 1e9;
    if (file->period_type && file->period > 0)
        run->sample_period =
            (double)file->period * builder_time_unit(text_at(reader, file->period_type->unit));
}

static bool read_samples(struct reader *reader, GError **error)
{
    const Pprof__Profile *file = reader->message->profile;
    struct profile *profile = reader->builder->profile;
    for (size_t i = 0; i < file->n_samples; i++) {
        const char *excess = admit(reader, file->samples[i]);
        if (excess)
            return fail(error, "%s, sample %zu: %s", profile->source, i + 1, excess);
        add_sample(reader, file->samples[i]);
    }
    if (!reader->builder->run->sites->len)
        warnings_add(profile->warnings, WARNING_EMPTY, "%s holds no samples.", profile->source);
    if (reader->unnamed_locations)
        warnings_add(profile->warnings, WARNING_UNNAMED,
                     "%s has no names for %s of its addresses. To add them: "
                     "go tool pprof -proto -output named.pb.gz PROGRAM FILE",
                     profile->source, format_count(reader->unnamed_locations));
    return true;
}

static void free_frames(void *frames)
{
    g_ptr_array_unref(frames);
}

struct profile *pprof_import(GBytes *content, const char *path, const struct input_options *options,
                             GError **error)
{
    g_auto(PprofMessage) message;
    if (!pprof_message_init(&message, content, path, error))
        return NULL;
    g_auto(Builder) builder;
    builder_init(&builder, path, "pprof");
    g_autoptr(GHashTable) frames = pprof_message_id_table(free_frames);
    g_autoptr(GPtrArray) sample_path = g_ptr_array_new();
    struct reader reader = {
        .message = &message, .builder = &builder, .frames = frames, .path = sample_path};
    g_autoptr(GRegex) drop = compile_filter(&reader, message.profile->drop_frames);
    g_autoptr(GRegex) keep = compile_filter(&reader, message.profile->keep_frames);
    g_autoptr(GHashTable) dropped = g_hash_table_new(NULL, NULL);
    reader.drop = drop;
    reader.keep = keep;
    reader.dropped = dropped;
    read_times(&reader, builder.run);
    if (!choose_columns(&reader, options->column, error) || !read_samples(&reader, error))
        return NULL;
    return builder_finish(&builder);
}
