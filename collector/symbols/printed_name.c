#include "symbols/printed_name.h"

#include "base/name.h"
#include "symbols/demangle.h"
#include "symbols/runtime.h"

#include <stdlib.h>
#include <string.h>

enum form {
    FORM_NOISE,
    FORM_SCRIPT,
    FORM_SYMBOL,
    FORM_RUST,
    FORM_CXX,
    FORM_RETURN_TYPE,
    FORM_COUNT
};

static const char *const expressions[FORM_COUNT] = {
    /* The numbers of Java's generated classes, Rust's hashes, and marks of a tier or a copy. */
    [FORM_NOISE] = "(?<=\\$\\$Lambda)(?:\\$\\d+)?(?:[/.]\\d+\\b)?(?:[/.]0x[[:xdigit:]]+)?"
                   "|(?<=\\w)[/.]0x[[:xdigit:]]{8,}|(?<=\\$Proxy|MethodAccessor)\\d+"
                   "|::h[[:xdigit:]]{16}(?:\\.llvm\\.\\w+)?$|\\[[[:xdigit:]]{8,16}\\](?=::)"
                   "|_\\[[ij01]\\]$| \\[clone [\\w.]+\\]",
    /* As V8, CPython, py-spy and HotSpot write them. */
    [FORM_SCRIPT] = "^(?:(?:JS|LazyCompile|Function|Script|Eval|InterpretedFunction):[~^+*]?'?"
                    "(?<function>.*?) (?<file>\\S+?):(?<line>\\d+)(?::\\d+)?"
                    "|py::(?<function>[^:]+):(?<file>[^:].*)"
                    "|(?<function>\\S+) \\((?<file>[^:]+):(?<line>\\d+)\\)"
                    "|\\S+ (?<function>[^\\s(]+\\.[^\\s(]+)\\(.*\\))$",
    [FORM_SYMBOL] = "^(?=[^ /(]*$)(?:_[ZR]|.*(?:@@|\\.cold|"
                    "\\.(?:isra|constprop|part|llvm|lto_priv|_omp_fn)\\.))",
    [FORM_RUST] = "::h[[:xdigit:]]{16}\\b|^<.*>::|::<|::\\{\\{?closure",
    [FORM_CXX] = "^(?:[\\w~*& ]|::)*+(?:(?<=\\w)[<(]|\\(anonymous namespace\\)|\\[abi:|\\$_\\d|"
                 "(?<=operator)[^\\w.])",
    /* Only a template's instance is printed with one. */
    [FORM_RETURN_TYPE] = "^(?:(?!operator\\b|thunk\\b)(?:[\\w*&]|::(?!operator\\b))+ )+[*&]*",
};

static GRegex *regex_of(enum form form)
{
    static GRegex *compiled[FORM_COUNT];
    if (!compiled[form])
        compiled[form] = g_regex_new(expressions[form], G_REGEX_DUPNAMES, 0, NULL);
    return compiled[form];
}

static bool has_form(const char *text, enum form form)
{
    return g_regex_match(regex_of(form), text, 0, NULL);
}

static const char *without(const char *text, enum form form)
{
    g_autofree char *rest = g_regex_replace_literal(regex_of(form), text, -1, 0, "", 0, NULL);
    return rest && *rest ? name_intern(rest) : text;
}

static const char *fetch_name(const GMatchInfo *match, const char *group)
{
    g_autofree char *text = g_match_info_fetch_named(match, group);
    return text && *text ? name_intern(text) : NULL;
}

static struct answer_item script_function(const GMatchInfo *match)
{
    const char *function = fetch_name(match, "function"), *line = fetch_name(match, "line");
    struct answer_item item = {.name = function, .file = fetch_name(match, "file")};
    item.line = line ? (unsigned)strtoul(line, NULL, 10) : 0;
    if (!function) {
        g_autofree char *file_name = g_path_get_basename(item.file);
        item.name = name_printf("{anonymous@%s:%u}", file_name, item.line);
    }
    return item;
}

struct answer_item printed_name_parse(const char *text)
{
    text = name_intern(text);
    struct demangled function = {.name = without(text, FORM_NOISE)};
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(regex_of(FORM_SCRIPT), function.name, 0, &match))
        return script_function(match);
    if (has_form(function.name, FORM_SYMBOL)) {
        function = demangle(function.name);
    } else if (has_form(text, FORM_RUST)) {
        function = (struct demangled){demangle_simplify_rust(function.name), .is_rust = true};
    } else if (has_form(function.name, FORM_CXX)) {
        function.name = demangle_simplify(function.name);
        if (strstr(text, ">("))
            function.name = without(function.name, FORM_RETURN_TYPE);
    }
    return (struct answer_item){.name = function.name,
                                .runtime = runtime_has_function(function.name, function.is_rust)};
}
