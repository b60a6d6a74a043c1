#include "symbols/seal_format.h"

#include "base/name.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

#define MAGIC "shiftprof-seal "
#define TRAILER_FORMAT "end %016" PRIx64 "\n"

enum {
    VERSION = 1,
    TRAILER_SIZE = sizeof "end 0123456789abcdef\n" - 1,
    MOST_ITEMS = 1024,
    HEXADECIMAL = 16,
};

static const char *const question_words[QUESTION_COUNT] = {
    [QUESTION_CODE] = "code",         [QUESTION_CALLEE] = "callee",
    [QUESTION_VARIABLE] = "variable", [QUESTION_COMPILER] = "compiler",
    [QUESTION_LANGUAGE] = "language", [QUESTION_CAVEAT] = "caveat",
};

static int by_query(const void *left, const void *right)
{
    const struct query *a = left, *b = right;
    if (a->subject != b->subject)
        return strcmp(a->subject, b->subject);
    if (a->question != b->question)
        return (int)a->question - (int)b->question;
    return (a->address > b->address) - (a->address < b->address);
}

/* Strings are numbered from 1 as they are written; 0 is none. */
static unsigned write_string(GString *text, GHashTable *numbers, const char *string)
{
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, string));
    if (string && !number) {
        number = g_hash_table_size(numbers) + 1;
        g_hash_table_insert(numbers, (void *)string, GUINT_TO_POINTER(number));
        g_string_append_printf(text, "string %s\n", string);
    }
    return number;
}

static void write_answer(GString *text, GHashTable *numbers, const struct answer *answer)
{
    g_autoptr(GString) line = g_string_new(question_words[answer->query.question]);
    g_string_append_printf(line, " %" PRIx64, answer->query.address);
    for (unsigned i = 0; i < MIN(answer->count, MOST_ITEMS); i++) {
        const struct answer_item *item = &answer->items[i];
        unsigned name = write_string(text, numbers, item->name);
        unsigned file = write_string(text, numbers, item->file);
        g_string_append_printf(line, " %x %x %x %x", name, file, item->line, item->runtime);
    }
    g_string_append_printf(text, "%s\n", line->str);
}

GString *seal_format_write(GHashTable *answers)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, MAGIC "%d\n", VERSION);
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(answers), by_query);
    const char *subject = NULL;
    for (const GList *link = sorted; link; link = link->next) {
        const struct answer *answer = link->data;
        if (answer->query.subject != subject) {
            subject = answer->query.subject;
            g_string_append_printf(text, "subject %s\n", subject);
        }
        write_answer(text, numbers, answer);
    }
    g_string_append_printf(text, TRAILER_FORMAT, (uint64_t)XXH64(text->str, text->len, 0));
    return text;
}

struct reader {
    GHashTable *answers;
    GPtrArray *strings;
    GArray *items;
    const char *subject;
};

static bool take_number(char **at, uint64_t most, uint64_t *number)
{
    if (!g_ascii_isxdigit(**at))
        return false;
    *number = g_ascii_strtoull(*at, at, HEXADECIMAL);
    if (**at == ' ')
        ++*at;
    return *number <= most;
}

static bool take_item(struct reader *reader, char **at)
{
    uint64_t last = reader->strings->len - 1, name, file, line, runtime;
    if (!take_number(at, last, &name) || name == 0 || !take_number(at, last, &file) ||
        !take_number(at, UINT_MAX, &line) || !take_number(at, 1, &runtime))
        return false;
    struct answer_item item = {reader->strings->pdata[name], reader->strings->pdata[file],
                               (unsigned)line, runtime};
    g_array_append_val(reader->items, item);
    return reader->items->len <= MOST_ITEMS;
}

static bool read_answer(struct reader *reader, enum question question, char *at)
{
    struct query query = {.subject = reader->subject, .question = question};
    if (!query.subject || !take_number(&at, UINT64_MAX, &query.address))
        return false;
    g_array_set_size(reader->items, 0);
    while (*at)
        if (!take_item(reader, &at))
            return false;
    answers_add(reader->answers, &query, reader->items);
    return true;
}

static bool read_line(struct reader *reader, char *line)
{
    char *rest = strchr(line, ' ');
    if (!rest)
        return false;
    *rest++ = '\0';
    if (strcmp(line, "string") == 0)
        g_ptr_array_add(reader->strings, (void *)name_intern(rest));
    else if (strcmp(line, "subject") == 0)
        reader->subject = name_intern(rest);
    for (enum question question = 0; question < QUESTION_COUNT; question++)
        if (strcmp(line, question_words[question]) == 0)
            return read_answer(reader, question, rest);
    return true; /* later releases may add kinds of line */
}

static bool read_lines(char *at, const char *end, GHashTable *answers)
{
    g_autoptr(GPtrArray) strings = g_ptr_array_new();
    g_autoptr(GArray) items = answer_items_create();
    g_ptr_array_add(strings, NULL);
    struct reader reader = {.answers = answers, .strings = strings, .items = items};
    for (char *newline; at < end; at = newline + 1) {
        newline = memchr(at, '\n', end - at);
        if (!newline)
            return false;
        *newline = '\0';
        if (!read_line(&reader, at))
            return false;
    }
    return true;
}

static gboolean move_if_new(void *answer, G_GNUC_UNUSED void *same, void *answers)
{
    return !g_hash_table_contains(answers, answer) && g_hash_table_add(answers, answer);
}

enum seal_state seal_format_read(char *text, size_t size, GHashTable *answers)
{
    if (size < strlen(MAGIC) + TRAILER_SIZE || memcmp(text, MAGIC, strlen(MAGIC)) != 0)
        return SEAL_DAMAGED;
    size_t body_size = size - TRAILER_SIZE;
    g_autofree char *trailer = g_strdup_printf(TRAILER_FORMAT, (uint64_t)XXH64(text, body_size, 0));
    if (memcmp(text + body_size, trailer, TRAILER_SIZE) != 0)
        return SEAL_DAMAGED;
    if (g_ascii_strtoull(text + strlen(MAGIC), NULL, 10) > VERSION)
        return SEAL_NEWER;
    g_autoptr(GHashTable) found = answers_create();
    if (!read_lines(text, text + body_size, found))
        return SEAL_DAMAGED;
    g_hash_table_foreach_steal(found, move_if_new, answers);
    return SEAL_SOUND;
}
