#include "render/json/results.h"

#include "base/each.h"
#include "input/source_text.h"

/* A number for one profile, and {"a", "b"} for two. */
static json_t *sides_json(const struct breakdown *breakdown, const double values[SIDE_COUNT])
{
    if (!breakdown->profiles[SIDE_B])
        return json_from_number(values[SIDE_A]);
    return json_pack("{soso}", "a", json_from_number(values[SIDE_A]), "b",
                     json_from_number(values[SIDE_B]));
}

static json_t *sum_json(const struct breakdown *breakdown, const struct sum *sum)
{
    json_t *object =
        json_pack("{sososo}", "value", sides_json(breakdown, sum->value), "share",
                  sides_json(breakdown, sum->share), "state",
                  json_from_name(sum->state_share > 0 ? state_name(sum->state) : NULL));
    if (breakdown->profiles[SIDE_B]) {
        json_put(object, "change", json_from_number(sum->change));
        json_put(object, "within_noise",
                 sum->mark == MARK_NONE ? json_null() : json_boolean(sum->mark == MARK_NOISE));
    }
    return object;
}

static json_t *row_json(const struct breakdown_view *view, const struct row *row)
{
    const struct row_key *key = &row->key;
    json_t *object;
    if (key->kind == ROW_LINE) {
        const char *text =
            source_text_line(g_hash_table_lookup(view->sources, key->other), key->line);
        object = json_pack("{ss?soss?ss?}", "file", key->other, "line",
                           key->line ? json_integer(key->line) : json_null(), "build_id",
                           key->build_id, "text", text);
    } else {
        object = json_pack("{ss}", "function", key->other ?: key->function);
    }
    if (key->kind == ROW_FUNCTION || key->kind == ROW_LINE)
        json_put(object, "self", sum_json(view->breakdown, &row->sums[EXTENT_SELF]));
    json_put(object, "total", sum_json(view->breakdown, &row->sums[EXTENT_TOTAL]));
    return object;
}

static json_t *parts_json(const struct breakdown_view *view, const GPtrArray *rows)
{
    json_t *list = json_array();
    if (rows)
        FOR_EACH (struct row, row, rows)
            json_array_append_new(list, row_json(view, row));
    return list;
}

static json_t *function_json(const struct breakdown_view *view, const struct row *function)
{
    json_t *object = row_json(view, function);
    if (view->breakdown->options.detail == DETAIL_CALLS) {
        json_put(object, "callers", parts_json(view, function->parts[ROW_CALLER]));
        json_put(object, "callees", parts_json(view, function->parts[ROW_CALLEE]));
    }
    if (view->breakdown->options.detail == DETAIL_LINES)
        json_put(object, "lines", parts_json(view, function->parts[ROW_LINE]));
    return object;
}

json_t *breakdown_json(const struct breakdown_view *view)
{
    const struct breakdown *breakdown = view->breakdown;
    const struct profile *a = breakdown->profiles[SIDE_A], *b = breakdown->profiles[SIDE_B];
    json_t *functions = json_array();
    for (unsigned i = 0; i < view->shown; i++)
        json_array_append_new(functions, function_json(view, breakdown->functions->pdata[i]));

    json_t *document = json_document();
    json_put(document, "basis", json_string(basis_name(breakdown->basis)));
    json_put(document, "unit", json_from_name(!b || a->unit == b->unit ? a->unit : NULL));
    json_put(document, "by", json_string(profile_frame_kind(a)));
    json_put(document, "relative", json_boolean(breakdown->options.relative));
    json_put(document, "whole", sides_json(breakdown, breakdown->whole));
    json_put(document, "functions", functions);
    json_put(document, "warnings", json_from_warnings(view->warnings));
    return document;
}
