#include "base/mappings.h"

#include "base/os.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>

/* A line is "START-END PERMISSIONS OFFSET MAJOR:MINOR INODE PATH". */
static bool parse_if_at(const char *line, uintptr_t address, struct mapping *mapping,
                        struct text *path)
{
    mapping->start = text_read_number(&line, 16);
    line += *line == '-';
    mapping->end = text_read_number(&line, 16);
    if (address < mapping->start || address >= mapping->end)
        return false;
    line = strchrnul(line + 1, ' ');
    mapping->is_shared = line[-1] == 's';
    mapping->offset = text_read_number(&line, 16);
    mapping->device = text_read_number(&line, 16) << 32;
    line += *line == ':';
    mapping->device |= text_read_number(&line, 16);
    mapping->inode = text_read_number(&line, 10);
    if (path)
        text_add(path, strchrnul(line, '/'));
    return true;
}

bool mappings_find(uintptr_t address, struct mapping *mapping, struct text *path)
{
    char chunk[4096], line_buffer[PATH_MAX + 128];
    struct text line = TEXT_IN(line_buffer);
    int fd = os_open(AT_FDCWD, "/proc/self/maps", O_RDONLY);
    bool found = false;
    for (long length; !found && (length = OS_CALL(SYS_read, fd, chunk, sizeof chunk)) > 0;) {
        for (long i = 0; i < length && !found; i++) {
            if (chunk[i] != '\n') {
                text_add_bytes(&line, &chunk[i], 1);
                continue;
            }
            found = parse_if_at(line.start, address, mapping, path);
            line = TEXT_IN(line_buffer);
        }
    }
    os_close(fd);
    return found;
}
