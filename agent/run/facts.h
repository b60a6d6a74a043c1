/* Provenance: what was run, where, and with which settings. */
#pragma once

#include <shiftprof_settings.h>

/* For the constructor only: forked children repeat their parent's facts. */
void facts_gather(const struct settings *settings, int argc, char **argv);

/* The program's name, fit for use in a file's. */
const char *facts_program_name(void);

void facts_write(void);
