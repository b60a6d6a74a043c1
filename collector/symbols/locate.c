#include "symbols/locate.h"

#include "symbols/fetch.h"
#include "symbols/runtime.h"

#include <elfutils/libdwelf.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define SYSTEM_DEBUG_DIRECTORY "/usr/lib/debug"

/* What a file must have: the first of these that is set. */
struct proof {
    const char *build_id;
    const char *stamp;
    const GElf_Word *crc;
};

static bool is_proved(const struct elf_file *file, const struct proof *proof)
{
    if (proof->build_id)
        return g_strcmp0(file->build_id, proof->build_id) == 0;
    if (proof->stamp)
        return g_strcmp0(file->stamp, proof->stamp) == 0;
    size_t size = 0;
    const void *image = elf_rawfile(file->elf, &size);
    return proof->crc && image && crc32_z(0, image, size) == *proof->crc;
}

/* Takes `file`, which may be NULL. */
static struct elf_file *keep_if_proved(struct elf_file *file, const struct proof *proof)
{
    if (file && is_proved(file, proof))
        return file;
    elf_file_close(file);
    return NULL;
}

/* A key or a build id becomes part of a path, so it must not be able to leave its directory. */
static bool is_plain_key(const char *key)
{
    return key && strlen(key) > 2 && !key[strspn(key, "0123456789abcdef-")];
}

static struct elf_file *fetch(enum fetched_kind kind, const char *build_id, const char *for_path)
{
    g_autofree char *path =
        is_plain_key(build_id) ? fetch_file(kind, build_id, module_short_name(for_path)) : NULL;
    return path ? keep_if_proved(elf_file_open(path), &(struct proof){.build_id = build_id}) : NULL;
}

struct elf_file *locate_module(const char *directory, const struct module_identity *identity)
{
    struct proof proof = {.build_id = identity->build_id, .stamp = identity->key};
    if (strcmp(identity->path, "[vdso]") == 0)
        return keep_if_proved(elf_file_open_vdso(), &proof);
    struct elf_file *file = NULL;
    if (is_plain_key(identity->key)) {
        g_autofree char *kept = g_build_filename(directory, "binaries", identity->key, NULL);
        file = keep_if_proved(elf_file_open(kept), &proof);
    }
    if (!file && g_path_is_absolute(identity->path))
        file = keep_if_proved(elf_file_open(identity->path), &proof);
    return file ?: fetch(FETCH_MODULE, identity->build_id, identity->path);
}

static GStrv debug_directories(void)
{
    const char *more = g_getenv("SHIFTPROF_DEBUG_DIRS");
    g_autofree char *all =
        g_strjoin(":", SYSTEM_DEBUG_DIRECTORY, more && *more ? more : NULL, NULL);
    return g_strsplit(all, ":", -1);
}

static GPtrArray *paths_by_build_id(const char *build_id)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) roots = debug_directories();
    for (char **root = roots; *root && is_plain_key(build_id); root++)
        g_ptr_array_add(
            paths, g_strdup_printf("%s/.build-id/%.2s/%s.debug", *root, build_id, build_id + 2));
    return paths;
}

static void add_paths_by_link(GPtrArray *paths, const char *module_path, const char *link)
{
    g_autofree char *beside = g_path_get_dirname(module_path);
    g_ptr_array_add(paths, g_build_filename(beside, link, NULL));
    g_ptr_array_add(paths, g_build_filename(beside, ".debug", link, NULL));
    g_auto(GStrv) roots = debug_directories();
    for (char **root = roots; *root; root++)
        g_ptr_array_add(paths, g_build_filename(*root, beside, link, NULL));
}

static struct elf_file *open_first_debug_file(const GPtrArray *paths, const struct proof *proof)
{
    for (unsigned i = 0; i < paths->len; i++) {
        struct elf_file *file = keep_if_proved(elf_file_open(paths->pdata[i]), proof);
        /* A debug link may well lead back to the stripped module, whose build id is the same. */
        if (file && (elf_file_has_dwarf(file) || elf_file_has_section(file, ".symtab") ||
                     elf_file_has_section(file, ".debug_str")))
            return file;
        elf_file_close(file);
    }
    return NULL;
}

struct elf_file *locate_debug_file(const struct module_identity *identity,
                                   const struct elf_file *module)
{
    g_autoptr(GPtrArray) paths = paths_by_build_id(identity->build_id);
    GElf_Word crc = 0;
    const char *link = module ? dwelf_elf_gnu_debuglink(module->elf, &crc) : NULL;
    if (link)
        add_paths_by_link(paths, identity->path, link);
    struct elf_file *file =
        open_first_debug_file(paths, &(struct proof){identity->build_id, .crc = &crc});
    /* Of the runtime only symbols are read, and the vdso's debug file is the kernel's. */
    bool has_enough = identity->path[0] == '[' || (module && runtime_has_module(identity->path) &&
                                                   elf_file_lists_all_functions(module));
    return file || has_enough ? file : fetch(FETCH_DEBUG_FILE, identity->build_id, identity->path);
}

struct elf_file *locate_shared_debug_file(const struct elf_file *debug_file, const char *name,
                                          const char *build_id)
{
    g_autoptr(GPtrArray) paths = paths_by_build_id(build_id);
    /* A relative name counts from the debug file itself, not from a link to it. */
    g_autofree char *real = debug_file->path ? realpath(debug_file->path, NULL) : NULL;
    g_autofree char *beside = g_path_get_dirname(real ? real : "/");
    g_ptr_array_add(paths, g_build_filename(g_path_is_absolute(name) ? "/" : beside, name, NULL));
    return open_first_debug_file(paths, &(struct proof){.build_id = build_id})
               ?: fetch(FETCH_DEBUG_FILE, build_id, name);
}
