/* Turns symbols into names that read well and stay the same from build to build: without
 * parameters, template arguments, anonymous namespaces, versions, compiler suffixes or hashes. */
#pragma once

#include <stdbool.h>

struct demangled {
    const char *name; /* a name (base/name.h) */
    bool is_rust;
    const char
        *lambda; /* the one that this wrapper of std::function or std::thread exists to run */
};

struct demangled demangle(const char *symbol);

/* The same for a C++ or a Rust name that is already readable, as DWARF has them. */
const char *demangle_simplify(const char *text);
const char *demangle_simplify_rust(const char *text);
