#include "classify/threads.h"

#include "base/each.h"
#include "base/name.h"
#include "base/tally.h"
#include "classify/activity.h"

#include <string.h>

#define LAUNCHER_SHARE 0.05 /* of the run */

static const char *start_function(const struct stack *stack)
{
    const char *function = NULL;
    for (; stack; stack = stack->caller)
        if (!stack->frame->runtime && stack->frame->kind != FRAME_MARKER)
            function = stack->frame->function;
    return function;
}

/* "worker-12" gives "worker". */
static const char *without_number(const char *name)
{
    size_t length = strlen(name);
    while (length && strchr("0123456789-_:#/. ", name[length - 1]))
        length--;
    return length ? name_intern_length(name, length) : NULL;
}

/* A thread that was given no name has its program's, cut short by the kernel. */
static bool is_named(const struct thread *thread)
{
    return thread->name &&
           !(thread->process && g_str_has_prefix(thread->process->name, thread->name));
}

static const char *label_of(const struct thread *thread, const struct site *heaviest)
{
    if (thread->tid == thread->process->pid)
        return NULL;
    const char *label = is_named(thread) ? without_number(thread->name) : NULL;
    label = label ?: start_function(heaviest ? heaviest->stack : NULL);
    return label ?: name_intern("unnamed");
}

struct programs {
    const char *first;
    bool are_several;
};

/* A launcher such as env, which lives only until its exec, does not count as one. */
static struct programs find_programs(const struct run *run)
{
    struct tally lifetimes = {0};
    FOR_EACH (struct thread, thread, run->threads)
        tally_add(&lifetimes, thread->process ? thread->process->name : NULL, thread->lifetime);
    struct programs programs = {0};
    FOR_EACH (struct process, process, run->processes) {
        if (tally_share(&lifetimes, process->name) * lifetimes.total <
            LAUNCHER_SHARE * run->elapsed)
            continue;
        programs.first = programs.first ?: process->name;
        programs.are_several |= process->name != programs.first;
    }
    tally_deinit(&lifetimes);
    return programs;
}

static void assign_pool(struct thread *thread, const struct site *heaviest,
                        struct programs programs)
{
    const char *program = thread->process->name, *label = label_of(thread, heaviest);
    thread->pool = (struct pool_id){program == programs.first ? NULL : program, label};
    if (!label && thread->process->is_forked) {
        thread->pool.label = name_intern("child");
        thread->pool_name = name_printf("%s child", program);
    } else if (programs.are_several || program != programs.first) {
        thread->pool_name = label && function_kind(label) != FRAME_UNNAMED ? name_printf("%s/%s", program, label) : label ?: program;
    } else {
        thread->pool_name = label ?: name_intern("main");
    }
}

void threads_classify(struct run *run)
{
    g_autoptr(GHashTable) heaviest = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct thread, thread, run->threads)
        thread->working = 0;
    FOR_EACH (struct site, site, run->sites) {
        const struct site *known = g_hash_table_lookup(heaviest, site->thread);
        if (site->stack && site->stack->caller && (!known || site->seconds > known->seconds) &&
            start_function(site->stack))
            g_hash_table_insert(heaviest, (void *)site->thread, site);
        if (site->thread)
            ((struct thread *)site->thread)->working += site_working(site);
    }

    g_autoptr(GHashTable) by_pid = g_hash_table_new(NULL, NULL);
    struct programs programs = find_programs(run);
    FOR_EACH (struct process, process, run->processes) {
        const struct process *parent =
            g_hash_table_lookup(by_pid, GINT_TO_POINTER(process->parent_pid));
        process->is_forked =
            parent && parent->name == process->name && parent->command == process->command;
        g_hash_table_insert(by_pid, GINT_TO_POINTER(process->pid), process);
    }
    FOR_EACH (struct thread, thread, run->threads)
        if (thread->process)
            assign_pool(thread, g_hash_table_lookup(heaviest, thread), programs);
}

const char *thread_title(const struct thread *thread)
{
    const char *name = is_named(thread) ? thread->name : thread->pool_name;
    return thread->count > 1 ? name_printf("%s ×%u", name, thread->count) : name;
}

static int busier_first(const void *left, const void *right)
{
    return COMPARE(ELEMENT(struct thread, right)->working, ELEMENT(struct thread, left)->working);
}

GPtrArray *threads_busiest_first(const struct run *run)
{
    GPtrArray *threads = g_ptr_array_new();
    g_ptr_array_extend(threads, run->threads, NULL, NULL);
    g_ptr_array_sort(threads, busier_first);
    return threads;
}
