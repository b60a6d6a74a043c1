#include "watch/code.h"

#include "base/each.h"
#include "base/name.h"
#include "symbols/runtime.h"

#include <string.h>
#include <sys/stat.h>

static struct code *code_create(const char *path)
{
    struct code code = {.file = elf_file_open(path), .is_agent = runtime_is_agent(path)};
    if (!code.file)
        return NULL;
    code.cfi = dwarf_getcfi_elf(code.file->elf);
    code.rules = g_hash_table_new(NULL, NULL);
    return g_memdup2(&code, sizeof code);
}

struct code *code_open(const char *path)
{
    static GHashTable *opened;
    opened = opened ?: g_hash_table_new(NULL, NULL);
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    /* A build may run many programs of one name. */
    g_autofree char *stamp = elf_stamp_format(&status), *version = g_strconcat(stamp, path, NULL);
    void *key = (void *)name_intern_raw(version), *code;
    if (!g_hash_table_lookup_extended(opened, key, NULL, &code))
        g_hash_table_insert(opened, key, code = code_create(path));
    return code;
}

uint64_t code_address(const struct code *code, uint64_t offset)
{
    FOR_EACH_ITEM (GElf_Phdr, segment, code->file->segments)
        if (segment->p_type == PT_LOAD && offset - segment->p_offset < segment->p_filesz)
            return offset - segment->p_offset + segment->p_vaddr;
    return 0;
}

Dwarf_Frame *code_rules(struct code *code, uint64_t address)
{
    Dwarf_Frame *rules = NULL;
    if (g_hash_table_lookup_extended(code->rules, GSIZE_TO_POINTER(address), NULL, (void **)&rules))
        return rules;
    if (dwarf_cfi_addrframe(code->cfi, address, &rules) != 0)
        rules = NULL;
    g_hash_table_insert(code->rules, GSIZE_TO_POINTER(address), rules);
    return rules;
}
