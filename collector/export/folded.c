#include "export/folded.h"

#include "base/each.h"
#include "render/json/json.h"

#include <math.h>

enum {
    NANOSECONDS_PER_MICROSECOND = 1000
};

/* The format has no escapes, so a name cannot keep its semicolons. */
static void write_stack(FILE *out, const struct stack *stack)
{
    g_autoptr(GPtrArray) frames = stack_frames(stack);
    for (unsigned i = 0; i < frames->len; i++) {
        const struct frame *frame = frames->pdata[i];
        if (i)
            putc_unlocked(';', out);
        for (const char *at = frame->function; *at; at++)
            putc_unlocked(*at == ';' ? ':' : *at, out);
    }
}

void folded_write(FILE *out, const GPtrArray *paths, unsigned columns, bool are_times)
{
    double divisor = are_times ? NANOSECONDS_PER_MICROSECOND : 1;
    FOR_EACH (struct path_total, path, paths) {
        double first = round(path->weight[0] / divisor), second = round(path->weight[1] / divisor);
        if (first == 0 && second == 0)
            continue;
        write_stack(out, path->stack);
        fprintf(out, " %.0f", first);
        if (columns > 1)
            fprintf(out, " %.0f", second);
        putc_unlocked('\n', out);
    }
}

json_t *folded_json(const GPtrArray *paths, unsigned columns, bool are_times)
{
    double divisor = are_times ? 1e9 : 1;
    json_t *list = json_array();
    FOR_EACH (struct path_total, path, paths) {
        if (path->weight[0] == 0 && path->weight[1] == 0)
            continue;
        json_t *entry = json_pack("{so}", "stack", json_from_stack(path->stack));
        json_object_set_new(entry, columns > 1 ? "a" : "value",
                            json_from_number(path->weight[0] / divisor));
        if (columns > 1)
            json_object_set_new(entry, "b", json_from_number(path->weight[1] / divisor));
        json_array_append_new(list, entry);
    }
    return list;
}
