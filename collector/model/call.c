#include "model/call.h"

#include "base/name.h"

#include <string.h>

static const struct call {
    const char *symbol;
    enum call_kind kind;
} calls[] = {
#define CUSTOM(kind, name) {#name, CALL_KIND_##kind},
#define PLAIN(kind, type, name, ...) CUSTOM(kind, name)
#define READS PLAIN
#define WRITES PLAIN
#define NAMES PLAIN
#include <shiftprof_calls.h>
};

static const struct call watched_calls[] = {
    {CALL_PAGE_FAULT, CALL_KIND_IO},
    {CALL_STOPPED, CALL_KIND_SLEEP},
#define SYSTEM_CALL(kind, name, subject) {#name, CALL_KIND_##kind},
#define OLD_CALL SYSTEM_CALL
#include "model/system_calls.h"
};

const char *call_plain_name(const char *symbol)
{
    if (!symbol)
        return name_intern("[unknown call]");
    if (g_str_has_prefix(symbol, "_Zn") || g_str_has_prefix(symbol, "_Zd"))
        return name_intern(symbol[2] == 'n' ? "operator new" : "operator delete");
    g_autoptr(GString) name = g_string_new(symbol + strspn(symbol, "_"));
    g_string_replace(name, "64v2", "2", 1);
    g_string_replace(name, "64", "", 1);
    g_string_replace(name, "_chk", "", 1);
    g_string_replace(name, "_2", "", 1);
    return name_intern(name->str);
}

static GHashTable *index_by_name(const struct call *table, size_t count)
{
    GHashTable *by_name = g_hash_table_new(NULL, NULL);
    for (const struct call *call = table; call < table + count; call++)
        g_hash_table_insert(by_name, (void *)call_plain_name(call->symbol), (void *)call);
    return by_name;
}

static const struct call *find_wrapped(const char *name)
{
    static GHashTable *by_name;
    by_name = by_name ?: index_by_name(calls, G_N_ELEMENTS(calls));
    return g_hash_table_lookup(by_name, name);
}

static const struct call *find_watched(const char *name)
{
    static GHashTable *by_name;
    by_name = by_name ?: index_by_name(watched_calls, G_N_ELEMENTS(watched_calls));
    return g_hash_table_lookup(by_name, name);
}

enum call_kind call_kind_of(const char *name)
{
    const struct call *wrapped = find_wrapped(name);
    const struct call *call = wrapped && wrapped->kind ? wrapped : find_watched(name);
    return call ? call->kind : CALL_KIND_UNTIMED;
}

bool call_is_wrapped(const char *name)
{
    return find_wrapped(name);
}

const char *call_in_row(unsigned row)
{
    return row < G_N_ELEMENTS(calls) ? call_plain_name(calls[row].symbol) : NULL;
}
