#include "render/json/json.h"

#include "base/each.h"
#include "model/warning.h"

#include <math.h>
#include <stdlib.h>

enum {
    SCHEMA = 1,
    DIGITS = 12,
};

json_t *json_document(void)
{
    return json_pack("{si}", "schema", SCHEMA);
}

void json_print(json_t *document, FILE *out)
{
    json_dumpf(document, out, JSON_INDENT(2) | JSON_REAL_PRECISION(DIGITS));
    fputc('\n', out);
    json_decref(document);
}

void json_print_with_list(json_t *document, const char *key, const GPtrArray *items,
                          json_t *(*from_item)(const void *item), FILE *out)
{
    char *members = json_dumps(document, JSON_INDENT(2) | JSON_REAL_PRECISION(DIGITS) | JSON_EMBED);
    fprintf(out, "{%s,\n  \"%s\": [", g_strchomp(members), key);
    free(members);
    json_decref(document);
    for (unsigned i = 0; i < items->len; i++) {
        json_t *item = from_item(items->pdata[i]);
        char *line = json_dumps(item, JSON_REAL_PRECISION(DIGITS));
        fprintf(out, "%s\n    %s", i ? "," : "", line);
        free(line);
        json_decref(item);
    }
    fputs("\n  ]\n}\n", out);
}

json_t *json_from_number(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *json_from_count(double count)
{
    bool whole = fabs(count) < 0x1p62 && fabs(count - round(count)) < 1e-9;
    return whole ? json_integer(llround(count)) : json_from_number(count);
}

json_t *json_from_name(const char *name)
{
    return name ? json_string(name) : json_null();
}

json_t *json_from_series(const GArray *series)
{
    json_t *values = json_array();
    FOR_EACH_ITEM (double, value, series)
        json_array_append_new(values, json_from_number(*value));
    return values;
}

json_t *json_from_interval(double low, double high)
{
    return isfinite(low) && isfinite(high) ? json_pack("[ff]", low, high) : json_null();
}

json_t *json_from_stack(const struct stack *stack)
{
    json_t *names = json_array();
    g_autoptr(GPtrArray) frames = stack_frames(stack);
    FOR_EACH (const struct frame, frame, frames)
        json_array_append_new(names, json_from_name(frame->function));
    return names;
}

json_t *json_from_ledger(const double ledger[STATE_COUNT])
{
    json_t *states = json_object();
    FOR_EACH_STATE (state)
        json_object_set_new(states, state_name(state), json_from_number(ledger[state]));
    return states;
}

json_t *json_from_warnings(const GPtrArray *warnings)
{
    json_t *list = json_array();
    FOR_EACH (struct warning, warning, warnings)
        json_array_append_new(list, json_pack("{ssss}", "code", warning_name(warning->code),
                                              "message", warning->message));
    return list;
}
