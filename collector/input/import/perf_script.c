#include "input/import/perf_script.h"

#include "base/name.h"
#include "input/import/bounds.h"
#include "input/import/builder.h"
#include "input/import/perf_survey.h"
#include "symbols/runtime.h"

#include <math.h>
#include <string.h>

struct sample {
    bool open;
    bool wanted;
    bool has_chain; /* frames on lines of their own, which replace the one on the first line */
    const struct thread *thread;
    double time, period;
    GArray *frames; /* struct frame, innermost first */
};

struct reader {
    struct builder *builder;
    struct lines *lines;
    enum perf_anchor anchor;
    const char *event;
    bool with_events;
    GHashTable *frames;        /* by their text */
    GHashTable *process_names; /* by pid: the first name seen */

    struct sample sample;
    size_t understood, samples;
    bool has_periods, has_frames;
    double scale; /* from periods to the profile's unit */
    double first_time, last_time;
};

bool perf_script_recognise(GBytes *content)
{
    return perf_survey_layout(content).is_perf_script;
}

static const char *name_of(struct span text)
{
    return text.length ? name_intern_length(text.start, text.length) : NULL;
}

static const struct frame *parse_frame(struct builder *builder, const char *text)
{
    struct perf_frame parsed;
    perf_line_frame(text, &parsed);
    struct frame frame = {
        .function = name_of(parsed.symbol),
        .module = name_of(parsed.module),
        .address = parsed.address,
        .inlined = parsed.inlined,
    };
    /* Generated code has no module: its map's name differs from run to run. */
    if (frame.module && g_pattern_match_simple("*/perf-*.map", frame.module)) {
        frame.module = NULL;
        frame.function = frame.function ?: name_intern(MARKER_JIT);
    }
    /* Unnamed code goes by its module: addresses differ from sample to sample and run to run. */
    if (!frame.function && strstr(text, "[unknown]")) {
        const char *module = module_short_name(frame.module ?: "[unknown]");
        frame.function = *module == '[' ? module : name_printf("[%s]", module);
    }
    return builder_frame(builder, frame);
}

static void add_frame(struct reader *reader, const char *text)
{
    if (!reader->sample.wanted || reader->sample.frames->len > IMPORT_MAX_DEPTH)
        return;
    const struct frame *frame = g_hash_table_lookup(reader->frames, text);
    if (!frame) {
        frame = parse_frame(reader->builder, text);
        g_hash_table_insert(reader->frames, g_strdup(text), (void *)frame);
    }
    g_array_append_vals(reader->sample.frames, frame, 1);
}

/* perf prints "(inlined)" in place of a module, and also for a function that is merely known by
 * two names. Only a caller at the same address shows that it was inlined. */
static const struct stack *build_stack(const GArray *frames)
{
    const struct stack *stack = NULL;
    for (unsigned i = frames->len; i-- > 0;) {
        struct frame frame = g_array_index(frames, struct frame, i);
        frame.inlined &= stack && stack->frame->address == frame.address;
        if (frame.inlined) {
            frame.module = stack->frame->module;
            frame.runtime = stack->frame->runtime;
        }
        stack = stack_push(stack, frame_intern(&frame));
    }
    return stack;
}

static bool check_periods(struct reader *reader, GError **error)
{
    bool has_period = !isnan(reader->sample.period);
    if (reader->samples++)
        return has_period == reader->has_periods ||
               lines_fail(reader->lines, error,
                          "this sample has %s period, unlike those before it, so they "
                          "cannot be added. Print the whole file with one perf script command.",
                          has_period ? "a" : "no");
    reader->has_periods = has_period;
    const char *unit = has_period ? perf_survey_unit(reader->event) : "samples";
    double seconds = strcmp(unit, "nanoseconds") == 0 ? builder_time_unit(unit) : NAN;
    reader->scale = isnan(seconds) ? 1 : seconds;
    if (isnan(seconds))
        reader->builder->profile->unit = name_intern(unit);
    return true;
}

/* A sample stands for the period that led up to it, if that is a time. */
static void note_time(struct reader *reader, const struct site *site, double weight)
{
    double time = reader->sample.time;
    if (isnan(time))
        return;
    bool in_seconds = profile_is_in_seconds(reader->builder->profile);
    struct event event = {site, in_seconds ? time - weight : time, weight, 1};
    reader->first_time = fmin(reader->first_time, event.start);
    reader->last_time = fmax(reader->last_time, time);
    if (reader->with_events && in_seconds)
        g_array_append_val(reader->builder->run->events, event);
}

static bool close_sample(struct reader *reader, GError **error)
{
    struct sample *sample = &reader->sample;
    bool counts = sample->open && sample->wanted;
    sample->open = false;
    if (!counts)
        return true;
    const char *excess = builder_admit_stack(reader->builder, sample->frames->len);
    if (excess)
        return lines_fail(reader->lines, error, "%s", excess);
    struct site site = {
        .state = g_str_has_prefix(reader->event, "offcpu-time") ? STATE_OTHER : STATE_CPU,
        .thread = sample->thread,
        .stack = build_stack(sample->frames),
        .imported = reader->has_periods ? sample->period * reader->scale : 1,
        .samples = 1,
    };
    reader->has_frames |= site.stack != NULL;
    note_time(reader, builder_add(reader->builder, &site), site.imported);
    return true;
}

static const struct thread *thread_of(struct reader *reader, const struct perf_header *header)
{
    struct task task = {header->pid, header->tid, NULL, name_of(header->comm)};
    void *pid = GINT_TO_POINTER(header->pid);
    if (header->pid && !g_hash_table_contains(reader->process_names, pid))
        g_hash_table_insert(reader->process_names, pid, (void *)task.thread_name);
    task.process_name = g_hash_table_lookup(reader->process_names, pid);
    return builder_thread(reader->builder, &task);
}

static bool open_sample(struct reader *reader, const struct perf_header *header, GError **error)
{
    if (!close_sample(reader, error))
        return false;
    const char *event = name_of(header->event) ?: name_intern("");
    struct sample *sample = &reader->sample;
    *sample = (struct sample){
        .open = true,
        .wanted = !header->is_record &&
                  (event == reader->event || perf_survey_on_any_core(event) == reader->event),
        .time = header->time,
        .period = header->period,
        .frames = g_array_set_size(sample->frames, 0),
    };
    if (!sample->wanted)
        return true;
    sample->thread = thread_of(reader, header);
    if (header->frame)
        add_frame(reader, header->frame);
    return check_periods(reader, error);
}

static bool take_source_line(struct reader *reader, const char *line)
{
    struct span file;
    unsigned number;
    GArray *frames = reader->sample.frames;
    if (!reader->sample.open || !perf_line_source(line, &file, &number))
        return false;
    if (frames->len) {
        struct frame *frame = &g_array_index(frames, struct frame, frames->len - 1);
        frame->file = name_of(file);
        frame->line = number;
        frame->inlined |= g_str_has_suffix(line, "(inlined)");
    }
    return true;
}

static bool take_frame_line(struct reader *reader, const char *line, GError **error)
{
    struct sample *sample = &reader->sample;
    if (!sample->open && reader->anchor == PERF_ANCHOR_NONE &&
        !open_sample(reader, &(struct perf_header){.time = NAN, .period = NAN}, error))
        return false;
    if (!sample->has_chain)
        g_array_set_size(sample->frames, 0);
    sample->has_chain = true;
    add_frame(reader, line);
    return true;
}

static bool read_line(struct reader *reader, const char *line, GError **error)
{
    struct perf_header header;
    struct perf_frame frame;
    bool is_anchored = reader->anchor != PERF_ANCHOR_NONE;
    if (!*line || perf_survey_is_comment(line))
        return is_anchored || close_sample(reader, error);
    reader->understood++;
    bool is_header = perf_survey_is_header(reader->anchor, line, &header);
    if (!(is_header && is_anchored) && take_source_line(reader, line))
        return true;
    if (is_header)
        return open_sample(reader, &header, error);
    if (perf_line_frame(line, &frame) && (reader->sample.open || !is_anchored))
        return take_frame_line(reader, line, error);
    reader->understood--;
    lines_skip(reader->lines);
    return close_sample(reader, error);
}

static void set_times(const struct reader *reader, struct run *run)
{
    run->elapsed = reader->last_time - reader->first_time;
    for (unsigned i = 0; i < run->events->len; i++)
        g_array_index(run->events, struct event, i).start -= reader->first_time;
}

static bool read_all(struct reader *reader, GError **error)
{
    for (const char *line; (line = lines_next(reader->lines));)
        if (!read_line(reader, line, error))
            return false;
    size_t understood = reader->samples ? reader->understood : 0;
    if (!close_sample(reader, error) ||
        !lines_finish(reader->lines, understood, reader->builder->profile->warnings, error))
        return false;
    set_times(reader, reader->builder->run);
    return reader->has_frames || fail(error,
                                      "%s: no sample has an address or a symbol. Print it again "
                                      "with: perf script -F +ip,+sym,+dso",
                                      reader->lines->path);
}

struct profile *perf_script_import(GBytes *content, const char *path,
                                   const struct input_options *options, GError **error)
{
    g_auto(Builder) builder;
    builder_init(&builder, path, "perf script");
    g_auto(Lines) first_pass;
    lines_init(&first_pass, content, path);
    g_auto(Lines) lines;
    lines_init(&lines, content, path);
    g_autoptr(GHashTable) frames = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) process_names = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) sample_frames = g_array_new(false, false, sizeof(struct frame));
    struct reader reader = {
        .builder = &builder,
        .lines = &lines,
        .anchor = perf_survey_layout(content).anchor,
        .with_events = options->with_events,
        .frames = frames,
        .process_names = process_names,
        .sample.frames = sample_frames,
        .first_time = NAN,
        .last_time = NAN,
    };
    bool read = perf_survey_event(&first_pass, reader.anchor, options->column, &reader.event,
                                  builder.profile->warnings, error) &&
                read_all(&reader, error);
    return read ? builder_finish(&builder) : NULL;
}
