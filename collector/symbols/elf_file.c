#include "symbols/elf_file.h"

#include "base/file.h"

#include <elfutils/libdwelf.h>
#include <inttypes.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

char *elf_build_id_format(const void *bytes, size_t size)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < size; i++)
        g_string_append_printf(text, "%02x", ((const uint8_t *)bytes)[i]);
    return g_string_free(text, false);
}

static GArray *read_segments(Elf *elf)
{
    GArray *segments = g_array_new(false, false, sizeof(GElf_Phdr));
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        g_array_append_val(segments, segment);
    return segments;
}

/* Takes `elf`, which may be NULL. */
static struct elf_file *adopt(Elf *elf)
{
    GElf_Ehdr header;
    if (!gelf_getehdr(elf, &header)) {
        elf_end(elf);
        return NULL;
    }
    struct elf_file *file = g_new0(struct elf_file, 1);
    file->elf = elf;
    file->machine = header.e_machine;
    file->segments = read_segments(elf);
    const void *id;
    ssize_t id_size = dwelf_elf_gnu_build_id(elf, &id);
    if (id_size > 0)
        file->build_id = elf_build_id_format(id, id_size);
    return file;
}

char *elf_stamp_format(const struct stat *status)
{
    const uint64_t ns_per_second = 1000000000;
    uint64_t modified = status->st_mtim.tv_sec * ns_per_second + status->st_mtim.tv_nsec;
    return g_strdup_printf("%" PRIu64 "-%" PRIu64, (uint64_t)status->st_size, modified);
}

struct elf_file *elf_file_open(const char *path)
{
    struct stat status;
    int fd = regular_file_open(path, &status);
    if (fd < 0)
        return NULL;
    elf_version(EV_CURRENT);
    struct elf_file *file = adopt(elf_begin(fd, ELF_C_READ_MMAP, NULL));
    if (file) {
        elf_cntl(file->elf, ELF_C_FDREAD);
        file->path = g_strdup(path);
        file->stamp = elf_stamp_format(&status);
    }
    close(fd);
    return file;
}

struct elf_file *elf_file_open_vdso(void)
{
    const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR);
    if (!header)
        return NULL;
    size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    g_autofree char *image = g_memdup2(header, size);
    elf_version(EV_CURRENT);
    struct elf_file *file = adopt(elf_memory(image, size));
    if (file)
        file->image = g_steal_pointer(&image);
    return file;
}

void elf_file_close(struct elf_file *file)
{
    if (!file)
        return;
    elf_end(file->elf);
    g_array_unref(file->segments);
    g_free(file->path);
    g_free(file->build_id);
    g_free(file->stamp);
    g_free(file->image);
    g_free(file);
}

static bool fits(uint64_t offset, uint64_t size, uint64_t whole)
{
    return offset <= whole && size <= whole - offset;
}

const uint8_t *elf_file_bytes(const struct elf_file *file, uint64_t address, uint64_t size)
{
    size_t file_size = 0;
    const uint8_t *image = (const uint8_t *)elf_rawfile(file->elf, &file_size);
    for (unsigned i = 0; image && i < file->segments->len; i++) {
        const GElf_Phdr *segment = &g_array_index(file->segments, GElf_Phdr, i);
        uint64_t offset = address - segment->p_vaddr;
        if (segment->p_type == PT_LOAD && fits(offset, size, segment->p_filesz) &&
            fits(segment->p_offset, segment->p_filesz, file_size))
            return image + segment->p_offset + offset;
    }
    return NULL;
}

bool elf_file_number(const struct elf_file *file, uint64_t address, unsigned size, int64_t *number)
{
    const uint8_t *bytes = elf_file_bytes(file, address, size);
    if (!bytes)
        return false;
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    value = GUINT64_FROM_LE(value);
    *number = size == sizeof(int32_t) ? (int32_t)value : (int64_t)value;
    return true;
}

const GElf_Phdr *elf_file_segment(const struct elf_file *file, unsigned type)
{
    for (unsigned i = 0; i < file->segments->len; i++)
        if (g_array_index(file->segments, GElf_Phdr, i).p_type == type)
            return &g_array_index(file->segments, GElf_Phdr, i);
    return NULL;
}

Elf_Scn *elf_file_section(const struct elf_file *file, const char *name, GElf_Shdr *header)
{
    size_t names;
    if (elf_getshdrstrndx(file->elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
        if (gelf_getshdr(section, header) && header->sh_type != SHT_NOBITS &&
            g_strcmp0(elf_strptr(file->elf, names, header->sh_name), name) == 0)
            return section;
    return NULL;
}

bool elf_file_has_section(const struct elf_file *file, const char *name)
{
    GElf_Shdr header;
    return elf_file_section(file, name, &header) != NULL;
}

bool elf_file_has_dwarf(const struct elf_file *file)
{
    return elf_file_has_section(file, ".debug_info") || elf_file_has_section(file, ".zdebug_info");
}

bool elf_file_lists_all_functions(const struct elf_file *file)
{
    return elf_file_has_section(file, ".symtab") || elf_file_has_section(file, ".gnu_debugdata");
}
