#include "symbols/instructions.h"

#include <string.h>

enum {
    WORD = 4, /* an x86-64 displacement, or an aarch64 instruction */

    X86_CALL = 0xe8,
    X86_INDIRECT = 0xff, /* a call, if the next byte's middle three bits are 2 */
    X86_LONGEST_INDIRECT = 7,
    X86_LONGEST_PROLOGUE = 48,
    X86_STUB_SIZE = 16,
    X86_SHORT_STUB_SIZE = 8,

    ARM_LONGEST_STUB = 6 * WORD,
    ARM_PAGE_BITS = 12,
};

/* Displacements count from the end of their instruction. */
static uint64_t x86_follow_displacement(const struct elf_file *file, uint64_t field)
{
    int64_t displacement;
    return elf_file_number(file, field, WORD, &displacement) ? field + WORD + displacement : 0;
}

static bool x86_skip(const struct elf_file *file, uint64_t *address, const char *code)
{
    size_t size = strlen(code);
    const uint8_t *bytes = elf_file_bytes(file, *address, size);
    if (!bytes || memcmp(bytes, code, size) != 0)
        return false;
    *address += size;
    return true;
}

static uint64_t x86_call_target(const struct elf_file *file, uint64_t address)
{
    const uint8_t *opcode = elf_file_bytes(file, address - WORD, 1);
    return opcode && *opcode == X86_CALL ? x86_follow_displacement(file, address - WORD + 1) : 0;
}

static uint64_t x86_stub_slot(const struct elf_file *file, const GElf_Shdr *section,
                              uint64_t address)
{
    static const char endbr64[] = "\xf3\x0f\x1e\xfa", bnd[] = "\xf2", jump_indirect[] = "\xff\x25";
    unsigned size =
        section->sh_entsize == X86_SHORT_STUB_SIZE ? X86_SHORT_STUB_SIZE : X86_STUB_SIZE;
    address -= (address - section->sh_addr) % size;
    x86_skip(file, &address, endbr64);
    x86_skip(file, &address, bnd);
    return x86_skip(file, &address, jump_indirect) ? x86_follow_displacement(file, address) : 0;
}

struct arm_pattern {
    uint32_t mask, value;
};

static const struct arm_pattern arm_bl = {0xfc000000, 0x94000000},
                                arm_adrp_x16 = {0x9f00001f, 0x90000010},
                                arm_ldr_x17_x16 = {0xffc003ff, 0xf9400211},
                                arm_bti_c = {0xffffffff, 0xd503245f};

static bool arm_match(const struct elf_file *file, uint64_t address, struct arm_pattern pattern,
                      uint32_t *instruction)
{
    int64_t word;
    if (!elf_file_number(file, address, WORD, &word))
        return false;
    *instruction = (uint32_t)word;
    return (*instruction & pattern.mask) == pattern.value;
}

static uint64_t bits(uint32_t instruction, unsigned lowest, unsigned count)
{
    return (instruction >> lowest) & ((1U << count) - 1);
}

static uint64_t sign_extend(uint64_t value, unsigned count)
{
    uint64_t sign = UINT64_C(1) << (count - 1);
    return (value ^ sign) - sign;
}

static uint64_t arm_call_target(const struct elf_file *file, uint64_t address)
{
    uint32_t call;
    address -= address % WORD;
    if (!arm_match(file, address, arm_bl, &call))
        return 0;
    return address + sign_extend(bits(call, 0, 26), 26) * WORD;
}

static uint64_t arm_stub_slot(const struct elf_file *file, const GElf_Shdr *section,
                              uint64_t address)
{
    uint32_t landing, page, load;
    address -= address % WORD;
    if (arm_match(file, address, arm_bti_c, &landing))
        address += WORD;
    for (uint64_t at = address; at >= section->sh_addr && address - at < ARM_LONGEST_STUB;
         at -= WORD) {
        if (!arm_match(file, at, arm_adrp_x16, &page) ||
            !arm_match(file, at + WORD, arm_ldr_x17_x16, &load))
            continue;
        uint64_t pages = sign_extend(bits(page, 5, 19) << 2 | bits(page, 29, 2), 21);
        return (((at >> ARM_PAGE_BITS) + pages) << ARM_PAGE_BITS) +
               bits(load, 10, 12) * sizeof(uint64_t);
    }
    return 0;
}

uint64_t instructions_call_target(const struct elf_file *file, uint64_t address)
{
    if (file->machine == EM_X86_64)
        return x86_call_target(file, address);
    return file->machine == EM_AARCH64 ? arm_call_target(file, address) : 0;
}

uint64_t instructions_call_slot(const struct elf_file *file, uint64_t address)
{
    uint64_t at = address - WORD - 1;
    return file->machine == EM_X86_64 && x86_skip(file, &at, "\xff\x15")
               ? x86_follow_displacement(file, at)
               : 0;
}

uint64_t instructions_stub_slot(const struct elf_file *file, const GElf_Shdr *section,
                                uint64_t address)
{
    if (file->machine == EM_X86_64)
        return x86_stub_slot(file, section, address);
    return file->machine == EM_AARCH64 ? arm_stub_slot(file, section, address) : 0;
}

/* The length of an instruction whose opcode is one byte, from the ModRM and SIB bytes after it. */
static unsigned x86_length(const uint8_t *operand)
{
    unsigned mode = bits(operand[0], 6, 2), base = bits(operand[0], 0, 3);
    bool has_sib = mode != 3 && base == 4;
    bool is_absolute = mode == 0 && (has_sib ? bits(operand[1], 0, 3) : base) == 5;
    return 2 + has_sib + (mode == 1 ? 1 : mode == 2 || is_absolute ? WORD : 0);
}

bool instructions_follow_call(const struct elf_file *file, uint64_t address)
{
    const uint8_t *code =
        elf_file_bytes(file, address - X86_LONGEST_INDIRECT, X86_LONGEST_INDIRECT + 1);
    if (file->machine != EM_X86_64 || !code)
        return false;
    for (unsigned length = 2; length <= X86_LONGEST_INDIRECT; length++) {
        const uint8_t *call = code + X86_LONGEST_INDIRECT - length;
        if (call[0] == X86_INDIRECT && bits(call[1], 3, 3) == 2 && x86_length(call + 1) == length)
            return true;
    }
    return elf_file_bytes(file, x86_call_target(file, address - 1) ?: UINT64_MAX, 1);
}

uint64_t instructions_reserved_stack(const struct elf_file *file, uint64_t function)
{
    static const char sub_rsp_byte[] = "\x48\x83\xec", sub_rsp_word[] = "\x48\x81\xec",
                      ret[] = "\x5d\xc3";
    if (file->machine != EM_X86_64)
        return 0;
    for (uint64_t at = function; at < function + X86_LONGEST_PROLOGUE && !x86_skip(file, &at, ret);
         at++) {
        int64_t size;
        bool is_byte = x86_skip(file, &at, sub_rsp_byte);
        if ((is_byte || x86_skip(file, &at, sub_rsp_word)) &&
            elf_file_number(file, at, WORD, &size))
            return (uint64_t)MAX(is_byte ? (int8_t)size : size, 0);
    }
    return 0;
}
