#include "input/import/builder.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "input/import/bounds.h"
#include "model/site_set.h"
#include "symbols/printed_name.h"
#include "symbols/runtime.h"

#include <math.h>
#include <string.h>

static guint thread_hash(const void *key)
{
    const struct thread *thread = key;
    return g_direct_hash(thread->name) + g_direct_hash(thread->process) + (guint)thread->tid;
}

static gboolean thread_equal(const void *left, const void *right)
{
    const struct thread *a = left, *b = right;
    return a->process == b->process && a->tid == b->tid && a->name == b->name;
}

static guint process_hash(const void *key)
{
    const struct process *process = key;
    return g_direct_hash(process->name) + (guint)process->pid;
}

static gboolean process_equal(const void *left, const void *right)
{
    const struct process *a = left, *b = right;
    return a->pid == b->pid && a->name == b->name;
}

void builder_init(struct builder *builder, const char *path, const char *format)
{
    *builder = (struct builder){
        .profile = profile_create(path),
        .run = run_create(),
        .sites = site_set_create(),
        .threads = g_hash_table_new(thread_hash, thread_equal),
        .processes = g_hash_table_new(process_hash, process_equal),
        .locks = g_hash_table_new(NULL, NULL),
        .functions = g_hash_table_new(NULL, NULL),
    };
    builder->profile->format = name_intern(format);
    builder->run->imported = true;
    builder->run->id = builder->profile->source;
    g_ptr_array_add(builder->profile->runs, builder->run);
}

void builder_deinit(struct builder *builder)
{
    g_hash_table_unref(builder->sites);
    g_hash_table_unref(builder->threads);
    g_hash_table_unref(builder->processes);
    g_hash_table_unref(builder->locks);
    g_hash_table_unref(builder->functions);
    profile_destroy(builder->profile);
}

static const struct process *process_of(struct builder *builder, const struct task *task)
{
    if (!task->pid && !task->process_name)
        return NULL;
    struct process wanted = {
        .pid = task->pid,
        .name = task->process_name ?: name_printf("process %d", task->pid),
        .complete = true,
    };
    struct process *process = g_hash_table_lookup(builder->processes, &wanted);
    if (!process) {
        process = run_add_process(builder->run, &wanted);
        g_hash_table_add(builder->processes, process);
    }
    return process;
}

const struct thread *builder_thread(struct builder *builder, const struct task *task)
{
    struct thread wanted = {.process = process_of(builder, task), .tid = task->tid, .count = 1};
    if (!wanted.process && !task->tid && !task->thread_name)
        return NULL;
    wanted.name = task->thread_name ?: name_printf("thread %d", task->tid);
    struct thread *thread = g_hash_table_lookup(builder->threads, &wanted);
    if (!thread) {
        thread = run_add_thread(builder->run, &wanted);
        g_hash_table_add(builder->threads, thread);
    }
    return thread;
}

const struct lock *builder_lock(struct builder *builder, const char *name)
{
    struct lock *lock = g_hash_table_lookup(builder->locks, name);
    if (!lock) {
        lock = run_add_lock(builder->run, &(struct lock){.name = name, .stands_for_many = true});
        g_hash_table_insert(builder->locks, (void *)name, lock);
    }
    return lock;
}

/* As the symbolizer names stripped code, though here each address stands alone. */
static const char *name_for_address(const struct frame *frame)
{
    if (!frame->module)
        return frame->address ? name_printf("0x%" G_GINT64_MODIFIER "x", frame->address)
                              : name_intern("[unknown]");
    return name_printf("%s+0x%" G_GINT64_MODIFIER "x", module_short_name(frame->module),
                       frame->address);
}

static bool is_go_runtime(const char *function)
{
    return g_str_has_prefix(function, "runtime.") || g_str_has_prefix(function, "sync.") ||
           g_str_has_prefix(function, "syscall.") || g_str_has_prefix(function, "internal/");
}

/* A frame with what the symbol alone says. */
static const struct frame *function_of(struct builder *builder, const char *symbol)
{
    const struct frame *function = g_hash_table_lookup(builder->functions, symbol);
    if (function)
        return function;
    struct answer_item plain = printed_name_parse(symbol);
    function = frame_intern(&(struct frame){.function = plain.name,
                                            .file = plain.file,
                                            .line = plain.line,
                                            .runtime = plain.runtime || is_go_runtime(plain.name)});
    g_hash_table_insert(builder->functions, (void *)symbol, (void *)function);
    return function;
}

const struct frame *builder_frame(struct builder *builder, struct frame frame)
{
    const struct frame *function = function_of(builder, frame.function ?: name_for_address(&frame));
    const char *module = frame.module;
    frame.function = function->function;
    if (!frame.file && function->file) {
        frame.file = function->file;
        frame.line = function->line;
    }
    frame.runtime = function->runtime || (frame.file && runtime_has_source_file(frame.file)) ||
                    (module && (runtime_has_module(module) || g_str_has_prefix(module, "[kernel")));
    return frame_intern(&frame);
}

const char *builder_admit_stack(struct builder *builder, size_t depth)
{
    builder->frames += depth;
    if (depth > IMPORT_MAX_DEPTH)
        return name_printf("a stack is deeper than the limit of %s frames. Record fewer frames.",
                           format_count(IMPORT_MAX_DEPTH));
    if (builder->frames > IMPORT_MAX_FRAMES)
        return name_printf("its stacks pass the limit of %s frames in all. Profile a shorter time.",
                           format_count(IMPORT_MAX_FRAMES));
    return NULL;
}

const struct site *builder_add(struct builder *builder, const struct site *sample)
{
    struct site wanted = *sample;
    wanted.stack = sample->stack ?: stack_push_name(NULL, "[unknown]", false);
    builder->has_negative_weights |= sample->imported < 0;
    return site_set_add(builder->sites, builder->run, &wanted);
}

/* A thread's ledger holds what the file shows of it, which need not be all of its life. */
static void fill_ledgers(struct run *run)
{
    FOR_EACH (struct site, site, run->sites) {
        struct thread *thread = (struct thread *)site->thread;
        if (!thread)
            continue;
        thread->ledger[site->state] += site->seconds;
        thread->lifetime += site->seconds;
        thread->on_cpu = thread->ledger[STATE_CPU];
        thread->end = run->elapsed;
    }
}

static void warn_of_gaps(struct profile *profile, const struct run *run)
{
    bool has_counts = true, is_cpu_only = true;
    FOR_EACH (struct site, site, run->sites) {
        has_counts &= !isnan(site->samples);
        is_cpu_only &= site->state == STATE_CPU;
    }
    warnings_add(
        profile->warnings, WARNING_IMPORTED, "A %s file %s%s", profile->format,
        is_cpu_only
            ? "has no ledger, so it cannot show time that moved into locks, I/O or other waits."
            : "need not account for all of the threads' time, so it cannot show what limits the "
              "run.",
        has_counts ? "" : " It has no sample counts, so a change cannot be told from noise.");
}

struct profile *builder_finish(struct builder *builder)
{
    if (builder->has_negative_weights) {
        FOR_EACH (struct site, site, builder->run->sites)
            site->samples = NAN;
        warnings_add(builder->profile->warnings, WARNING_NEGATIVE,
                     "%s has negative values, so it is already a difference of two profiles.",
                     builder->profile->source);
    }
    bool is_time = profile_is_in_seconds(builder->profile);
    builder->profile->column = is_time ? VALUE_SECONDS : VALUE_IMPORTED;
    FOR_EACH (struct site, site, builder->run->sites) {
        site->calls = site->calls == 0 ? NAN : site->calls;
        site->seconds = is_time ? site->imported : 0;
        site->on_cpu = site->state == STATE_CPU ? site->seconds : 0;
    }
    fill_ledgers(builder->run);
    warn_of_gaps(builder->profile, builder->run);
    return g_steal_pointer(&builder->profile);
}

double builder_time_unit(const char *unit)
{
    static const struct {
        const char *symbol, *singular;
        double seconds;
    } units[] = {
        {"ns", "nanosecond", 1e-9}, {"us", "microsecond", 1e-6}, {"ms", "millisecond", 1e-3},
        {"s", "second", 1},         {"min", "minute", 60},       {"h", "hour", 3600},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (strcmp(unit, units[i].symbol) == 0 ||
            g_ascii_strncasecmp(unit, units[i].singular, strlen(units[i].singular)) == 0)
            return units[i].seconds;
    return NAN;
}
