#include "unwind/imports.h"

#include "arch/arch.h"
#include "base/os.h"

#include <sys/auxv.h>
#include <sys/mman.h>

static const ElfW(Phdr) * find_segment(const struct module *module, unsigned type)
{
    for (unsigned i = 0; i < module->segments.count; i++)
        if (module->segments.headers[i].p_type == type)
            return &module->segments.headers[i];
    return NULL;
}

static uintptr_t dynamic_value(const struct module *module, int tag)
{
    const ElfW(Phdr) *segment = find_segment(module, PT_DYNAMIC);
    for (const ElfW(Dyn) *entry = segment ? (const void *)(module->bias + segment->p_vaddr) : NULL;
         entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* The loader has relocated it, unless the section is read-only. */
static const void *dynamic_table(const struct module *module, int tag)
{
    uintptr_t address = dynamic_value(module, tag);
    return (const void *)(address < module->start ? address + module->bias : address);
}

/* The loader has made the whole pages of one segment read-only. */
static void store_in_slot(const struct module *module, void **slot, void *function)
{
    const ElfW(Phdr) *relro = find_segment(module, PT_GNU_RELRO);
    uintptr_t size = getauxval(AT_PAGESZ), page = round_down((uintptr_t)slot, size);
    bool is_protected = relro && page >= round_down(module->bias + relro->p_vaddr, size) &&
                        page < round_down(module->bias + relro->p_vaddr + relro->p_memsz, size);
    if (is_protected && OS_CALL(SYS_mprotect, page, size, PROT_READ | PROT_WRITE) != 0)
        return;
    STORE(*slot, function);
    if (is_protected)
        OS_CALL(SYS_mprotect, page, size, PROT_READ);
}

static void redirect_table(const struct module *module, int table_tag, int size_tag,
                           void *(*replace)(const char *name))
{
    const ElfW(Sym) *symbols = dynamic_table(module, DT_SYMTAB);
    const char *names = dynamic_table(module, DT_STRTAB);
    const ElfW(Rela) *relocations = dynamic_table(module, table_tag);
    size_t count = dynamic_value(module, size_tag) / sizeof *relocations;
    /* Those that name no symbol come first, and a large library has very many. */
    for (size_t i = table_tag == DT_RELA ? dynamic_value(module, DT_RELACOUNT) : 0; i < count;
         i++) {
        unsigned type = ELF64_R_TYPE(relocations[i].r_info);
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        if ((type != arch.jump_slot_relocation && type != arch.got_relocation) ||
            symbol->st_shndx != SHN_UNDEF)
            continue;
        void *function = replace(names + symbol->st_name);
        if (function)
            store_in_slot(module, (void **)(module->bias + relocations[i].r_offset), function);
    }
}

void imports_redirect(const struct module *module, void *(*replace)(const char *name))
{
    redirect_table(module, DT_JMPREL, DT_PLTRELSZ, replace);
    redirect_table(module, DT_RELA, DT_RELASZ, replace);
}
