#include "select/grouping.h"

#include "base/each.h"
#include "base/name.h"
#include "model/labels.h"
#include "model/stack_map.h"
#include "symbols/runtime.h"

#include <string.h>

#define LABEL_PREFIX "label:"

static const char *const kind_names[] = {
    "function", "file", "module", "namespace", "thread", "process", "lock", "op", "state", NULL,
};

bool grouping_parse(struct grouping *grouping, const char *text, GError **error)
{
    if (g_str_has_prefix(text, LABEL_PREFIX) && text[strlen(LABEL_PREFIX)]) {
        *grouping =
            (struct grouping){GROUP_BY_LABEL, name_intern(text + strlen(LABEL_PREFIX)), false};
        return true;
    }
    for (enum grouping_kind kind = 0; kind_names[kind]; kind++)
        if (strcmp(text, kind_names[kind]) == 0) {
            *grouping = (struct grouping){kind, name_intern(text), false};
            return true;
        }
    const char *meant = name_suggest(text, kind_names);
    if (meant)
        return fail(error, "cannot group by '%s'. Did you mean '%s'?", text, meant);
    g_autofree char *all = g_strjoinv(", ", (char **)kind_names);
    return fail(error, "cannot group by '%s'. Choose %s or label:KEY.", text, all);
}

/* The last `separator` outside brackets and before any operator's symbol, or NULL. */
static const char *last_separator(const char *function, const char *separator)
{
    const char *last = NULL;
    int depth = 0;
    for (const char *at = function; *at; at++) {
        if (depth == 0 && g_str_has_prefix(at, separator)) {
            last = at;
            const char *next = at + strlen(separator);
            if (g_str_has_prefix(next, "operator") && !g_ascii_isalnum(next[strlen("operator")]) &&
                next[strlen("operator")] != '_')
                break;
        }
        bool is_arrow = *at == '>' && at > function && at[-1] == '-';
        depth += (strchr("<([{", *at) != NULL) - (strchr(">)]}", *at) && !is_arrow);
    }
    return last;
}

const char *grouping_namespace(const char *function)
{
    bool is_address = function_kind(function) == FRAME_UNNAMED;
    const char *end = last_separator(function, "::");
    if (!end && !is_address)
        end = last_separator(function, ".");
    return end && end > function ? name_intern_length(function, end - function) : NULL;
}

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? name_intern(slash + 1) : path;
}

/* NULL for a frame that says nothing of the kind, such as a wrapped call or a marker. Files and
 * modules go by their last part: two builds are seldom made in the same directory. */
static const char *frame_group(enum grouping_kind kind, const struct frame *frame)
{
    const char *module = frame->module ? module_short_name(frame->module) : NULL, *group = module;
    if (kind == GROUP_BY_FILE)
        group = frame->file ? base_name(frame->file) : NULL;
    else if (kind == GROUP_BY_NAMESPACE)
        group = grouping_namespace(frame->function);
    if (group || !module)
        return group;
    return module[0] == '[' ? module : name_printf("[%s]", module);
}

struct frame_grouper {
    enum grouping_kind kind;
    GHashTable *groups; /* a frame to its group's frame, or to NULL */
};

static const struct stack *push_group(const struct stack *caller, const struct frame *frame,
                                      const void *data)
{
    const struct frame_grouper *grouper = data;
    const struct frame *group = NULL;
    if (!g_hash_table_lookup_extended(grouper->groups, frame, NULL, (void **)&group)) {
        /* To ask for modules is to ask what libc costs, so it is not blamed on its callers. */
        struct frame named = {.function = frame_group(grouper->kind, frame),
                              .runtime = frame->runtime && grouper->kind != GROUP_BY_MODULE};
        group = named.function ? frame_intern(&named) : NULL;
        g_hash_table_insert(grouper->groups, (void *)frame, (void *)group);
    }
    bool adds_nothing = !group || (caller && caller->frame->function == group->function);
    return adds_nothing ? caller : stack_push(caller, group);
}

static void group_frames(const struct grouping *grouping, struct profile *profile)
{
    g_autoptr(GHashTable) groups = g_hash_table_new(NULL, NULL);
    struct frame_grouper grouper = {grouping->kind, groups};
    g_autoptr(StackMap) map = stack_map_create(push_group, &grouper);
    const struct stack *none = stack_push_name(NULL, name_printf("[no %s]", grouping->name), false);
    FOR_EACH (struct run, run, profile->runs)
        FOR_EACH (struct site, site, run->sites) {
            const struct stack *old = site->stack;
            bool is_marker = old && !old->caller && old->frame->kind >= FRAME_MARKER;
            site->stack = stack_map_apply(map, old) ?: is_marker ? old : none;
        }
}

/* Threads and processes go by name, as their ids change from run to run. */
static const char *site_group(const struct grouping *grouping, const struct site *site)
{
    switch (grouping->kind) {
    case GROUP_BY_THREAD:
        return site->thread ? site->thread->name : NULL;
    case GROUP_BY_PROCESS:
        return site->thread && site->thread->process ? site->thread->process->name : NULL;
    case GROUP_BY_LOCK:
        if (site->lock)
            return site->lock->name;
        return site->held && !site->held->guessed_in
                   ? name_printf("holding %s", site->held->lock->name)
                   : NULL;
    case GROUP_BY_OP:
        return site->op;
    case GROUP_BY_STATE:
        return name_intern(state_name(site->state));
    default:
        return labels_value(site->labels, grouping->name);
    }
}

static const struct stack *push_under_root(const struct stack *caller, const struct frame *frame,
                                           const void *root)
{
    return stack_push(caller ?: root, frame);
}

static void free_map(void *map)
{
    stack_map_destroy(map);
}

static const struct stack *put_under(GHashTable *maps, const struct stack *root,
                                     const struct stack *stack)
{
    struct stack_map *map = g_hash_table_lookup(maps, root);
    if (!map) {
        map = stack_map_create(push_under_root, root);
        g_hash_table_insert(maps, (void *)root, map);
    }
    return stack_map_apply(map, stack) ?: root;
}

static void group_sites(const struct grouping *grouping, struct profile *profile)
{
    g_autoptr(GHashTable) maps = g_hash_table_new_full(NULL, NULL, NULL, free_map);
    const char *none = name_printf("[no %s]", grouping->name);
    FOR_EACH (struct run, run, profile->runs)
        FOR_EACH (struct site, site, run->sites) {
            const char *group = site_group(grouping, site);
            const struct stack *root = stack_push_name(NULL, group && *group ? group : none, false);
            site->stack = grouping->keeps_paths ? put_under(maps, root, site->stack) : root;
        }
}

void grouping_apply(const struct grouping *grouping, struct profile *profile)
{
    if (grouping->kind == GROUP_BY_FUNCTION)
        return;
    if (grouping->kind < GROUP_BY_THREAD)
        group_frames(grouping, profile);
    else
        group_sites(grouping, profile);
    profile->grouped_by = grouping->name;
}
