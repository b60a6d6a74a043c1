#include "unwind/loader.h"

#include "base/os.h"
#include "libc/glibc.h"

#include <string.h>
#include <sys/auxv.h>

enum {
    MAX_LINKS = 4096
};

/* Not just the first in its list: each of dlmopen's namespaces has a list. */
static bool is_the_program(const struct link_map *link)
{
    return link == _r_debug.r_map;
}

/* BOLT moves the program headers to a new segment, as far into memory as it is into the file. */
static bool describe_their_own_place(struct segments segments, uintptr_t bias, uintptr_t offset)
{
    uintptr_t start = (uintptr_t)segments.headers, size = segments.count * sizeof *segments.headers;
    if (!size || size > OS_SMALLEST_PAGE || start % sizeof start || !os_is_readable(start) ||
        !os_is_readable(start + size - sizeof start))
        return false;
    for (const ElfW(Phdr) *each = segments.headers; each < segments.headers + segments.count;
         each++)
        if (each->p_type == PT_LOAD && offset - each->p_offset < each->p_filesz)
            return bias + each->p_vaddr + (offset - each->p_offset) == start;
    return false;
}

struct segments loader_segments(const struct loaded_object *object)
{
    if (is_the_program(object->link))
        return (struct segments){(const void *)getauxval(AT_PHDR), getauxval(AT_PHNUM)};
    const ElfW(Ehdr) *header = (const void *)(round_down(object->start, OS_SMALLEST_PAGE));
    if (!os_is_readable((uintptr_t)header) || memcmp(header, ELFMAG, SELFMAG) != 0)
        return (struct segments){0};
    struct segments segments = {(const void *)((const char *)header + header->e_phoff),
                                header->e_phnum};
    size_t size = segments.count * sizeof *segments.headers;
    bool is_on_first_page = size <= OS_SMALLEST_PAGE && header->e_phoff <= OS_SMALLEST_PAGE - size;
    return is_on_first_page || describe_their_own_place(segments, object->bias, header->e_phoff)
               ? segments
               : (struct segments){0};
}

/* Another thread may have freed the node that pointed here, so a new pointer is checked. */
static bool is_readable(const struct link_map *link, unsigned position)
{
    static LARGE const struct link_map *checked[MAX_LINKS];
    if (LOAD(checked[position]) == link)
        return true;
    if (!os_is_readable((uintptr_t)link) || !os_is_readable((uintptr_t)&link->l_next))
        return false;
    STORE(checked[position], link);
    return true;
}

/* A library may be unloaded at any moment, unless the address is in it. So its memory is read only
 * if the list alone shows that: the address lies between its start and its dynamic section. One
 * library can lie in a gap of another. Failing all, the program is tried. */
static const struct link_map *search_list(uintptr_t address)
{
    const struct link_map *link = _r_debug.r_map, *nearest = link;
    uintptr_t nearest_start = 0, vdso = getauxval(AT_SYSINFO_EHDR);
    for (unsigned i = 0; link && i < MAX_LINKS && is_readable(link, i);
         i++, link = LOAD(link->l_next)) {
        /* The vdso's code follows its dynamic section, and it is never unloaded. */
        uintptr_t end = link->l_addr == vdso ? vdso + OS_LARGEST_PAGE : (uintptr_t)link->l_ld;
        if (link->l_addr <= address && address <= end && link->l_addr > nearest_start) {
            nearest = link;
            nearest_start = link->l_addr;
        }
    }
    return nearest;
}

static bool find_in_list(uintptr_t address, struct loaded_object *object)
{
    const struct link_map *link = search_list(address);
    *object = (struct loaded_object){.start = link->l_addr, .bias = link->l_addr, .link = link};
    struct segments segments = loader_segments(object);
    bool is_in_segment = false; /* a gap between two may hold something else */
    object->start = UINTPTR_MAX;
    for (const ElfW(Phdr) *each = segments.headers; each < segments.headers + segments.count;
         each++) {
        uintptr_t start = object->bias + each->p_vaddr;
        if (each->p_type == PT_LOAD) {
            object->start = min(object->start, round_down(start, OS_SMALLEST_PAGE));
            is_in_segment |=
                address >= round_down(start, OS_SMALLEST_PAGE) && address < start + each->p_memsz;
            object->end = max(object->end, start + each->p_memsz);
        } else if (each->p_type == PT_GNU_EH_FRAME) {
            object->unwind_index = (const void *)start;
        }
    }
    return is_in_segment;
}

bool loader_find(uintptr_t address, struct loaded_object *object)
{
    if (!glibc.find_object)
        return find_in_list(address, object);
    struct glibc_object found;
    if (glibc.find_object(address, &found) != 0)
        return false;
    *object = (struct loaded_object){found.start, found.end, found.link->l_addr, found.unwind_index,
                                     found.link};
    return true;
}
