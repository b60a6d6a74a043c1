#include "libc/calls.h"

#include <stddef.h>
#include <stdint.h>

/* One block and offsets into it, because each pointer of a table would need relocating at load. */
static const struct symbols {
#define NAME(kind, name) char name##_[sizeof #name];
#include "libc/names.h"
} symbols = {
#define NAME(kind, name) #name,
#include "libc/names.h"
};

const char *call_symbol(enum call call)
{
    static const uint16_t offsets[] = {
#define NAME(kind, name) offsetof(struct symbols, name##_),
#include "libc/names.h"
    };
    return (const char *)&symbols + offsets[call];
}
