/* Changes `environ` directly, since a program may have its own setenv, as bash does. An entry is
 * "NAME=VALUE", and must last. */
#pragma once

#include "base/basics.h"

/* Returns false if there is no variable of that name. */
bool environment_replace(char *entry);

/* For the constructor only. */
void environment_add(char *entry, int argc, char **argv);
