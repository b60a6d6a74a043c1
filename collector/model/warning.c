#include "model/warning.h"

#include "base/each.h"
#include "base/name.h"

static const struct {
    const char *name;
    enum warning_level level;
} table[] = {
#define X(id, name, level) {name, LEVEL_##level},
    WARNINGS(X)
#undef X
};

const char *warning_name(enum warning_code code)
{
    return table[code].name;
}

enum warning_level warning_level(enum warning_code code)
{
    return table[code].level;
}

enum warning_code warning_named(const char *name)
{
    enum warning_code code = 0;
    while (code < WARNING_COUNT && g_strcmp0(name, table[code].name) != 0)
        code++;
    return code;
}

GPtrArray *warnings_create(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

static bool contains(const GPtrArray *warnings, const struct warning *warning)
{
    FOR_EACH (struct warning, known, warnings)
        if (known->code == warning->code && known->message == warning->message)
            return true;
    return false;
}

void warnings_add(GPtrArray *warnings, enum warning_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    struct warning warning = {code, name_intern(message)};
    if (!contains(warnings, &warning))
        g_ptr_array_add(warnings, g_memdup2(&warning, sizeof warning));
}

void warnings_add_all(GPtrArray *warnings, const GPtrArray *more)
{
    FOR_EACH (struct warning, warning, more)
        warnings_add(warnings, warning->code, "%s", warning->message);
}

void warnings_add_sides(GPtrArray *warnings, const GPtrArray *before, const GPtrArray *after)
{
    FOR_EACH (struct warning, warning, before)
        warnings_add(warnings, warning->code, "%s%s", contains(after, warning) ? "" : "(before) ",
                     warning->message);
    FOR_EACH (struct warning, warning, after)
        if (!contains(before, warning))
            warnings_add(warnings, warning->code, "(after) %s", warning->message);
}

bool warnings_have(const GPtrArray *warnings, enum warning_code code)
{
    FOR_EACH (struct warning, warning, warnings)
        if (warning->code == code)
            return true;
    return false;
}

bool warnings_have_level(const GPtrArray *warnings, enum warning_level level)
{
    FOR_EACH (struct warning, warning, warnings)
        if (warning_level(warning->code) == level)
            return true;
    return false;
}
