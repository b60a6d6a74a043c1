#include "analysis/role.h"

#include "base/name.h"

#include <string.h>

static const char *outermost_function(const struct stack *stack)
{
    const char *function = NULL;
    for (; stack; stack = stack->caller)
        if (!stack->frame->runtime && stack->frame->function[0] != '[')
            function = stack->frame->function;
    return function;
}

static const char *without_number(const char *name)
{
    size_t length = strlen(name);
    while (length && strchr("0123456789-_:#/. ", name[length - 1]))
        length--;
    return length ? name_intern_length(name, length) : NULL;
}

struct role role_of_thread(const struct run *run, const struct thread *thread,
                           const struct stack *path)
{
    const struct process *process = thread->process;
    if (!process)
        return (struct role){0};
    const struct process *first = run->processes->pdata[0];
    bool named = thread->name && !(process->name && g_str_has_prefix(process->name, thread->name));
    bool is_main = thread->tid == process->pid;
    return (struct role){
        .start = is_main ? NULL : outermost_function(path),
        .thread = named && !is_main ? without_number(thread->name) : NULL,
        .process = process->name == first->name ? NULL : process->name,
        .is_main = is_main,
    };
}

const char *role_name(const struct role *role)
{
    const char *name = role->is_main ? "main" : role->thread ? role->thread : role->start;
    if (role->process && name && !role->is_main)
        return name_printf("%s in %s", name, role->process);
    return role->process ? role->process : name_intern(name);
}

guint role_hash(const void *key)
{
    const struct role *role = key;
    return (g_direct_hash(role->start) * 31 + g_direct_hash(role->thread)) * 31 +
           g_direct_hash(role->process);
}

gboolean role_equal(const void *left, const void *right)
{
    const struct role *a = left, *b = right;
    return a->start == b->start && a->thread == b->thread && a->process == b->process &&
           a->is_main == b->is_main;
}
