/* Loaded by a C program, so that the agent finds no operator new to pass its calls to. */
#include <cstdint>
#include <cstdlib>
#include <new>
#include <string>

extern "C" void use_new()
{
    std::string text(1000, 'x');
    void *aligned = operator new (10, std::align_val_t{256});
    volatile bool is_aligned = reinterpret_cast<uintptr_t>(aligned) % 256 == 0;
    operator delete (aligned, std::align_val_t{256});
    try {
        void *volatile block = operator new(SIZE_MAX / 4 + text.size());
        operator delete(block);
    } catch (const std::bad_alloc &) {
        if (is_aligned)
            return;
    }
    abort();
}
