/* Expands to NAME(kind, name) for each row of the table of wrapped calls. */
#define PLAIN(kind, type, name, ...) NAME(kind, name)
#define READS PLAIN
#define WRITES PLAIN
#define NAMES PLAIN
#define CUSTOM NAME
#include <shiftprof_calls.h>
#undef NAME
