/* Takes a program's output without making it wait for a reader, and keeps the end of it. */
#pragma once

#include "launch/output_reader.h"

#include <sys/types.h>

struct capture {
    int file; /* for the program to write to */
    off_t searched;
    struct output_reader reader;
};

bool capture_init(struct capture *capture, struct output_patterns patterns, GError **error);
void capture_deinit(struct capture *capture);

/* Call now and then, to bound the memory used. Does nothing while there is little output. */
void capture_trim(struct capture *capture);

/* What the patterns found in all of the output. */
struct output_figures capture_figures(struct capture *capture);

/* The last lines, indented and led by a sentence, to end a message with. */
char *capture_describe(const struct capture *capture);
