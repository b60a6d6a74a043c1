#include "symbols/symbolizer.h"

#include "base/each.h"
#include "base/name.h"
#include "model/warning.h"
#include "symbols/binary.h"
#include "symbols/fetch.h"
#include "symbols/perf_map.h"
#include "symbols/plt.h"
#include "symbols/runtime.h"
#include "symbols/seal_file.h"

#include <string.h>
#include <sys/stat.h>

struct symbolizer {
    char *directory;
    GPtrArray *warnings;
    GHashTable *answers;
    GHashTable *stripped;  /* the set of subjects that were sealed with unnamed code */
    GHashTable *modules;   /* a description of its identity to struct module */
    GHashTable *processes; /* a pid to struct jit_process */
};

struct module {
    struct symbolizer *symbolizer;
    struct module_identity identity; /* as given: a path need not be a valid name */
    const char *path, *build_id, *subject;
    bool runtime, is_agent;
    bool looked_for_binary, warned_of_absence, gave_caveat;
    struct binary *binary;
};

struct jit_process {
    const char *subject;
    struct perf_map *map; /* read when first needed */
};

static void module_destroy(void *pointer)
{
    struct module *module = pointer;
    binary_close(module->binary);
    g_free(module);
}

static void jit_process_destroy(void *pointer)
{
    struct jit_process *process = pointer;
    if (process->map)
        perf_map_destroy(process->map);
    g_free(process);
}

struct symbolizer *symbolizer_create(const char *directory, GPtrArray *warnings)
{
    struct symbolizer *symbolizer = g_new(struct symbolizer, 1);
    *symbolizer = (struct symbolizer){
        .directory = g_strdup(directory),
        .warnings = warnings,
        .answers = answers_create(),
        .stripped = g_hash_table_new(NULL, NULL),
        .modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, module_destroy),
        .processes = g_hash_table_new_full(NULL, NULL, NULL, jit_process_destroy),
    };
    seal_file_load(directory, symbolizer->answers, warnings);
    FOR_EACH_VALUE (struct answer, answer, symbolizer->answers)
        if (answer->query.question == QUESTION_CODE && answer->count &&
            function_kind(answer->items[0].name) == FRAME_UNNAMED)
            g_hash_table_add(symbolizer->stripped, (void *)answer->query.subject);
    return symbolizer;
}

void symbolizer_destroy(struct symbolizer *symbolizer)
{
    if (!symbolizer)
        return;
    g_hash_table_unref(symbolizer->processes);
    g_hash_table_unref(symbolizer->modules);
    g_hash_table_unref(symbolizer->stripped);
    g_hash_table_unref(symbolizer->answers);
    g_free(symbolizer->directory);
    g_free(symbolizer);
}

bool symbolizer_seal(struct symbolizer *symbolizer, GError **error)
{
    return seal_file_store(symbolizer->directory, symbolizer->answers, error);
}

static const char *keep_if_given(const char *text)
{
    return text && *text ? name_intern_raw(text) : NULL;
}

struct module *symbolizer_module(struct symbolizer *symbolizer,
                                 const struct module_identity *identity)
{
    const char *path = name_intern_raw(identity->path ? identity->path : "");
    const char *build_id = keep_if_given(identity->build_id), *key = keep_if_given(identity->key);
    const char *build = build_id ? build_id : key ? key : "-";
    g_autofree char *description = g_strjoin(" ", build, path, NULL);
    struct module *module = g_hash_table_lookup(symbolizer->modules, description);
    if (module)
        return module;
    module = g_new(struct module, 1);
    *module = (struct module){
        .symbolizer = symbolizer,
        .identity = {path, build_id, key},
        .path = name_intern(path),
        .build_id = name_intern(build_id),
        .subject = name_printf("%s %s", build, module_short_name(path)),
        .runtime = runtime_has_module(path),
        .is_agent = runtime_is_agent(path),
    };
    g_hash_table_insert(symbolizer->modules, g_steal_pointer(&description), module);
    return module;
}

static struct binary *binary_of(struct module *module)
{
    if (module->looked_for_binary)
        return module->binary;
    module->looked_for_binary = true;
    module->binary = binary_open(module->symbolizer->directory, &module->identity);
    if (fetch_failure())
        warnings_add(module->symbolizer->warnings, WARNING_SYMBOLS,
                     "Names could not be fetched from DEBUGINFOD_URLS: %s.", fetch_failure());
    return module->binary;
}

static void warn_if_missing(struct module *module)
{
    if (module->warned_of_absence || binary_of(module) || strcmp(module->path, "[vdso]") == 0)
        return;
    module->warned_of_absence = true;
    warnings_add(module->symbolizer->warnings, WARNING_SYMBOLS,
                 "%s is missing or is not the build that was recorded, so its code is named by "
                 "offset. Where that build is, run: shiftprof seal %s",
                 module->path, module->symbolizer->directory);
}

static gboolean concerns(void *query, G_GNUC_UNUSED void *answer, void *subject)
{
    return ((const struct query *)query)->subject == subject;
}

/* Symbols that were installed after the recording replace the seal's offsets. */
static void reconsider_seal(struct module *module)
{
    struct symbolizer *symbolizer = module->symbolizer;
    if (g_hash_table_remove(symbolizer->stripped, module->subject) && !module->runtime &&
        binary_of(module) && binary_has_more_than_exports(module->binary))
        g_hash_table_foreach_remove(symbolizer->answers, concerns, (void *)module->subject);
}

/* Passes on what the module's debug information lacked, now or when it was sealed. */
static void give_caveat(struct module *module)
{
    if (module->gave_caveat)
        return;
    struct query query = {.subject = module->subject, .question = QUESTION_CAVEAT};
    const struct answer *caveat = answers_find(module->symbolizer->answers, &query);
    if (!caveat || !caveat->count)
        return;
    module->gave_caveat = true;
    warnings_add(module->symbolizer->warnings, WARNING_SYMBOLS,
                 "Functions that were inlined in %s count as their callers, because %s.",
                 module->path, caveat->items[0].name);
}

static const struct answer *ask_binary(struct module *module, const struct query *query)
{
    g_autoptr(GArray) items = answer_items_create();
    binary_answer(module->binary, query->question, query->address, items);
    /* A caveat may yet arise, so its absence is no answer. */
    if (query->question == QUESTION_CAVEAT && !items->len)
        return NULL;
    return answers_add(module->symbolizer->answers, query, items);
}

/* The answer's items, or NULL if there are none. Ignorance is not remembered, so never sealed. */
static const struct answer *ask(struct module *module, enum question question, uint64_t address)
{
    reconsider_seal(module);
    struct query query = {module->subject, question, address};
    const struct answer *answer = answers_find(module->symbolizer->answers, &query);
    if (!answer)
        warn_if_missing(module);
    if (!answer && module->binary) {
        answer = ask_binary(module, &query);
        ask_binary(module, &(struct query){module->subject, QUESTION_CAVEAT, 0});
    }
    give_caveat(module);
    return answer && answer->count ? answer : NULL;
}

static const char *ask_name(struct module *module, enum question question, uint64_t address)
{
    const struct answer *answer = ask(module, question, address);
    return answer ? answer->items[0].name : NULL;
}

static const struct stack *push_item(const struct stack *caller, struct frame place,
                                     const struct answer_item *item)
{
    place.function = item->name;
    place.file = item->file;
    place.line = item->line;
    place.runtime |= item->runtime;
    return stack_push(caller, frame_intern(&place));
}

static struct frame place_in(const struct module *module, uint64_t address)
{
    return (struct frame){.module = module->path,
                          .build_id = module->build_id,
                          .address = address,
                          .runtime = module->runtime};
}

/* The agent's insides are nothing to the user: however deep they go, they are one frame. */
static const struct stack *push_agent(const struct stack *caller)
{
    const struct stack *stack = stack_push_name(caller, MARKER_AGENT, true);
    return caller && caller->frame == stack->frame ? caller : stack;
}

const struct stack *module_push_frames(struct module *module, const struct stack *caller,
                                       uint64_t address)
{
    if (module->is_agent)
        return push_agent(caller);
    struct frame place = place_in(module, address);
    const struct answer *code = ask(module, QUESTION_CODE, address);
    if (!code) {
        struct answer_item unknown = {.name = binary_offset_name(module->path, address)};
        return push_item(caller, place, &unknown);
    }
    for (unsigned i = 0; i < code->count; i++) {
        place.inlined = i > 0;
        caller = push_item(caller, place, &code->items[i]);
    }
    return caller;
}

/* Whether `code` is `function`, or the PLT stub on the way to it. */
static bool is_part_of(const char *code, const char *function)
{
    return code == function || (code && g_str_has_prefix(code, function) &&
                                strcmp(code + strlen(function), PLT_SUFFIX) == 0);
}

const struct stack *module_push_tail_caller(struct module *module, const struct stack *caller,
                                            uint64_t address, uint64_t callee_address)
{
    const struct answer *called = module->is_agent ? NULL : ask(module, QUESTION_CALLEE, address);
    if (!called || g_str_has_suffix(called->items[0].name, PLT_SUFFIX))
        return caller;
    const char *next = callee_address ? ask_name(module, QUESTION_CODE, callee_address) : NULL;
    if (is_part_of(next, called->items[0].name))
        return caller;
    return push_item(caller, place_in(module, 0), &called->items[0]);
}

const struct stack *module_push_import(struct module *module, const struct stack *caller,
                                       uint64_t address, struct module *library,
                                       uint64_t callee_address)
{
    if (module->is_agent || library->is_agent || !library->runtime ||
        function_kind(ask_name(library, QUESTION_CODE, callee_address) ?: "") != FRAME_UNNAMED)
        return caller;
    const char *stub = ask_name(module, QUESTION_CALLEE, address);
    if (!stub || !g_str_has_suffix(stub, PLT_SUFFIX))
        return caller;
    struct answer_item item = {.name = name_intern_length(stub, strlen(stub) - strlen(PLT_SUFFIX))};
    return push_item(caller, place_in(library, 0), &item);
}

const char *module_variable(struct module *module, uint64_t address)
{
    return ask_name(module, QUESTION_VARIABLE, address);
}

const char *module_compiler(struct module *module)
{
    return ask_name(module, QUESTION_COMPILER, 0);
}

bool module_is_go(struct module *module)
{
    return g_strcmp0(ask_name(module, QUESTION_LANGUAGE, 0), "go") == 0;
}

static struct jit_process *jit_process_of(struct symbolizer *symbolizer, int pid)
{
    struct jit_process *process = g_hash_table_lookup(symbolizer->processes, GINT_TO_POINTER(pid));
    if (!process) {
        process = g_new0(struct jit_process, 1);
        process->subject = name_printf("process %d", pid);
        g_hash_table_insert(symbolizer->processes, GINT_TO_POINTER(pid), process);
    }
    return process;
}

static uid_t owner_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_uid : 0;
}

const struct stack *symbolizer_push_generated(struct symbolizer *symbolizer, int pid,
                                              const struct stack *caller, uint64_t address)
{
    struct jit_process *process = jit_process_of(symbolizer, pid);
    struct query query = {process->subject, QUESTION_CODE, address};
    const struct answer *code = answers_find(symbolizer->answers, &query);
    if (!code) {
        if (!process->map)
            process->map = perf_map_load(pid, owner_of(symbolizer->directory));
        g_autoptr(GArray) items = answer_items_create();
        perf_map_find(process->map, address, items);
        code = answers_add(symbolizer->answers, &query, items);
    }
    if (!code->count)
        return stack_push_name(caller, MARKER_JIT, false);
    return push_item(caller, (struct frame){0}, &code->items[0]);
}
