/* A run directory's seal, DIRECTORY/names.seal: the names that its dumps need, without the
 * binaries that they came from. */
#pragma once

#include "base/error.h"

/* Adds the seal's answers, if there is one, to `answers`. One that cannot be used is a warning. */
void seal_file_load(const char *directory, GHashTable *answers, GPtrArray *warnings);

/* Adds `answers` to the seal, atomically. Nothing that was sealed before is lost. */
bool seal_file_store(const char *directory, GHashTable *answers, GError **error);
