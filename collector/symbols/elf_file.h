/* An ELF file mapped for reading. It holds no descriptor, and nothing in it is trusted. */
#pragma once

#include <gelf.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

struct elf_file {
    Elf *elf;
    char *path;       /* NULL for the vdso */
    char *build_id;   /* hexadecimal, or NULL */
    char *stamp;      /* "SIZE-MTIME_NS", which identifies a file that has no build id */
    unsigned machine; /* EM_X86_64... */
    GArray *segments; /* GElf_Phdr */
    void *image;      /* the copy behind `elf`, if it is not a file */
};

/* NULL unless `path` is a regular ELF file. */
struct elf_file *elf_file_open(const char *path);

/* This process's own vdso, or NULL. */
struct elf_file *elf_file_open_vdso(void);

void elf_file_close(struct elf_file *file);

/* The `size` bytes that are loaded at `address`, or NULL if the file does not hold them all. */
const uint8_t *elf_file_bytes(const struct elf_file *file, uint64_t address, uint64_t size);

/* Reads a little-endian signed number of 4 or 8 bytes. */
bool elf_file_number(const struct elf_file *file, uint64_t address, unsigned size, int64_t *number);

/* The first segment of that type, or NULL. */
const GElf_Phdr *elf_file_segment(const struct elf_file *file, unsigned type);

/* The section of that name, or NULL if it is missing or has no contents in this file. */
Elf_Scn *elf_file_section(const struct elf_file *file, const char *name, GElf_Shdr *header);
bool elf_file_has_section(const struct elf_file *file, const char *name);
bool elf_file_has_dwarf(const struct elf_file *file);

/* Whether it has symbols for more than it exports. */
bool elf_file_lists_all_functions(const struct elf_file *file);

char *elf_build_id_format(const void *bytes, size_t size);
char *elf_stamp_format(const struct stat *status);
