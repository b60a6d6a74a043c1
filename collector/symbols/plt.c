#include "symbols/plt.h"

#include "symbols/instructions.h"

static const char *const stub_sections[] = {".plt", ".plt.sec", ".plt.got", ".iplt"};

struct plt {
    const struct elf_file *file;
    GElf_Shdr sections[G_N_ELEMENTS(stub_sections)];
    GHashTable *symbol_of_slot; /* a GOT address to an index in .dynsym; read when first needed */
};

struct plt *plt_create(const struct elf_file *file)
{
    struct plt *plt = g_new0(struct plt, 1);
    plt->file = file;
    for (size_t i = 0; i < G_N_ELEMENTS(stub_sections); i++)
        if (!elf_file_section(file, stub_sections[i], &plt->sections[i]))
            plt->sections[i].sh_size = 0;
    return plt;
}

void plt_destroy(struct plt *plt)
{
    if (plt && plt->symbol_of_slot)
        g_hash_table_unref(plt->symbol_of_slot);
    g_free(plt);
}

static void read_relocations(struct plt *plt, const char *section_name)
{
    GElf_Shdr header;
    Elf_Data *data = elf_getdata(elf_file_section(plt->file, section_name, &header), NULL);
    GElf_Rela relocation;
    for (int i = 0; gelf_getrela(data, i, &relocation); i++)
        if (GELF_R_SYM(relocation.r_info) != STN_UNDEF)
            g_hash_table_insert(plt->symbol_of_slot, GSIZE_TO_POINTER(relocation.r_offset),
                                GSIZE_TO_POINTER(GELF_R_SYM(relocation.r_info)));
}

struct plt_stub plt_describe_slot(struct plt *plt, uint64_t slot)
{
    if (!plt->symbol_of_slot) {
        plt->symbol_of_slot = g_hash_table_new(NULL, NULL);
        read_relocations(plt, ".rela.plt");
        read_relocations(plt, ".rela.dyn");
    }
    int index = GPOINTER_TO_INT(g_hash_table_lookup(plt->symbol_of_slot, GSIZE_TO_POINTER(slot)));
    GElf_Shdr header;
    Elf_Scn *section = elf_file_section(plt->file, ".dynsym", &header);
    GElf_Sym symbol;
    if (index <= 0 || !section || !gelf_getsym(elf_getdata(section, NULL), index, &symbol))
        return (struct plt_stub){0};
    bool is_defined = symbol.st_shndx != SHN_UNDEF && GELF_ST_TYPE(symbol.st_info) == STT_FUNC;
    return (struct plt_stub){elf_strptr(plt->file->elf, header.sh_link, symbol.st_name),
                             is_defined ? symbol.st_value : 0};
}

bool plt_find(struct plt *plt, uint64_t address, struct plt_stub *stub)
{
    for (size_t i = 0; i < G_N_ELEMENTS(plt->sections); i++) {
        const GElf_Shdr *section = &plt->sections[i];
        if (address - section->sh_addr < section->sh_size) {
            *stub = plt_describe_slot(plt, instructions_stub_slot(plt->file, section, address));
            return true;
        }
    }
    return false;
}
