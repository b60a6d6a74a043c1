#include "symbols/die_names.h"

#include "base/name.h"

#include <dwarf.h>
#include <string.h>

enum {
    DEEPEST_NESTING = 32 /* also ends the cycles that damaged DWARF can hold */
};

unsigned die_number(Dwarf_Die *die, unsigned attribute_name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value;
    bool found =
        dwarf_formudata(dwarf_attr_integrate(die, attribute_name, &attribute), &value) == 0;
    return found ? (unsigned)value : 0;
}

const char *die_string(Dwarf_Die *die, unsigned attribute_name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, attribute_name, &attribute));
}

const char *die_absolute_path(Dwarf_Die *unit, const char *path)
{
    if (!path)
        return NULL;
    const char *base = g_path_is_absolute(path) ? "/" : die_string(unit, DW_AT_comp_dir);
    if (!base || !g_path_is_absolute(base))
        return name_intern(path);
    g_autofree char *absolute = g_canonicalize_filename(path, base);
    return name_intern(absolute);
}

const char *die_file(Dwarf_Die *die, unsigned attribute_name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word index;
    Dwarf_Die unit;
    Dwarf_Half version;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr_integrate(die, attribute_name, &attribute), &index) != 0 ||
        !dwarf_cu_die(attribute.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
        (index == 0 && version < 5) || dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return NULL;
    return die_absolute_path(&unit, dwarf_filesrc(files, index, NULL, NULL));
}

/* The entry that stands inside the function's namespace or class. */
static Dwarf_Die find_declaration(Dwarf_Die die)
{
    for (int step = 0; step < DEEPEST_NESTING; step++) {
        Dwarf_Attribute link;
        Dwarf_Die target;
        if (!dwarf_attr(&die, DW_AT_abstract_origin, &link) &&
            !dwarf_attr(&die, DW_AT_specification, &link))
            break;
        if (!dwarf_formref_die(&link, &target))
            break;
        die = target;
    }
    return die;
}

/* Fills `path` with the entries around `die`, outermost first, and returns how many there are.
 * Entries have no link to their parents, but each lies between its parent and that one's sibling.
 */
static int find_ancestors(Dwarf_Die *die, Dwarf_Die path[DEEPEST_NESTING])
{
    Dwarf_Off wanted = dwarf_dieoffset(die);
    Dwarf_Die at, next;
    if (!dwarf_diecu(die, &at, NULL, NULL))
        return 0;
    for (int depth = 0; depth < DEEPEST_NESTING && dwarf_child(&at, &at) == 0; depth++) {
        while (dwarf_siblingof(&at, &next) == 0 && dwarf_dieoffset(&next) <= wanted)
            at = next;
        if (dwarf_dieoffset(&at) == wanted)
            return depth;
        path[depth] = at;
    }
    return 0;
}

static bool is_class(Dwarf_Die *die)
{
    int tag = dwarf_tag(die);
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

static bool is_lambda(Dwarf_Die *die)
{
    if (!is_class(die) || dwarf_diename(die))
        return false;
    Dwarf_Die member;
    for (int end = dwarf_child(die, &member); !end; end = dwarf_siblingof(&member, &member)) {
        const char *name = dwarf_diename(&member);
        if (name && g_str_has_prefix(name, "operator()"))
            return true;
    }
    return false;
}

static uint64_t source_position(Dwarf_Die *die)
{
    return (uint64_t)die_number(die, DW_AT_decl_line) << 32 | die_number(die, DW_AT_decl_column);
}

/* Symbols number a function's lambdas in the order of the source. DWARF has only their places. */
static unsigned count_lambdas_before(Dwarf_Die *scope, uint64_t position, int depth)
{
    unsigned count = 0;
    Dwarf_Die child;
    for (int end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child)) {
        if (dwarf_tag(&child) == DW_TAG_lexical_block && depth < DEEPEST_NESTING)
            count += count_lambdas_before(&child, position, depth + 1);
        else if (is_lambda(&child) && source_position(&child) < position)
            count++;
    }
    return count;
}

static const char *linkage_name(Dwarf_Die *function)
{
    const char *name = die_string(function, DW_AT_linkage_name);
    return name ? name : die_string(function, DW_AT_MIPS_linkage_name);
}

static void append_scopes(GString *text, Dwarf_Die *function)
{
    Dwarf_Die declaration = find_declaration(*function), path[DEEPEST_NESTING], *owner = NULL;
    int count = find_ancestors(&declaration, path);
    for (Dwarf_Die *scope = path; scope < path + count; scope++) {
        const char *name = dwarf_diename(scope);
        if (dwarf_tag(scope) == DW_TAG_subprogram) {
            owner = scope;
            if (linkage_name(scope)) {
                name = demangle(linkage_name(scope)).name;
                g_string_truncate(text, 0);
            }
        }
        if (name) {
            g_string_append_printf(text, "%s::", name);
        } else if (is_lambda(scope)) {
            unsigned earlier = owner ? count_lambdas_before(owner, source_position(scope), 0) : 0;
            g_string_append_printf(text, "{lambda#%u}::", earlier + 1);
        }
    }
}

static bool has_scopes(int language)
{
    return language != DW_LANG_C && language != DW_LANG_C89 && language != DW_LANG_C99 &&
           language != DW_LANG_C11 && language != DW_LANG_Go;
}

struct demangled die_function_name(Dwarf_Die *function, int language)
{
    const char *symbol = linkage_name(function), *name = dwarf_diename(function);
    /* An unmangled symbol may be an alias, as in the redirections of libc's headers. */
    if (symbol && (!name || g_str_has_prefix(symbol, "_Z") || g_str_has_prefix(symbol, "_R")))
        return demangle(symbol);
    if (!name)
        return (struct demangled){0};
    if (!has_scopes(language))
        return demangle(name);
    /* gcc gives no symbol to a function that other files cannot call. */
    g_autoptr(GString) text = g_string_new(NULL);
    append_scopes(text, function);
    g_string_append(text, name);
    return (struct demangled){demangle_simplify(text->str), .is_rust = language == DW_LANG_Rust};
}
