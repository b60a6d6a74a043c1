/* Expands to NAME(name) for each row of the table. */
#define PLAIN(state, type, name, ...) NAME(name)
#define READS PLAIN
#define WRITES PLAIN
#define NAMES PLAIN
#define CUSTOM NAME
#include "wrap/table.h"
#undef NAME
