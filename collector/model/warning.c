#include "model/warning.h"

#include "base/each.h"
#include "base/name.h"

GPtrArray *warnings_create(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

bool warning_is_minor(const struct warning *warning)
{
    static const char *const codes[] = {"wrapped", "unchecked", "events_dropped", NULL};
    return g_strv_contains(codes, warning->code);
}

void warnings_add(GPtrArray *warnings, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    struct warning warning = {name_intern(code), name_intern(message)};
    FOR_EACH (struct warning, known, warnings)
        if (known->code == warning.code && known->message == warning.message)
            return;
    g_ptr_array_add(warnings, g_memdup2(&warning, sizeof warning));
}
