/* Redirects a module's calls to another's functions, by its global offset table. */
#pragma once

#include "unwind/modules.h"

/* `replace` gives the function to call in place of the one with that name, or NULL. For the
 * constructor only. */
void imports_redirect(const struct module *module, void *(*replace)(const char *name));
