#include "run/environment.h"

#include "base/os.h"

#include <link.h>
#include <string.h>
#include <unistd.h>

bool environment_replace(char *entry)
{
    size_t name_length = strcspn(entry, "=") + 1;
    for (char **slot = environ; slot && *slot; slot++) {
        if (strncmp(*slot, entry, name_length) == 0) {
            *slot = entry;
            return true;
        }
    }
    return false;
}

/* Some programs find the kernel's auxiliary vector by walking off the end of `environ`. */
static size_t size_of_vector_after(char **end)
{
    const ElfW(auxv_t) *vector = (const void *)(end + 1);
    size_t count = 1;
    while (vector[count - 1].a_type != AT_NULL)
        count++;
    return count * sizeof *vector;
}

void environment_add(char *entry, int argc, char **argv)
{
    if (!environ || environment_replace(entry))
        return;
    size_t count = 0;
    while (environ[count])
        count++;
    size_t size = (count + 1) * sizeof *environ;
    if (environ == argv + argc + 1)
        size += size_of_vector_after(environ + count);

    char **longer = os_map_private(sizeof *longer + size);
    if (!longer)
        return;
    /* First, because code that sets a process's title takes the last entry as its limit. */
    longer[0] = entry;
    memcpy(longer + 1, environ, size);
    environ = longer;
}
