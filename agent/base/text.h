/* Builds and reads short strings without stdio. What does not fit is dropped. */
#pragma once

#include "base/basics.h"

struct text {
    char *start; /* always ends with a zero byte */
    size_t length, size;
};

#define TEXT_IN(array) text_in(array, sizeof(array))
struct text text_in(char *buffer, size_t size);

void text_add(struct text *text, const char *string);
void text_add_bytes(struct text *text, const char *bytes, size_t count);
void text_add_number(struct text *text, uint64_t number);

/* `digits` is the least to write, with leading zeros. */
void text_add_digits(struct text *text, uint64_t number, unsigned base, unsigned digits);

static inline bool text_is_full(const struct text *text)
{
    return text->length + 1 == text->size;
}

/* Skips blanks, then reads digits and leaves `*cursor` after them. */
uint64_t text_read_number(const char **cursor, unsigned base);

/* What follows `prefix`, or NULL if `string` does not start with it. */
const char *text_after(const char *string, const char *prefix);
