#include "select/filter.h"

#include "base/each.h"
#include "base/name.h"
#include "model/stack_map.h"
#include "select/selection.h"

#include <math.h>
#include <shiftprof_settings.h>
#include <string.h>

void filter_init(struct filter *filter)
{
    *filter = (struct filter){
        .states = STATES_ALL,
        .threads = g_ptr_array_new_with_free_func((GDestroyNotify)pattern_destroy),
        .focus = g_ptr_array_new_with_free_func((GDestroyNotify)pattern_destroy),
        .ignore = g_ptr_array_new_with_free_func((GDestroyNotify)pattern_destroy),
        .hide = g_ptr_array_new_with_free_func((GDestroyNotify)pattern_destroy),
    };
    label_query_init(&filter->where);
}

void filter_deinit(struct filter *filter)
{
    g_ptr_array_unref(filter->threads);
    g_ptr_array_unref(filter->focus);
    g_ptr_array_unref(filter->ignore);
    g_ptr_array_unref(filter->hide);
    label_query_deinit(&filter->where);
}

static bool fail_state(const char *word, GError **error)
{
    const char *names[STATE_COUNT + 1] = {0};
    FOR_EACH_STATE (state)
        names[state] = state_name(state);
    const char *meant = name_suggest(word, names);
    if (meant)
        return fail(error, "there is no state '%s'. Did you mean '%s'?", word, meant);
    g_autofree char *all = g_strjoinv(", ", (char **)names);
    return fail(error, "there is no state '%s'. The states are %s.", word, all);
}

bool filter_parse_states(const char *list, unsigned *states, GError **error)
{
    g_auto(GStrv) words = g_strsplit(list, ",", -1);
    *states = list[0] == '-' ? STATES_ALL : 0;
    for (char **word = words; *word; word++) {
        bool removes = **word == '-';
        unsigned named = settings_states_named(*word + removes, strlen(*word + removes));
        if (!named)
            return fail_state(*word + removes, error);
        *states = removes ? *states & ~named : *states | named;
    }
    return *states || fail(error, "--state '%s' leaves no state to show.", list);
}

static void keep_sites(struct profile *profile, site_test *keep, void *data,
                       enum selection_scope scope)
{
    FOR_EACH (struct run, run, profile->runs)
        profile->partial |= selection_keep_sites(run, keep, data, scope);
}

/* Labels */

struct label_test {
    const struct label_query *query;
    GHashTable *answers; /* a set of labels to itself if it matches, or to NULL */
};

static bool labels_match(struct label_test *test, const char *labels)
{
    void *match = NULL;
    if (labels && !g_hash_table_lookup_extended(test->answers, labels, NULL, &match)) {
        match = label_query_match(test->query, labels) == LABELS_MATCH ? (void *)labels : NULL;
        g_hash_table_insert(test->answers, (void *)labels, match);
    }
    return match;
}

static bool has_labels(const struct site *site, void *test)
{
    return labels_match(test, site->labels);
}

/* Returns whether anything is left of the run. */
static bool keep_labelled_part(struct profile *profile, struct run *run, struct label_test *test)
{
    for (unsigned i = run->ops->len; i-- > 0;)
        if (!labels_match(test, ((struct op *)run->ops->pdata[i])->labels))
            g_ptr_array_remove_index(run->ops, i);
    bool dropped = selection_keep_sites(run, has_labels, test, SELECTION_ANY);
    if (!run->sites->len && !run->ops->len)
        return false;
    if (dropped) {
        /* These were counted for the run as a whole. */
        run->work = NAN;
        run->counters = counters_unknown();
        profile->partial = true;
    }
    return true;
}

static bool fail_labels(const struct profile *profile, const struct label_test *test,
                        GError **error)
{
    enum {
        MOST_SHOWN = 5
    };
    g_autoptr(GList) seen = g_list_sort(g_hash_table_get_keys(test->answers), (GCompareFunc)strcmp);
    g_autoptr(GString) list = g_string_new(seen ? "It has " : "It has no labels");
    unsigned shown = 0;
    for (const GList *item = seen; item && shown <= MOST_SHOWN; item = item->next, shown++)
        g_string_append_printf(list, "%s%s", shown ? "; " : "",
                               shown < MOST_SHOWN ? (char *)item->data : "and more");
    return fail(error, "%s: nothing in it has the labels %s. %s.", profile->source,
                test->query->text->str, list->str);
}

static bool keep_labelled(struct profile *profile, const struct label_query *query, GError **error)
{
    g_autoptr(GHashTable) answers = g_hash_table_new(NULL, NULL);
    struct label_test test = {query, answers};
    for (unsigned i = profile->runs->len; i-- > 0;)
        if (!keep_labelled_part(profile, profile->runs->pdata[i], &test))
            g_ptr_array_remove_index(profile->runs, i);
    return profile->runs->len || fail_labels(profile, &test, error);
}

/* States and threads */

static bool thread_matches(struct pattern *pattern, const struct thread *thread)
{
    const char *text = pattern_text(pattern);
    guint64 id;
    if (g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, &id, NULL))
        return thread->tid == (int)id || thread->name == text;
    return pattern_matches(pattern, thread->name);
}

static bool is_in_wanted_row(const struct site *site, void *data)
{
    const struct filter *filter = data;
    if (!(filter->states & 1U << site->state))
        return false;
    FOR_EACH (struct pattern, pattern, filter->threads)
        if (site->thread && thread_matches(pattern, site->thread))
            return true;
    return !filter->threads->len;
}

/* Call paths */

static bool frame_matches(struct pattern *pattern, const struct frame *frame)
{
    return pattern_matches(pattern, frame->function) || pattern_matches(pattern, frame->file);
}

/* Maps a path to its outermost matching frame alone, or to the empty path. */
static const struct stack *find_match(const struct stack *found, const struct frame *frame,
                                      const void *pattern)
{
    return !found && frame_matches((void *)pattern, frame) ? stack_push(NULL, frame) : found;
}

static bool passes_through(const struct site *site, void *matches)
{
    return stack_map_apply(matches, site->stack);
}

static bool avoids(const struct site *site, void *matches)
{
    return !passes_through(site, matches);
}

static void keep_paths(struct profile *profile, const GPtrArray *patterns, site_test *keep)
{
    FOR_EACH (struct pattern, pattern, patterns) {
        g_autoptr(StackMap) matches = stack_map_create(find_match, pattern);
        keep_sites(profile, keep, matches, SELECTION_ANY);
    }
}

static const struct stack *push_unless_hidden(const struct stack *caller, const struct frame *frame,
                                              const void *hide)
{
    FOR_EACH (struct pattern, pattern, (const GPtrArray *)hide)
        if (frame_matches(pattern, frame))
            return caller;
    return stack_push(caller, frame);
}

static void hide_frames(struct profile *profile, const GPtrArray *hide)
{
    g_autoptr(StackMap) map = stack_map_create(push_unless_hidden, hide);
    const struct stack *all_hidden = stack_push_name(NULL, "[hidden]", false);
    FOR_EACH (struct run, run, profile->runs)
        FOR_EACH (struct site, site, run->sites) {
            site->stack = stack_map_apply(map, site->stack) ?: all_hidden;
            site->peer_stack = stack_map_apply(map, site->peer_stack);
        }
}

bool filter_apply(const struct filter *filter, struct profile *profile, GError **error)
{
    if (filter->where.text->len && !keep_labelled(profile, &filter->where, error))
        return false;
    keep_sites(profile, is_in_wanted_row, (void *)filter, SELECTION_WHOLE_ROWS);
    keep_paths(profile, filter->focus, passes_through);
    keep_paths(profile, filter->ignore, avoids);
    if (filter->hide->len)
        hide_frames(profile, filter->hide);
    return true;
}
