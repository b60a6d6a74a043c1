/* Reads any text as the body of a seal. What is accepted must survive being written and read. */
#include "symbols/seal_format.h"

#include <inttypes.h>
#include <xxhash.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    g_string_append_printf(text, "end %016" PRIx64 "\n", (uint64_t)XXH64(data, size, 0));
    g_autoptr(GHashTable) answers = answers_create(), again = answers_create();
    if (seal_format_read(text->str, text->len, answers) != SEAL_SOUND)
        return 0;
    g_autoptr(GString) written = seal_format_write(answers);
    enum seal_state state = seal_format_read(written->str, written->len, again);
    g_assert_true(state == SEAL_SOUND && g_hash_table_size(again) == g_hash_table_size(answers));
    return 0;
}
