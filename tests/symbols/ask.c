/* Usage: ask DIRECTORY <QUESTIONS
 * Puts questions to the symbolizer and prints its answers as JSON. A line is one of:
 *
 *     module PATH BUILD_ID KEY   what the next lines refer to; "-" for none
 *     frame ADDRESS              these three build one call path, root first
 *     tail ADDRESS CALLEE
 *     jit PID ADDRESS
 *     variable ADDRESS           these three add to "answers"
 *     compiler
 *     go
 *     seal
 */
#include "base/each.h"
#include "model/warning.h"
#include "symbols/symbolizer.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

struct session {
    struct symbolizer *symbolizer;
    struct module *module;
    const struct stack *stack;
    json_t *answers;
};

static uint64_t number(const char *word)
{
    return g_ascii_strtoull(word, NULL, 0);
}

static const char *optional(const char *word)
{
    return strcmp(word, "-") == 0 ? NULL : word;
}

static void answer(struct session *session, const char *text)
{
    json_array_append_new(session->answers, text ? json_string(text) : json_null());
}

static bool obey(struct session *session, char **words, GError **error)
{
    struct module *module = session->module;
    if (strcmp(words[0], "module") == 0) {
        struct module_identity identity = {words[1], optional(words[2]), optional(words[3])};
        session->module = symbolizer_module(session->symbolizer, &identity);
    } else if (strcmp(words[0], "frame") == 0) {
        session->stack = module_push_frames(module, session->stack, number(words[1]));
    } else if (strcmp(words[0], "tail") == 0) {
        session->stack =
            module_push_tail_caller(module, session->stack, number(words[1]), number(words[2]));
    } else if (strcmp(words[0], "jit") == 0) {
        session->stack = symbolizer_push_generated(session->symbolizer, (int)number(words[1]),
                                                   session->stack, number(words[2]));
    } else if (strcmp(words[0], "variable") == 0) {
        answer(session, module_variable(module, number(words[1])));
    } else if (strcmp(words[0], "compiler") == 0) {
        answer(session, module_compiler(module));
    } else if (strcmp(words[0], "go") == 0) {
        answer(session, module_is_go(module) ? "go" : NULL);
    } else if (strcmp(words[0], "seal") == 0) {
        return symbolizer_seal(session->symbolizer, error);
    } else {
        return fail(error, "there is no question '%s'", words[0]);
    }
    return true;
}

static void print_result(const struct session *session, const GPtrArray *warnings)
{
    json_t *frames = json_array(), *messages = json_array();
    g_autoptr(GPtrArray) path = stack_frames(session->stack);
    FOR_EACH (const struct frame, frame, path)
        json_array_append_new(frames, json_pack("{ss ss? si sb sb}", "function", frame->function,
                                                "file", frame->file, "line", frame->line, "inlined",
                                                frame->inlined, "runtime", frame->runtime));
    FOR_EACH (struct warning, warning, warnings)
        json_array_append_new(
            messages, json_sprintf("%s: %s", warning_name(warning->code), warning->message));
    json_t *result =
        json_pack("{so ss? so so}", "frames", frames, "own", stack_function(session->stack),
                  "answers", session->answers, "warnings", messages);
    json_dumpf(result, stdout, 0);
    json_decref(result);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    g_autoptr(GPtrArray) warnings = warnings_create();
    g_autoptr(GError) error = NULL;
    struct session session = {symbolizer_create(argv[1], warnings), .answers = json_array()};
    for (char line[PATH_MAX]; !error && fgets(line, sizeof line, stdin);) {
        g_auto(GStrv) words = g_strsplit(g_strchomp(line), " ", -1);
        obey(&session, words, &error);
    }
    print_result(&session, warnings);
    symbolizer_destroy(session.symbolizer);
    if (error)
        fprintf(stderr, "%s\n", error->message);
    return error ? 2 : 0;
}
