#include "base/progress.h"

#include "base/text.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

/* Without wrapping, a narrow terminal cuts the line instead of scrolling. */
#define ERASE_LINE "\r\033[K"
#define WRAPPING_OFF "\033[?7l"
#define WRAPPING_ON "\033[?7h"

enum {
    BAR_COLUMNS = 24,
    MINUTE = 60,
};

struct progress progress_open(void)
{
    return (struct progress){isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0};
}

void progress_show(const struct progress *progress, const char *activity, double share,
                   double seconds_left)
{
    if (!progress->visible)
        return;
    g_autoptr(GString) line = g_string_new(activity);
    if (!isnan(share)) {
        const char *bar = text_bar(share, BAR_COLUMNS);
        g_string_append_printf(line, "  [%s%*s]", bar, (int)(BAR_COLUMNS - text_width(bar)), "");
    }
    if (!isnan(seconds_left)) {
        long left = lround(fmax(seconds_left, 1));
        g_string_append_printf(line, "  about %ld:%02ld left", left / MINUTE, left % MINUTE);
    }
    fprintf(stderr, ERASE_LINE WRAPPING_OFF "%s" WRAPPING_ON, line->str);
}

void progress_clear(const struct progress *progress)
{
    if (progress->visible)
        fputs(ERASE_LINE, stderr);
}
