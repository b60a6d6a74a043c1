#include "symbols/unwind_table.h"

#include <dwarf.h>
#include <string.h>

/* The header is four bytes of encodings, a pointer and a count. Sorted pairs follow: a function's
 * start and its FDE, both counted from the header. */
enum {
    WORD = 4,
    COUNT_OFFSET = 2 * WORD,
    TABLE_OFFSET = 3 * WORD,
    ENTRY_SIZE = 2 * WORD,
    FDE_START_OFFSET = 2 * WORD, /* after its length and its CIE */
};

static bool has_usual_encodings(const struct elf_file *file, uint64_t header)
{
    static const uint8_t usual[WORD] = {1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
                                        DW_EH_PE_datarel | DW_EH_PE_sdata4};
    const uint8_t *bytes = elf_file_bytes(file, header, WORD);
    return bytes && memcmp(bytes, usual, WORD) == 0;
}

/* An FDE holds the function's start and then its size, in an encoding that the CIE gives. As the
 * start is known, the encoding is the one that yields it, and the CIE need not be parsed. */
static bool read_function_size(const struct elf_file *file, uint64_t fde, uint64_t start,
                               int64_t *size)
{
    uint64_t field = fde + FDE_START_OFFSET;
    for (unsigned width = 2 * WORD; width >= WORD; width -= WORD) {
        int64_t value;
        if (elf_file_number(file, field, width, &value) &&
            (field + value == start || (uint64_t)value == start))
            return elf_file_number(file, field + width, width, size);
    }
    return false;
}

bool unwind_table_find(const struct elf_file *file, uint64_t address, uint64_t *start)
{
    const GElf_Phdr *segment = elf_file_segment(file, PT_GNU_EH_FRAME);
    int64_t count;
    if (!segment || !has_usual_encodings(file, segment->p_vaddr) ||
        !elf_file_number(file, segment->p_vaddr + COUNT_OFFSET, WORD, &count))
        return false;
    uint64_t header = segment->p_vaddr, entry = 0, function = 0;
    for (int64_t low = 0, high = count; low < high;) {
        int64_t middle = low + (high - low) / 2, offset;
        uint64_t candidate = header + TABLE_OFFSET + middle * ENTRY_SIZE;
        if (!elf_file_number(file, candidate, WORD, &offset))
            return false;
        if (header + offset <= address) {
            entry = candidate;
            function = header + offset;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    int64_t fde, size;
    if (!entry || !elf_file_number(file, entry + WORD, WORD, &fde) ||
        !read_function_size(file, header + fde, function, &size) ||
        address - function >= (uint64_t)size)
        return false;
    *start = function;
    return true;
}
