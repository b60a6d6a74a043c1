/* The SHIFTPROF_* settings, parsed alike by the agent and by the commands that launch it.
 * Nothing here allocates, or calls a function that a program is likely to replace. */
#pragma once

#include "shiftprof_states.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define SETTING_PREFIX "SHIFTPROF_"
#define SETTINGS_HZ_FIX "use a whole number from 0 to 10000"

enum {
    SETTINGS_MAX_HZ = 10000,
    SETTINGS_MIN_SIZE = 128 << 10,
    SETTINGS_MAX_LABELS = 1024,
};

struct settings {
    const char *out, *run, *labels; /* point into the environment, or are NULL */
    unsigned wrapped_states;        /* a bit for each */
    unsigned hz, watch_hz;
    uint64_t size, run_size;
};

static inline struct settings settings_defaults(void)
{
    return (struct settings){.wrapped_states = STATES_WRAPPED,
                             .hz = 250,
                             .watch_hz = 250,
                             .size = 64 << 20,
                             .run_size = 1 << 30};
}

static inline bool settings_word_is(const char *word, size_t length, const char *name)
{
    return strlen(name) == length && memcmp(word, name, length) == 0;
}

/* Returns what follows the digits, or NULL if there are none or too many. */
static inline const char *settings_parse_digits(const char *text, uint64_t *number)
{
    size_t digits = strspn(text, "0123456789");
    *number = 0;
    for (size_t i = 0; i < digits; i++)
        *number = *number * 10 + (uint64_t)(text[i] - '0');
    return digits >= 1 && digits <= 15 ? text + digits : NULL;
}

/* "65536", "512K", "64M", "64MiB", "1g". */
static inline bool settings_parse_size(const char *text, uint64_t most, uint64_t *size)
{
    static const char units[] = "KkMmGgTt";
    uint64_t number;
    if (!(text = settings_parse_digits(text, &number)))
        return false;
    const char *unit = *text ? strchr(units, *text) : NULL;
    unsigned shift = unit ? 10 * (unsigned)((unit - units) / 2 + 1) : 0;
    text += unit != NULL;
    if ((*text && strcmp(text, "B") != 0 && strcmp(text, "iB") != 0) || number > most >> shift ||
        number << shift < SETTINGS_MIN_SIZE)
        return false;
    *size = number << shift;
    return true;
}

/* The set of states that a word stands for, or 0. */
static inline unsigned settings_states_named(const char *word, size_t length)
{
    for (enum state state = 0; state < STATE_COUNT; state++) {
        const struct state_info *info = state_info(state);
        if (settings_word_is(word, length, info->name) ||
            (info->alias && settings_word_is(word, length, info->alias)))
            return 1U << state;
    }
    return settings_word_is(word, length, "all") ? STATES_ALL : 0;
}

static inline bool settings_parse_wrap(const char *text, unsigned *wrapped_states)
{
    unsigned wrapped = *text == '-' ? STATES_WRAPPED : 0;
    for (; *text; text += strspn(text, ", ")) {
        bool remove = *text == '-';
        text += remove;
        size_t length = strcspn(text, ", ");
        unsigned states = settings_states_named(text, length) & STATES_WRAPPED;
        if (!states && !settings_word_is(text, length, "none"))
            return false;
        wrapped = remove ? wrapped & ~states : wrapped | states;
        text += length;
    }
    *wrapped_states = wrapped;
    return true;
}

static inline bool settings_parse_hz(const char *text, unsigned *hz)
{
    uint64_t number;
    text = settings_parse_digits(text, &number);
    if (!text || *text || number > SETTINGS_MAX_HZ)
        return false;
    *hz = (unsigned)number;
    return true;
}

static inline bool settings_parse_labels(const char *text, const char **labels)
{
    for (const char *pair = text; *pair; pair += strspn(pair, ",")) {
        size_t key_length = strcspn(pair, "=,");
        if (key_length == 0 || pair[key_length] != '=')
            return false;
        pair += strcspn(pair, ",");
    }
    if (strlen(text) > SETTINGS_MAX_LABELS)
        return false;
    *labels = text;
    return true;
}

/* Takes one "NAME=VALUE" of the environment; an empty value counts as unset. Returns NULL, or
 * the fix if the entry is a bad or unknown setting, which then changes nothing. */
static inline const char *settings_take(struct settings *settings, const char *entry)
{
    if (strncmp(entry, SETTING_PREFIX, strlen(SETTING_PREFIX)) != 0)
        return NULL;
    const char *name = entry + strlen(SETTING_PREFIX);
    size_t length = strcspn(name, "=");
    const char *value = name + length + (name[length] == '=');
    if (!*value)
        return NULL;

    if (settings_word_is(name, length, "OUT"))
        settings->out = value;
    else if (settings_word_is(name, length, "RUN"))
        settings->run = value;
    else if (settings_word_is(name, length, "WRAP"))
        return settings_parse_wrap(value, &settings->wrapped_states)
                   ? NULL
                   : "use all, none, or a list of allocator, lock, fsync, wait, io and idle";
    else if (settings_word_is(name, length, "HZ"))
        return settings_parse_hz(value, &settings->hz) ? NULL : SETTINGS_HZ_FIX;
    else if (settings_word_is(name, length, "WATCH_HZ"))
        return settings_parse_hz(value, &settings->watch_hz) ? NULL : SETTINGS_HZ_FIX;
    else if (settings_word_is(name, length, "SIZE"))
        return settings_parse_size(value, 16ULL << 30, &settings->size)
                   ? NULL
                   : "use a size from 128K to 16G, such as 64M";
    else if (settings_word_is(name, length, "RUN_SIZE"))
        return settings_parse_size(value, 1ULL << 50, &settings->run_size)
                   ? NULL
                   : "use a size of at least 128K, such as 1G";
    else if (settings_word_is(name, length, "LABELS"))
        return settings_parse_labels(value, &settings->labels)
                   ? NULL
                   : "use key=value,key=value, in at most 1024 bytes";
    else if (!settings_word_is(name, length, "DEBUG_DIRS")) /* the collector's alone */
        return "the settings are " SETTING_PREFIX
               "OUT, _WRAP, _HZ, _WATCH_HZ, _SIZE, _RUN_SIZE and _LABELS";
    return NULL;
}
