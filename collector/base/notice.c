#include "base/notice.h"

#include "base/name.h"

#include <stdio.h>

void notice(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *message = name_clean_message(text);
    fprintf(stderr, "shiftprof: %s\n", message);
}
