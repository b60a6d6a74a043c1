#include "base/text.h"

#include <string.h>

static const char digit_characters[] = "0123456789abcdef";

struct text text_in(char *buffer, size_t size)
{
    buffer[0] = '\0';
    return (struct text){buffer, 0, size};
}

void text_add_bytes(struct text *text, const char *bytes, size_t count)
{
    count = min(count, text->size - 1 - text->length);
    memcpy(text->start + text->length, bytes, count);
    text->length += count;
    text->start[text->length] = '\0';
}

void text_add(struct text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_add_digits(struct text *text, uint64_t number, unsigned base, unsigned digits)
{
    char backwards[20];
    size_t count = 0;
    for (; (number || count < digits) && count < sizeof backwards; number /= base)
        backwards[count++] = digit_characters[number % base];
    while (count > 0)
        text_add_bytes(text, &backwards[--count], 1);
}

void text_add_number(struct text *text, uint64_t number)
{
    text_add_digits(text, number, 10, 1);
}

uint64_t text_read_number(const char **cursor, unsigned base)
{
    uint64_t number = 0;
    *cursor += strspn(*cursor, " \t");
    for (const char *digit; (digit = memchr(digit_characters, **cursor, base)); ++*cursor)
        number = number * base + (uint64_t)(digit - digit_characters);
    return number;
}

const char *text_after(const char *string, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(string, prefix, length) == 0 ? string + length : NULL;
}
