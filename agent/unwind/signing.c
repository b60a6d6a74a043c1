#include "unwind/signing.h"

enum {
    CFA_NEGATE_RA_STATE = 0x2d,
    CFA_PRIMARY_SHIFT = 6, /* the top bits, if set, are the whole opcode */
    CFA_PRIMARY_OFFSET = 2,
};

/* An FDE as compilers write it, with 4-byte relative addresses and augmentation data. */
struct fde {
    uint32_t length, cie;
    int32_t function, function_size;
    unsigned char rest[];
};

struct cursor {
    const unsigned char *at, *end;
};

static uint64_t read_leb128(struct cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; cursor->at < cursor->end; shift = (shift + 7) % 64) {
        value |= (uint64_t)(*cursor->at & 0x7f) << shift;
        if (!(*cursor->at++ & 0x80))
            break;
    }
    return value;
}

static void skip(struct cursor *cursor, uint64_t size)
{
    cursor->at += min(size, (uint64_t)(cursor->end - cursor->at));
}

/* A digit is a number of bytes, 'n' is a LEB128 number, and 'b' a block that begins with its size.
 */
static const char *operands_of(unsigned opcode)
{
    static const char operands[1 << CFA_PRIMARY_SHIFT][3] = {
        /* clang-format off */
        [0x01] = "4", "1", "2", "4", "nn", "n", "n", "n", "nn",
        [0x0c] = "nn", "n", "n", "b", "nb", "nn", "nn", "n", "nn", "nn", "nb",
        [0x2e] = "n", "nn",
        /* clang-format on */
    };
    unsigned primary = opcode >> CFA_PRIMARY_SHIFT;
    return !primary ? operands[opcode] : primary == CFA_PRIMARY_OFFSET ? "n" : "";
}

void signing_find(struct signing_opcodes *opcodes, const struct module *module, uintptr_t fde,
                  uintptr_t function)
{
    const struct fde *header = (const void *)fde;
    opcodes->count = 0;
    if (!module_holds(module, fde) || !module_holds(module, (uintptr_t)&header->function) ||
        (uintptr_t)&header->function + header->function != function)
        return;
    struct cursor cursor = {header->rest, (const unsigned char *)&header->cie + header->length};
    if (cursor.end < cursor.at || !module_holds(module, (uintptr_t)cursor.end - sizeof(uint64_t)))
        return;

    skip(&cursor, read_leb128(&cursor));
    while (cursor.at < cursor.end && opcodes->count < LENGTH(opcodes->addresses)) {
        if (*cursor.at == CFA_NEGATE_RA_STATE)
            opcodes->addresses[opcodes->count++] = (uintptr_t)cursor.at;
        for (const char *operand = operands_of(*cursor.at++); *operand; operand++) {
            uint64_t number = *operand == 'n' || *operand == 'b' ? read_leb128(&cursor)
                                                                 : (uint64_t)(*operand - '0');
            skip(&cursor, *operand == 'n' ? 0 : number);
        }
    }
}

uintptr_t signing_hide(const struct signing_opcodes *opcodes, uintptr_t address, uintptr_t word)
{
    for (unsigned i = 0; i < opcodes->count; i++)
        if (opcodes->addresses[i] - address < sizeof word)
            word &= ~((uintptr_t)0xff << 8 * (opcodes->addresses[i] - address));
    return word;
}
