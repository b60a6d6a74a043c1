/* What a dump says of its process: the command, the machine, the settings and the modules. */
#pragma once

#include "input/dump/dump_file.h"
#include "model/run.h"
#include "symbols/symbolizer.h"

/* The first value of `key`, as the agent wrote it; or NULL. It lives as long as the file. */
const char *provenance_value(const struct dump_file *file, const char *key);

/* The results are names. */
const char *provenance_command(const struct dump_file *file);
const char *provenance_labels(const struct dump_file *file);

/* All that must agree, builds apart, for two runs to be repetitions. */
const char *provenance_settings(const struct dump_file *file);

bool provenance_module(const struct dump_module *record, struct module_identity *identity);

/* From the run's first process. */
void provenance_set_facts(struct run *run, const struct dump_file *file);
