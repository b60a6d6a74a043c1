/* Expands to NAME(name) for each row of the table. */
#define PLAIN(kind, type, name, ...) NAME(name)
#define READS PLAIN
#define WRITES PLAIN
#define NAMES PLAIN
#define CUSTOM(kind, name) NAME(name)
#include <shiftprof_calls.h>
#undef NAME
