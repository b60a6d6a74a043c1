/* The C allocator: libc's, or whichever library comes next. */
#include "wrap/allocating.h"

#define CALLEE(name, next) next(name)

#define FORWARDS(type, name, parameters, arguments, size)                                          \
    ALLOCATES(type, name, parameters, arguments, size, CALLEE)

FORWARDS(void *, malloc, (size_t size), (size), size)
FORWARDS(void *, calloc, (size_t count, size_t size), (count, size), (count * size))
FORWARDS(void *, realloc, (void *block, size_t size), (block, size), size)
FORWARDS(void *, reallocarray, (void *block, size_t count, size_t size), (block, count, size),
         (count * size))
FORWARDS(void *, memalign, (size_t alignment, size_t size), (alignment, size), size)
FORWARDS(void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size), size)
FORWARDS(int, posix_memalign, (void **block, size_t alignment, size_t size),
         (block, alignment, size), size)
FORWARDS(void *, valloc, (size_t size), (size), size)
FORWARDS(void *, pvalloc, (size_t size), (size), size)

FREES(free, (void *block), (block), CALLEE)

/* AddressSanitizer stops a program if any library precedes its own, though the agent only passes
 * its calls on. A program's own definition of this takes precedence. */
WRAPPER(const char *, __asan_default_options, (void))
{
    return "verify_asan_link_order=0";
}
