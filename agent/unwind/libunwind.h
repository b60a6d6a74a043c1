/* The part of libunwind's binary interface that the agent uses, for versions 1.3 to 1.8.
 *
 * Its own header would not do: it describes one version, the layouts differ between versions under
 * one soname, and its package cannot be installed beside libc++'s. */
#pragma once

#include "base/basics.h"

enum {
    UNW_EREADONLYREG = 4,
    UNW_EINVAL = 8,
    UNW_ENOINFO = 10,
    UNW_CACHE_NONE = 0,
    UNW_FORMAT_REMOTE_TABLE = 2,
};

struct unw_space;
struct unw_procedure;

/* As large as any version's, on any processor. */
struct unw_cursor {
    uintptr_t opaque[4096];
};

/* unw_accessors_t. libunwind copies as many as its version has. */
struct unw_accessors {
    int (*find_proc_info)(struct unw_space *, uintptr_t pc, struct unw_procedure *, int, void *);
    void (*put_unwind_info)(struct unw_space *, struct unw_procedure *, void *);
    int (*get_dyn_info_list_addr)(struct unw_space *, uintptr_t *list, void *);
    int (*access_mem)(struct unw_space *, uintptr_t address, uintptr_t *value, int write, void *);
    int (*access_reg)(struct unw_space *, int number, uintptr_t *value, int write, void *);
    void *optional[16];
};

/* unw_dyn_remote_table_info_t */
struct unw_index {
    uintptr_t name, base, words, entries;
};

/* unw_dyn_info_t */
struct unw_table {
    void *next, *previous;
    uintptr_t start, end, global_pointer;
    int32_t format, padding;
    union {
        struct unw_index before_1_6;
        struct {
            uintptr_t load_offset;
            struct unw_index index;
        } since_1_6;
    };
};

struct libunwind {
    struct unw_space *(*create_addr_space)(struct unw_accessors *, int byte_order);
    int (*set_caching_policy)(struct unw_space *, int policy);
    int (*init_remote)(struct unw_cursor *, struct unw_space *, void *);
    int (*step)(struct unw_cursor *);
    int (*get_reg)(struct unw_cursor *, int number, uintptr_t *value);
    int (*search_unwind_table)(struct unw_space *, uintptr_t pc, struct unw_table *,
                               struct unw_procedure *, int need_unwind_info, void *);
};

INTERNAL struct libunwind libunwind;

/* Loads the generic library where the program cannot see it. For the constructor only. */
bool libunwind_load(void);
