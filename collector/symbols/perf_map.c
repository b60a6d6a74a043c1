#include "symbols/perf_map.h"

#include "base/file.h"
#include "symbols/printed_name.h"
#include "symbols/range_index.h"

#include <string.h>
#include <unistd.h>

enum {
    LARGEST_MAP = 1 << 30,
    HEXADECIMAL = 16,
};

struct perf_map {
    char *text;
    struct range_index *index; /* values point into `text` */
};

/* A JIT reuses memory, and the map only grows. */
static bool is_later_line(const struct range *a, const struct range *b)
{
    return (const char *)a->value > (const char *)b->value;
}

/* A line is "START SIZE NAME". */
static void add_line(struct perf_map *map, char *line)
{
    char *size_text, *name;
    uint64_t start = g_ascii_strtoull(line, &size_text, HEXADECIMAL);
    uint64_t size = g_ascii_strtoull(size_text, &name, HEXADECIMAL);
    if (*name == ' ' && *g_strstrip(name))
        range_index_add(map->index, start, start + size, name);
}

struct perf_map *perf_map_load(int pid, uid_t recorder)
{
    struct perf_map *map = g_new0(struct perf_map, 1);
    map->index = range_index_create(is_later_line);
    g_autofree char *path = g_strdup_printf("/tmp/perf-%d.map", pid);
    struct stat status;
    size_t size;
    if (g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return map;
    map->text = regular_file_read(path, LARGEST_MAP, &size, &status);
    if (!map->text || (status.st_uid != geteuid() && status.st_uid != recorder && status.st_uid))
        return map;
    /* A last line without its newline is still being written. */
    for (char *line = map->text, *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        add_line(map, line);
    }
    return map;
}

void perf_map_destroy(struct perf_map *map)
{
    range_index_destroy(map->index);
    g_free(map->text);
    g_free(map);
}

void perf_map_find(struct perf_map *map, uint64_t address, GArray *items)
{
    const struct range *range = range_index_find(map->index, address);
    if (!range)
        return;
    struct answer_item item = printed_name_parse(range->value);
    g_array_append_val(items, item);
}
