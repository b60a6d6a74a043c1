#include "symbols/demangle.h"

#include "base/name.h"

#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h> /* as Fedora and RHEL install it */
#endif
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_DEMANGLED = 1 << 16
};

/* Whether the text between two dots is something that a compiler adds to its copy of a function. */
static bool is_compiler_suffix(const char *word)
{
    static const char *const words[] = {
        "cold",   "isra",    "constprop",   "part",       "clone",  "lto_priv", "llvm",
        "__uniq", "_omp_fn", "specialized", "localalias", "__part", "cfi",      NULL,
    };
    return g_strv_contains(words, word) || (*word && !word[strspn(word, "0123456789")]);
}

static void cut_suffixes(char *symbol)
{
    symbol[1 + strcspn(symbol + 1, "@")] = '\0';
    char *promoted = strstr(symbol, ".llvm.");
    if (promoted && promoted > symbol)
        *promoted = '\0';
    for (char *dot; (dot = strrchr(symbol + 1, '.')) && is_compiler_suffix(dot + 1);)
        *dot = '\0';
}

static bool is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

static bool skip(const char **at, const char *text)
{
    bool found = g_str_has_prefix(*at, text);
    if (found)
        *at += strlen(text);
    return found;
}

/* The length of "operator<<" or the like at `at`: its brackets open and close nothing. */
static size_t operator_length(const char *text, const char *at)
{
    static const char *const signs[] = {
        "()", "[]", " new[]", " delete[]", "<=>", "<<=", ">>=", "->*",
        "<<", ">>", "<=",     ">=",        "->",  "<",   ">",   NULL};
    const char *end = at;
    if ((at > text && is_word_character(at[-1])) || !skip(&end, "operator"))
        return 0;
    for (const char *const *sign = signs; *sign; sign++)
        if (skip(&end, *sign))
            return end - at;
    return 0;
}

/* What follows the bracket that closes the one at `at`. Inside parentheses, < and > may compare. */
static const char *skip_brackets(const char *at)
{
    const char *text = at;
    int angles = 0, others = 0;
    do {
        size_t length = operator_length(text, at);
        if (length || g_str_has_prefix(at, "->")) {
            at += length ? length : strlen("->");
            continue;
        }
        others += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        if (others == 0)
            angles += (*at == '<') - (*at == '>');
        at++;
    } while (*at && (angles > 0 || others > 0));
    return at;
}

/* gcc's "{lambda(int)#2}" and clang's "$_1" both become "{lambda#2}". */
static bool take_lambda(const char **at, GString *out)
{
    unsigned long number;
    if (g_str_has_prefix(*at, "{lambda")) {
        const char *end = skip_brackets(*at), *mark = memrchr(*at, '#', end - *at);
        number = mark ? strtoul(mark + 1, NULL, 10) : 1;
        *at = end;
    } else if (g_str_has_prefix(*at, "$_") && g_ascii_isdigit((*at)[2])) {
        char *end;
        number = strtoul(*at + 2, &end, 10) + 1;
        *at = end;
    } else {
        return false;
    }
    g_string_append_printf(out, "{lambda#%lu}", number);
    skip(at, "::operator()");
    return true;
}

static bool skip_cxx_noise(const char **at)
{
    if (skip(at, "(anonymous namespace)::") || skip(at, "__cxx11::"))
        return true;
    bool has_parameters = **at == '(';
    if (g_str_has_prefix(*at, " <"))
        ++*at;
    if (!has_parameters && **at != '<' && !g_str_has_prefix(*at, "[abi:"))
        return false;
    *at = skip_brackets(*at);
    while (has_parameters &&
           (skip(at, " const") || skip(at, " volatile") || skip(at, " &&") || skip(at, " &")))
        continue;
    return true;
}

const char *demangle_simplify(const char *text)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (const char *at = text; *at;) {
        size_t length = operator_length(text, at);
        if (!length && (take_lambda(&at, out) || skip_cxx_noise(&at)))
            continue;
        length = MAX(length, 1);
        g_string_append_len(out, at, (gssize)length);
        at += length;
    }
    return name_intern(out->len ? out->str : text);
}

/* Drops generic arguments, but keeps "<Type as Trait>::method" and "<impl Trait for Type>". */
const char *demangle_simplify_rust(const char *text)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (const char *at = text; *at;) {
        if (g_str_has_prefix(at, "::<") && !g_str_has_prefix(at, "::<impl "))
            at = skip_brackets(at + strlen("::"));
        else if (*at == '<' && at > text && is_word_character(at[-1]))
            at = skip_brackets(at);
        else
            g_string_append_c(out, *at++);
    }
    /* The newer mangling brackets a plain type too, where the older one does not. */
    size_t type_end = strcspn(out->str, " >");
    if (out->str[0] == '<' && out->str[type_end] == '>' && g_ascii_isalpha(out->str[1]))
        g_string_erase(g_string_erase(out, (gssize)type_end, 1), 0, 1);
    return name_intern(out->str);
}

/* The end of the template argument that starts at `at`. */
static const char *skip_argument(const char *at)
{
    while (*at && *at != ',' && *at != '>')
        at = strchr("<([{", *at) ? skip_brackets(at) : at + 1;
    return at;
}

static const char *find_wrapped_lambda(const char *text)
{
    const char *at = text;
    if (g_str_has_suffix(text, "::_M_invoke") && skip(&at, "std::_Function_handler<")) {
        at = skip_argument(at);
        skip(&at, ", ");
    } else if (!g_str_has_suffix(text, "::_M_run") ||
               !skip(&at, "std::thread::_State_impl<std::thread::_Invoker<std::tuple<")) {
        return NULL;
    }
    g_autofree char *argument = g_strndup(at, skip_argument(at) - at);
    const char *callable = demangle_simplify(argument);
    return g_str_has_suffix(callable, "}") ? callable : NULL;
}

struct sink {
    GString *text;
    jmp_buf overflow;
};

static void append_piece(const char *piece, size_t length, void *context)
{
    struct sink *sink = context;
    if (sink->text->len + length > LONGEST_DEMANGLED)
        longjmp(sink->overflow, 1);
    g_string_append_len(sink->text, piece, (gssize)length);
}

typedef int demangler(const char *symbol, int options, demangle_callbackref append, void *context);

/* Back-references let a short symbol stand for an endless name, and a jump is the only way to stop
 * a demangler. These ones keep their state on the stack. */
static bool run_demangler(demangler *run, const char *symbol, GString *text)
{
    struct sink sink = {.text = g_string_truncate(text, 0)};
    if (setjmp(sink.overflow))
        return false;
    return run(symbol, DMGL_NO_OPTS, append_piece, &sink) && text->len > 0;
}

struct demangled demangle(const char *symbol)
{
    g_autofree char *bare = g_strdup(symbol);
    if (*bare)
        cut_suffixes(bare);
    g_autoptr(GString) text = g_string_new(NULL);
    if (run_demangler(rust_demangle_callback, bare, text))
        return (struct demangled){demangle_simplify_rust(text->str), .is_rust = true};
    if (run_demangler(cplus_demangle_v3_callback, bare, text))
        return (struct demangled){demangle_simplify(text->str),
                                  .lambda = find_wrapped_lambda(text->str)};
    return (struct demangled){.name = name_intern(bare)};
}
