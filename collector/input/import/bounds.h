/* Past these, another profiler's file is refused. docs/formats.md states them. */
#pragma once

enum {
    MEBIBYTE = 1 << 20,
    IMPORT_MAX_BYTES = 1024 * MEBIBYTE,
    IMPORT_MAX_INFLATED_BYTES = 256 * MEBIBYTE,
    IMPORT_MAX_DECODED_BYTES = 512 * MEBIBYTE, /* the memory that a pprof message unpacks to */
    IMPORT_MAX_LABEL_BYTES = 256 * MEBIBYTE,   /* over all of its samples */
    IMPORT_MAX_LINE_BYTES = 4 * MEBIBYTE,
    IMPORT_MAX_DEPTH = 10000,
    IMPORT_MAX_FRAMES = 50000000, /* over all stacks */
};
