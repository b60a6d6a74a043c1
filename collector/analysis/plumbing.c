#include "analysis/plumbing.h"

#include "base/name.h"

#include <string.h>

/* The names of functions that exist only to make a state's wrapped call: Mutex::Lock, zmalloc. */
static const char *const wrapper_patterns[STATE_COUNT] = {
    [STATE_ALLOCATOR] = "(alloc|free|strdup)[^:]{0,12}$",
    [STATE_LOCK] = "((?<![bc])lock(?!ed)|mutex)[^:]*(::[^:]*)?$",
    [STATE_FSYNC] = "(?<!_a)sync[^:]{0,12}$",
    [STATE_WAIT] = "((?<!a)wait|cond(var|ition)|futex|sem(aphore|_)|park)[^:]*(::[^:]*)?$",
    [STATE_IO] = "(read|write|send|recv)_?(all|full|fully|n|v)?$",
    [STATE_IDLE] = "(sleep|poll)[^:]{0,16}$",
};

bool function_is_unnamed(const char *function)
{
    return strstr(function, "+0x") || g_str_has_prefix(function, "[unnamed");
}

static bool is_thin_wrapper(const char *function, enum state state)
{
    static GRegex *patterns[STATE_COUNT];
    static GHashTable *answers[STATE_COUNT];
    if (!wrapper_patterns[state])
        return false;
    if (!patterns[state]) {
        patterns[state] = g_regex_new(wrapper_patterns[state], G_REGEX_CASELESS, 0, NULL);
        answers[state] = g_hash_table_new(NULL, NULL);
    }
    void *match;
    if (!g_hash_table_lookup_extended(answers[state], function, NULL, &match)) {
        match = g_regex_match(patterns[state], function, 0, NULL) ? (void *)function : NULL;
        g_hash_table_insert(answers[state], (void *)function, match);
    }
    return match != NULL;
}

bool function_says_little(const char *function, enum state state)
{
    return function_is_unnamed(function) || is_thin_wrapper(function, state);
}

const struct stack *stack_telling_part(const struct stack *stack, enum state state)
{
    while (stack && (stack->frame->runtime || stack->frame->function[0] == '[' ||
                     function_says_little(stack->frame->function, state)))
        stack = stack->caller;
    return stack;
}

const char *stack_telling_function(const struct stack *stack, enum state state)
{
    const struct stack *telling = stack_telling_part(stack, state);
    return stack_function(telling ? telling : stack);
}

const char *site_doing(const struct site *site)
{
    const char *function = stack_function(site->stack);
    if (!function || !site->call || !state_is_timed(site->state) || function == site->call)
        return function;
    const struct stack *telling = stack_telling_part(site->stack, site->state);
    return telling ? name_printf("%s in %s", site->call, telling->frame->function) : site->call;
}
