#include "input/import/perf_line.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"
#define INLINED "(inlined)"

enum {
    /* With the space before them. */
    ADDRESS_WIDTH = 17,
    PERIOD_WIDTH = 10,

    LONGEST_NUMBER = 20,
    LONGEST_COMM = 15,
    MOST_HEADER_WORDS = 24, /* before the event: a thread's name has at most 16 bytes */
};

struct word {
    const char *start;
    size_t length;
    size_t width; /* with the spaces before it */
};

/* At the end of the line, its length is 0. */
static struct word word_at(const char *at)
{
    size_t blanks = strspn(at, BLANKS), length = strcspn(at + blanks, BLANKS);
    return (struct word){at + blanks, length, blanks + length};
}

static const char *end_of(struct word word)
{
    return word.start + word.length;
}

static bool is_made_of(struct word word, const char *characters)
{
    return word.length && word.length <= LONGEST_NUMBER &&
           strspn(word.start, characters) == word.length;
}

static bool is_time(struct word word)
{
    size_t whole = strspn(word.start, DIGITS);
    return whole && whole <= LONGEST_NUMBER && word.start[whole] == '.' &&
           end_of(word)[-1] == ':' &&
           whole + strspn(word.start + whole + 1, DIGITS) + 2 == word.length;
}

/* perf's own messages end up in the file when standard error goes there too. */
static bool is_event(struct word word)
{
    return word.length > 1 && end_of(word)[-1] == ':' && !is_time(word) &&
           !strchr("([", *word.start) && !g_str_has_prefix(word.start, "Warning:") &&
           !g_str_has_prefix(word.start, "Error:");
}

static bool is_address_column(struct word word)
{
    return word.width >= ADDRESS_WIDTH && is_made_of(word, HEX_DIGITS);
}

static bool is_cpu(struct word word)
{
    return *word.start == '[' && word.length > 2 && end_of(word)[-1] == ']' &&
           strspn(word.start + 1, "-" DIGITS) == word.length - 2;
}

static bool is_ids(struct word word)
{
    return is_made_of(word, "-/" DIGITS) && g_ascii_isdigit(end_of(word)[-1]);
}

static int parse_id(const char *text)
{
    long id = strtol(text, NULL, 10);
    return id > 0 && id <= G_MAXINT ? (int)id : 0;
}

/* Takes the columns before the time from the right, since only the name has no fixed form. */
static void parse_task(const struct word *words, size_t count, struct perf_header *header)
{
    if (count > 2 && is_made_of(words[count - 1], "KUHGgMESp") &&
        (is_ids(words[count - 2]) || is_cpu(words[count - 2])))
        count--;
    if (count && is_cpu(words[count - 1]))
        count--;
    if (count && is_ids(words[count - 1])) {
        struct word ids = words[--count];
        const char *slash = memchr(ids.start, '/', ids.length);
        header->pid = slash ? parse_id(ids.start) : 0;
        header->tid = parse_id(slash ? slash + 1 : ids.start);
    }
    if (count)
        header->comm = (struct span){words[0].start, end_of(words[count - 1]) - words[0].start};
}

/* The sample's own address is the last: a tracepoint's fields and a data address come first. */
static const char *find_frame(const char *rest)
{
    struct word first = word_at(rest);
    const char *frame = is_made_of(first, HEX_DIGITS) ? first.start : NULL;
    for (struct word word = first; word.length; word = word_at(end_of(word)))
        if (is_address_column(word))
            frame = word.start;
    return frame;
}

static void parse_event_and_frame(const char *rest, struct perf_header *header)
{
    struct word word = word_at(rest);
    header->is_record = g_str_has_prefix(word.start, "PERF_RECORD_");
    if (is_event(word)) {
        header->event = (struct span){word.start, word.length - 1};
        rest = end_of(word);
    }
    header->frame = find_frame(rest);
}

static void parse_after_time(const char *rest, struct perf_header *header)
{
    struct word word = word_at(rest), next = word_at(end_of(word));
    if (is_made_of(word, DIGITS) &&
        (is_event(next) || is_address_column(next) || (!next.length && !is_address_column(word)))) {
        header->period = g_ascii_strtod(word.start, NULL);
        rest = end_of(word);
    }
    parse_event_and_frame(rest, header);
}

/* A thread's name may look like any column, so a word within its reach yields to a later one. */
static bool may_be_in_comm(const struct word *words, size_t index)
{
    return end_of(words[index]) - words[0].start <= LONGEST_COMM;
}

/* Where the task and period end on a line without a time. An event that follows a number is
 * preferred. */
static size_t count_before_event(const struct word *words, size_t count)
{
    size_t found = count;
    for (size_t i = 0; i < count; i++) {
        bool follows_number = i && (is_ids(words[i - 1]) || is_cpu(words[i - 1]));
        if (is_address_column(words[i]) || g_str_has_prefix(words[i].start, "PERF_RECORD_"))
            return MIN(found, i);
        if (is_event(words[i]) && (follows_number || found == count))
            found = i;
        if (found == i && follows_number && !may_be_in_comm(words, i))
            break;
    }
    return found;
}

static void parse_without_time(const struct word *words, size_t count, struct perf_header *header)
{
    size_t before = count_before_event(words, count);
    if (before < count)
        parse_event_and_frame(end_of(words[before]) - words[before].width, header);
    if (before && words[before - 1].width >= PERIOD_WIDTH && is_made_of(words[before - 1], DIGITS))
        header->period = g_ascii_strtod(words[--before].start, NULL);
    parse_task(words, before, header);
}

void perf_line_header(const char *line, struct perf_header *header)
{
    *header = (struct perf_header){.time = NAN, .period = NAN};
    struct word words[MOST_HEADER_WORDS];
    size_t count = 0, time = MOST_HEADER_WORDS;
    for (struct word word = word_at(line); word.length && count < MOST_HEADER_WORDS;
         word = word_at(end_of(word))) {
        words[count++] = word;
        if (is_time(word))
            time = count - 1;
        if (time < count && !may_be_in_comm(words, time))
            break;
    }
    if (time >= count) {
        parse_without_time(words, count, header);
        return;
    }
    header->time = g_ascii_strtod(words[time].start, NULL);
    parse_task(words, time, header);
    parse_after_time(end_of(words[time]), header);
}

/* The parenthesis that opens the group which ends the text, if that can be a module: a symbol's
 * own parentheses have no space before them, and a module's need not balance. */
static const char *find_module(const char *start, const char *end)
{
    if (end == start || end[-1] != ')')
        return NULL;
    const char *path = g_strstr_len(start - 1, end - start + 1, " (/");
    if (path)
        return path + 1;
    int depth = 0;
    for (const char *at = end - 1; at >= start; at--) {
        depth += (*at == ')') - (*at == '(');
        if (depth == 0)
            return at[-1] == ' ' ? at : NULL;
    }
    return NULL;
}

static struct span known(const char *start, const char *end)
{
    static const char unknown[] = "[unknown]";
    while (end > start && g_ascii_isspace(end[-1]))
        end--;
    size_t length = end - start;
    bool is_unknown = length == strlen(unknown) && memcmp(start, unknown, length) == 0;
    return (struct span){start, is_unknown ? 0 : length};
}

static struct span without_offset(struct span text)
{
    const char *plus = g_strrstr_len(text.start, (gssize)text.length, "+0x");
    if (plus && plus + 3 + strspn(plus + 3, HEX_DIGITS) == text.start + text.length)
        text.length = plus - text.start;
    return text;
}

bool perf_line_frame(const char *line, struct perf_frame *frame)
{
    struct word address = word_at(line);
    if (!is_made_of(address, HEX_DIGITS))
        return false;
    *frame = (struct perf_frame){.address = g_ascii_strtoull(address.start, NULL, 16)};
    const char *start = word_at(end_of(address)).start, *end = start + strlen(start);
    frame->inlined = g_str_has_suffix(start, INLINED);
    const char *module = frame->inlined ? end - strlen(INLINED) : find_module(start, end);
    if (module && !frame->inlined)
        frame->module = without_offset(known(module + 1, end - 1));
    frame->symbol = without_offset(known(start, module ?: end));
    return true;
}

bool perf_line_source(const char *line, struct span *file, unsigned *number)
{
    if (strspn(line, " ") != 2)
        return false;
    const char *start = line + 2, *end = start + strlen(start);
    if (g_str_has_suffix(start, " " INLINED))
        end -= strlen(INLINED) + 1;
    *file = (struct span){start, 0};
    *number = 0;
    if (end > start && end[-1] == ']') /* MODULE[ADDRESS] */
        return true;
    const char *colon = memrchr(start, ':', end - start);
    if (!colon || colon + 1 == end || colon + 1 + strspn(colon + 1, DIGITS) != end)
        return false;
    *number = (unsigned)parse_id(colon + 1);
    file->length = *number ? (size_t)(colon - start) : 0;
    return true;
}
