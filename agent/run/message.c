#include "run/message.h"

#include "base/os.h"
#include "base/text.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <unistd.h>

/* A closed pipe or a file at its size limit raises a signal that would kill the program. */
static void write_without_signals(const struct text *line)
{
    uint64_t mask = os_block_signals();
    long written = OS_CALL(SYS_write, STDERR_FILENO, line->start, line->length);
    if (written == -EPIPE || written == -EFBIG) {
        uint64_t raised = os_signal_bit(written == -EPIPE ? SIGPIPE : SIGXFSZ);
        struct timespec at_once = {0};
        OS_CALL(SYS_rt_sigtimedwait, &raised, NULL, &at_once, sizeof raised);
    }
    os_restore_signals(mask);
}

void message_print(const char *first, ...)
{
    char buffer[1024];
    struct text line = text_in(buffer, sizeof buffer - 1);
    text_add(&line, "shiftprof: ");
    va_list parts;
    va_start(parts, first);
    for (const char *part = first; part; part = va_arg(parts, const char *))
        text_add(&line, part);
    va_end(parts);

    for (size_t i = 0; i < line.length; i++)
        if ((unsigned char)buffer[i] < ' ' || buffer[i] == '\x7f')
            buffer[i] = '?';
    buffer[line.length++] = '\n';
    write_without_signals(&line);
}
