/* What the fuzz targets of the importers share. */
#pragma once

#include "input/input.h"

#include <stdint.h>

typedef struct profile *importer(GBytes *content, const char *path,
                                 const struct input_options *options, GError **error);

/* The importer must give a profile or a message, and a profile must survive being exported. */
void importing_check(importer *import, const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
