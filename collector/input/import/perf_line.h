/* The lines that perf script prints. Every column is optional, and names may hold spaces:
 *
 *     COMM PID/TID [CPU] MISC TIME: PERIOD EVENT: TRACE ADDRESS SYMBOL+OFFSET (MODULE)
 *
 * With call graphs, the last three are on indented lines below, innermost first. Where words alone
 * are ambiguous, the widths that perf pads its columns to decide. Nothing here allocates. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Part of a line. It is empty if the column is missing. */
struct span {
    const char *start;
    size_t length;
};

struct perf_header {
    struct span comm, event;
    int pid, tid;      /* 0 if missing */
    double time;       /* NAN if missing */
    double period;     /* NAN if missing */
    const char *frame; /* the rest of the line from its address on, or NULL */
    bool is_record;    /* a note of a mapping, fork or the like: not a sample */
};

struct perf_frame {
    uint64_t address;
    struct span symbol, module;
    bool inlined;
};

void perf_line_header(const char *line, struct perf_header *header);

/* False if the line does not begin with an address. */
bool perf_line_frame(const char *line, struct perf_frame *frame);

/* A line of -F +srcline, which follows its frame. `file` is empty if perf did not know it. */
bool perf_line_source(const char *line, struct span *file, unsigned *number);
