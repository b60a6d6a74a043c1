/* A libunwind that claims success and gives nothing, as one with another layout might. */
#ifdef __aarch64__
#define SUCCEEDS(name)                                                                             \
    long _Uaarch64_##name(void);                                                                   \
    long _Uaarch64_##name(void)
#else
#define SUCCEEDS(name)                                                                             \
    long _Ux86_64_##name(void);                                                                    \
    long _Ux86_64_##name(void)
#endif

/* clang-format off */
SUCCEEDS(create_addr_space) { return 1; }
SUCCEEDS(set_caching_policy) { return 0; }
SUCCEEDS(init_remote) { return 0; }
SUCCEEDS(step) { return 1; }
SUCCEEDS(get_reg) { return 0; }
SUCCEEDS(dwarf_search_unwind_table) { return 0; }
