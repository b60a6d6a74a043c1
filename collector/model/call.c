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

static const struct call *find(const char *name)
{
    static GHashTable *by_name;
    if (!by_name) {
        by_name = g_hash_table_new(NULL, NULL);
        for (const struct call *call = calls; call < calls + G_N_ELEMENTS(calls); call++)
            g_hash_table_insert(by_name, (void *)call_plain_name(call->symbol), (void *)call);
    }
    return g_hash_table_lookup(by_name, name);
}

enum call_kind call_kind_of(const char *name)
{
    const struct call *call = find(name);
    return call ? call->kind : CALL_KIND_UNTIMED;
}

bool call_is_wrapped(const char *name)
{
    return find(name);
}
