#include "dump/checks.h"

#include "base/basics.h"
#include "base/hash.h"

#include <string.h>

/* The word at the top itself stays as the mark that no record may be added. */
static struct dump_check *checks_of(struct dump_header *header)
{
    return (struct dump_check *)header + header->top + 1;
}

uint64_t checks_append(struct dump_header *header)
{
    const uint64_t *words = (const uint64_t *)header;
    struct dump_check *checks = checks_of(header);
    uint32_t count = 0;
    for (dump_ref start = sizeof *header / DUMP_WORD, end = start; end < header->top;) {
        end += max(dump_head_words(*(const uint32_t *)&words[end]), 1);
        end = min(end, header->top);
        size_t size = (size_t)(end - start) * DUMP_WORD;
        if (size >= DUMP_CHECK_SPAN || end == header->top) {
            checks[count++] = (struct dump_check){end, (uint32_t)XXH3_64bits(&words[start], size)};
            start = end;
        }
    }

    /* The count goes in last: a reader, or a kill, finds the checks either absent or whole. */
    header->checks_hash = (uint32_t)XXH3_64bits(checks, count * sizeof *checks);
    struct dump_header final = *header;
    final.check_count = count;
    header->header_hash = (uint32_t)XXH3_64bits(&final, offsetof(struct dump_header, header_hash));
    STORE(header->check_count, count);
    return (uint64_t)((char *)&checks[count] - (char *)header);
}

void checks_remove(struct dump_header *header)
{
    size_t size = header->check_count * sizeof(struct dump_check);
    STORE(header->check_count, 0);
    header->checks_hash = header->header_hash = 0;
    memset(checks_of(header), 0, size);
}
