#include "input/import/pprof_labels.h"

#include "base/name.h"
#include "model/labels.h"

#include <string.h>

static bool is_own_file(const struct pprof_message *message)
{
    const Pprof__Profile *profile = message->profile;
    return profile->n_comments &&
           g_str_has_prefix(pprof_message_name(message, profile->comments[0]) ?: "",
                            PPROF_SIGNATURE);
}

static int parse_id(const char *text)
{
    guint64 id = 0;
    g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, &id, NULL);
    return (int)id;
}

static bool take_task_label(struct task *task, const char *key, const char *value)
{
    if (strcmp(key, PPROF_THREAD_NAME) == 0 || strcmp(key, "thread name") == 0)
        task->thread_name = value;
    else if (strcmp(key, PPROF_THREAD_ID) == 0 || strcmp(key, "thread id") == 0)
        task->tid = parse_id(value);
    else if (strcmp(key, PPROF_PROCESS_NAME) == 0)
        task->process_name = value;
    else if (strcmp(key, PPROF_PROCESS_ID) == 0)
        task->pid = parse_id(value);
    else
        return false;
    return true;
}

static bool take_own_label(struct builder *builder, struct site *site, const char *key,
                           const char *value)
{
    if (strcmp(key, PPROF_STATE) == 0) {
        FOR_EACH_STATE (state)
            if (strcmp(value, state_name(state)) == 0)
                site->state = state;
    } else if (strcmp(key, PPROF_OP) == 0) {
        site->op = value;
    } else if (strcmp(key, PPROF_CALL) == 0) {
        site->call = value;
    } else if (strcmp(key, PPROF_FILE) == 0) {
        site->file = value;
    } else if (strcmp(key, PPROF_LOCK) == 0) {
        site->lock = builder_lock(builder, value);
    } else if (strcmp(key, PPROF_HOLDER) == 0) {
        site->peer_stack = stack_push_name(NULL, value, false);
    } else {
        return false;
    }
    return true;
}

/* A set of labels has no escapes for its own punctuation. */
static void append_label(GString *labels, const char *key, const char *value)
{
    g_autofree char *plain_key = g_strdelimit(g_strdup(key), ",=", '_');
    g_autofree char *plain_value = g_strdelimit(g_strdup(value), ",", ';');
    g_string_append_printf(labels, "%s=%s,", plain_key, plain_value);
}

void pprof_labels_read(const struct pprof_message *message, const Pprof__Sample *sample,
                       struct builder *builder, struct site *site)
{
    bool is_own = is_own_file(message);
    struct task task = {0};
    g_autoptr(GString) labels = g_string_new(NULL);
    for (size_t i = 0; i < sample->n_labels; i++) {
        const Pprof__Label *label = sample->labels[i];
        const char *key = pprof_message_name(message, label->key);
        const char *value = pprof_message_name(message, label->text)
                                ?: name_printf("%" G_GINT64_FORMAT, label->number);
        if (!key || take_task_label(&task, key, value) ||
            (is_own && take_own_label(builder, site, key, value)))
            continue;
        bool was_renamed = is_own && g_str_has_prefix(key, PPROF_USER_PREFIX);
        append_label(labels, key + (was_renamed ? strlen(PPROF_USER_PREFIX) : 0), value);
    }
    site->thread = builder_thread(builder, &task);
    site->labels = labels->len ? labels_merge(labels->str, NULL) : NULL;
}
