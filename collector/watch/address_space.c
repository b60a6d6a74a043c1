#include "watch/address_space.h"

#include "base/clock.h"
#include "base/each.h"
#include "base/file.h"
#include "base/name.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <shiftprof_dump.h>
#include <shiftprof_run.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The kernel walks every page table to write smaps, so it is asked seldom. */
static const double least_survey_interval = 0.05, survey_time_share = 0.003;

struct mapping {
    uint64_t start, end, offset;
    bool is_executable, is_opened;
    const char *path; /* NULL if it is of no file */
    struct code *code;
};

static char *read_proc(int pid, const char *name)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

/* "START-END PERMISSIONS OFFSET DEVICE INODE PATH" */
static bool parse_mapping(char *line, struct mapping *mapping)
{
    *mapping = (struct mapping){.start = g_ascii_strtoull(line, &line, 16)};
    if (*line != '-')
        return false;
    mapping->end = g_ascii_strtoull(line + 1, &line, 16);
    if (strlen(line) < strlen(" rwxp "))
        return false;
    mapping->is_executable = line[strlen(" rw")] == 'x';
    mapping->offset = g_ascii_strtoull(line + strlen(" rwxp "), &line, 16);
    mapping->path = strchr(line, '/');
    return true;
}

static void take_mappings(struct address_space *space, char *maps)
{
    space->mapped_at = clock_seconds();
    g_array_set_size(space->mappings, 0);
    for (char *line; (line = strsep(&maps, "\n"));) {
        struct mapping mapping;
        if (parse_mapping(line, &mapping) && mapping.is_executable) {
            mapping.path = name_intern_raw(mapping.path);
            g_array_append_val(space->mappings, mapping);
        }
    }
}

bool address_space_open(struct address_space *space, int pid, const char *dump_name)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/mem", pid);
    int memory = open(path, O_RDONLY | O_CLOEXEC);
    if (memory < 0)
        return false;
    g_autofree char *maps = read_proc(pid, "maps");
    if (!maps || !strstr(maps, dump_name)) {
        close(memory);
        errno = ESRCH;
        return false;
    }
    *space = (struct address_space){.pid = pid,
                                    .memory = memory,
                                    .mappings = g_array_new(false, false, sizeof(struct mapping))};
    take_mappings(space, maps);
    return true;
}

void address_space_close(struct address_space *space)
{
    if (!space->mappings)
        return;
    close(space->memory);
    g_clear_pointer(&space->mappings, g_array_unref);
    g_clear_pointer(&space->resident, g_hash_table_unref);
}

bool address_space_refresh(struct address_space *space, double age)
{
    g_autofree char *maps =
        clock_seconds() - space->mapped_at > age ? read_proc(space->pid, "maps") : NULL;
    if (!maps || !*maps)
        return false;
    take_mappings(space, maps);
    return true;
}

static int compare_with_mapping(const void *key, const void *member)
{
    uint64_t address = *(const uint64_t *)key;
    const struct mapping *mapping = member;
    return (address >= mapping->end) - (address < mapping->start);
}

bool address_space_find_code(struct address_space *space, uint64_t address,
                             struct code_place *place)
{
    struct mapping *mapping = space->mappings->len
                                  ? bsearch(&address, space->mappings->data, space->mappings->len,
                                            sizeof *mapping, compare_with_mapping)
                                  : NULL;
    if (!mapping)
        return false;
    if (mapping->path && !mapping->is_opened)
        mapping->code = code_open(mapping->path);
    mapping->is_opened = true;
    *place = (struct code_place){mapping->code, address};
    if (mapping->code)
        place->address = code_address(mapping->code, address - mapping->start + mapping->offset);
    return true;
}

static bool is_data_file(const struct address_space *space, const char *path)
{
    FOR_EACH_ITEM (struct mapping, mapping, space->mappings)
        if (mapping->path == path)
            return false;
    return path && !g_str_has_suffix(path, DUMP_SUFFIX) && !g_str_has_suffix(path, RUN_FILE_SUFFIX);
}

static size_t kilobytes_of(GHashTable *resident, const char *path)
{
    return resident ? GPOINTER_TO_SIZE(g_hash_table_lookup(resident, path)) : 0;
}

static void survey_files(struct address_space *space)
{
    g_autofree char *smaps = read_proc(space->pid, "smaps");
    g_autoptr(GHashTable) before = space->resident;
    space->resident = g_hash_table_new(NULL, NULL);
    const char *path = NULL;
    size_t most_growth = 0;
    for (char *rest = smaps, *line; (line = strsep(&rest, "\n"));) {
        struct mapping mapping;
        if (parse_mapping(line, &mapping))
            path = name_intern_raw(mapping.path);
        if (!g_str_has_prefix(line, "Rss:") || !is_data_file(space, path))
            continue;
        size_t total =
            kilobytes_of(space->resident, path) + g_ascii_strtoull(line + strlen("Rss:"), NULL, 10);
        g_hash_table_insert(space->resident, (void *)path, GSIZE_TO_POINTER(total));
        if (total > kilobytes_of(before, path) + most_growth) {
            most_growth = total - kilobytes_of(before, path);
            space->growing_file = before ? path : NULL;
        }
    }
}

const char *address_space_faulting_file(struct address_space *space)
{
    double now = clock_seconds();
    if (now >= space->next_survey) {
        bool is_first = !space->resident; /* which only sets the baseline */
        survey_files(space);
        double cost = clock_seconds() - now;
        space->next_survey =
            is_first ? now : now + MAX(least_survey_interval, cost / survey_time_share);
    }
    return space->growing_file;
}

void snapshot_init(struct snapshot *snapshot, struct address_space *space)
{
    snapshot->space = space;
    for (unsigned i = 0; i < KEPT_PAGES; i++)
        snapshot->pages[i].address = 0;
}

static const char *page_at(struct snapshot *snapshot, uint64_t address)
{
    struct kept_page *page = &snapshot->pages[address / PAGE_BYTES % KEPT_PAGES];
    if (page->address != address)
        page->address =
            pread(snapshot->space->memory, page->bytes, PAGE_BYTES, (off_t)address) == PAGE_BYTES
                ? address
                : 0;
    return page->address ? page->bytes : NULL;
}

bool snapshot_read(struct snapshot *snapshot, uint64_t address, void *bytes, size_t size)
{
    for (size_t done = 0, step; done < size; done += step) {
        size_t offset = (address + done) % PAGE_BYTES;
        const char *page = page_at(snapshot, address + done - offset);
        if (!page)
            return false;
        step = MIN(size - done, PAGE_BYTES - offset);
        memcpy((char *)bytes + done, page + offset, step);
    }
    return true;
}

char *snapshot_path(struct snapshot *snapshot, uint64_t address)
{
    char path[PATH_MAX];
    for (size_t i = 0; i < sizeof path && snapshot_read(snapshot, address + i, &path[i], 1); i++)
        if (!path[i])
            return i ? g_strdup(path) : NULL;
    return NULL;
}
