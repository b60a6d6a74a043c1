/* Takes a program's output without making it wait for a reader, and keeps the end of it. */
#pragma once

#include "launch/work_finder.h"

#include <sys/types.h>

struct capture {
    int file; /* for the program to write to */
    off_t searched;
    struct work_finder finder;
};

/* `work_pattern` may be NULL. */
bool capture_init(struct capture *capture, GRegex *work_pattern, GError **error);
void capture_deinit(struct capture *capture);

/* Call now and then, to bound the memory used. Does nothing while there is little output. */
void capture_trim(struct capture *capture);

/* What the pattern found in all of the output, or NAN. */
double capture_work(struct capture *capture);

/* The last lines, indented and led by a sentence, to end a message with. */
char *capture_describe(const struct capture *capture);
