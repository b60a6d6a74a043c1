#include "symbols/runtime.h"

#include "base/name.h"
#include "base/pattern.h"

#include <string.h>

/* All lists hold shell patterns. */

static const char *const modules[] = {
    /* The kernel, the loader and libc */
    "\\[vdso]", "ld-linux*", "ld-musl-*", "ld-2.*", "libc", "libc-2.*", "libc.musl-*",
    "libc_malloc_debug", "libm", "libm-2.*", "libmvec", "libpthread", "libpthread-2.*", "libdl",
    "librt", "libresolv", "libanl", "libnss_*",
    /* Compilers' libraries */
    "libstdc++", "libc++", "libc++abi", "libgcc_s", "libatomic", "libunwind", "libunwind-*",
    "libgomp", "libomp", "libiomp5", "libgfortran", "libstd-*", "lib[atl]san", "libubsan",
    "libclang_rt.*",
    /* Allocators */
    "libjemalloc", "libtcmalloc*", "libmimalloc*", "libtbbmalloc*", NULL};

static const char *const functions[] = {
    /* Start-up code and libc's static part */
    "_start", "_init", "_fini", "__libc_*", "__do_global_?tors_aux", "frame_dummy", "__*_chk",
    /* C++ */
    "std::*", "__gnu_cxx::*", "__gnu_debug::*", "__cxxabiv1::*", "__gthread_*",
    "__glibcxx_rwlock_*", "__cxa_*", "__gxx_personality_*", "__dynamic_cast", "operator new*",
    "operator delete*", "*virtual thunk to std::*",
    /* The compiler's helpers, such as __udivti3 */
    "_Unwind_*", "__*[sdtx][ifc][234]", "__aarch64_*", "__x86_*_thunk*", "__sanitizer*",
    "__[at]san*",
    /* Rust's entry points */
    "__rust_*", "__rdl_*", "rust_begin_unwind", "rust_panic",
    /* Allocators */
    "malloc", "calloc", "realloc", "free", "aligned_alloc", "posix_memalign", "je_*", "_rjem_*",
    "tcmalloc::*", "tc_malloc", "tc_free", "tc_new*", "tc_delete*",
    /* shiftprof.h */
    "shiftprof_*", NULL};

static const char *const rust_paths[] = {
    "std::*", "core::*", "alloc::*", "hashbrown::*", "__rustc::*", "compiler_builtins::*", NULL};

static const char *const source_files[] = {"/usr/include/*",
                                           "*/sysroot/usr/include/*",
                                           "/usr/*-linux-*/include/*",
                                           "*/include/c++/*",
                                           "*/lib/gcc*/include/*",
                                           "*/lib/clang/*/include/*",
                                           "/rustc/*",
                                           "/rust/deps/*",
                                           "*/rustlib/src/rust/library/*",
                                           "/usr/src/rustc-*",
                                           NULL};

static const struct engine engines[] = {
    {
        .advice = "Python 3.12 and later names them with -X perf.",
        .modules = PATTERNS("*/python*([0-9.])?([dt])", "*/libpython[23]*", "*/lib-dynload/*"),
        .loops = PATTERNS("_PyEval_EvalFrame*", "PyEval_EvalFrame*"),
        .library = PATTERNS("<frozen *", "*/lib*/python3.*/*"),
    },
    {
        .advice = "Node names them with --perf-basic-prof --interpreted-frames-native-stack.",
        .modules = PATTERNS("*/node", "*/nodejs", "*/libnode.so*"),
        .loops = PATTERNS("Builtins_*", "\\[jit]"),
        .library = PATTERNS("node:*", "Builtin:*", "BytecodeHandler:*", "RegExp[:.]*", "\\[jit]"),
    },
    {
        .advice = "Java 17 and later names them with -XX:+UnlockDiagnosticVMOptions "
                  "-XX:+DumpPerfMapAtExit -XX:+PreserveFramePointer.",
        .modules = PATTERNS("*/libjvm.so", "*/bin/java", "*/libjli.so", "*/libjava.so",
                            "*/libjimage.so", "*/libnio.so", "*/jvm/*/lib/lib*.so"),
        .loops = PATTERNS("\\[jit]"),
        /* A method has its class before a dot. The rest are the interpreter and stubs. */
        .library = PATTERNS("java.*", "javax.*", "jdk.*", "sun.*", "*$$Lambda.*", "+([!.])"),
    },
};

const char *module_short_name(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    for (const char *at = name; (at = strstr(at, ".so")); at++)
        if (at > name && (!at[strlen(".so")] || at[strlen(".so")] == '.'))
            return name_intern_length(name, at - name);
    return name_intern(*name ? name : "[unknown]");
}

bool runtime_is_agent(const char *module_path)
{
    return strcmp(module_short_name(module_path), "libshiftprof") == 0;
}

bool runtime_has_module(const char *module_path)
{
    return runtime_is_agent(module_path) || patterns_match(modules, module_short_name(module_path));
}

/* "<Type as Trait>::method" is the program's if the type or the trait is. Built-in types and type
 * parameters have no path. */
static bool rust_library_has(const char *function)
{
    if (function[0] != '<')
        return patterns_match(rust_paths, function);
    g_autofree char *parties = g_strndup(function, strcspn(function, ">"));
    g_auto(GStrv) words = g_strsplit_set(parties, "<&*[]();, ", -1);
    for (char **word = words; *word; word++)
        if (strstr(*word, "::") && !patterns_match(rust_paths, *word))
            return false;
    return true;
}

bool runtime_has_function(const char *function, bool is_rust)
{
    return is_rust ? rust_library_has(function) : patterns_match(functions, function);
}

bool runtime_has_source_file(const char *path)
{
    return patterns_match(source_files, path);
}

const struct engine *runtime_engine(const char *module_path)
{
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(NULL, NULL);
    void *engine = NULL;
    if (!module_path || g_hash_table_lookup_extended(known, module_path, NULL, &engine))
        return engine;
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++)
        if (patterns_match(engines[i].modules, module_path))
            engine = (void *)&engines[i];
    g_hash_table_insert(known, (void *)module_path, engine);
    return engine;
}

bool engine_runs_script_in(const struct engine *engine, const char *function)
{
    return patterns_match(engine->loops, function);
}

bool engine_has_library(const struct engine *engine, const char *function, const char *file)
{
    return patterns_match(engine->library, file ?: function) &&
           !(file && strstr(file, "-packages/"));
}

bool module_is_systems(const char *path)
{
    return g_str_has_prefix(path, "/usr/") || g_str_has_prefix(path, "/lib");
}
