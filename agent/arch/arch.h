/* All that the agent needs to know of a processor. Each has one file that implements it. */
#pragma once

#include <stdint.h>
#include <ucontext.h>

/* These have to be known at compile time. The counter is the one behind that clock source of the
 * kernel's. */
#ifdef __aarch64__
#define ARCH_OLDEST_GLIBC "GLIBC_2.17"
#define ARCH_CLOCK_SOURCE "arch_sys_counter"
static inline uint64_t arch_read_counter(void)
{
    uint64_t ticks;
    __asm__ volatile("isb\nmrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}
#else
#define ARCH_OLDEST_GLIBC "GLIBC_2.2.5"
#define ARCH_CLOCK_SOURCE "tsc"
static inline uint64_t arch_read_counter(void)
{
    return __builtin_ia32_rdtsc();
}
#endif

/* What a stack walk starts from. */
struct registers {
    uintptr_t pc, sp, fp;
    uintptr_t link; /* 0 where calls push their return address */
};

struct arch {
    const char *unwind_library; /* libunwind's generic library, by its soname */
    const char *unwind_prefix;  /* of that library's symbols */
    int pc_register, sp_register, fp_register, link_register; /* by libunwind's numbers, or -1 */
    int return_register; /* UNW_REG_IP: where a step leaves the address that it has reached */
    /* Of today's pthread_cond_* and posix_spawn*, if libc has older ones too. */
    const char *condition_version, *spawn_version;
    unsigned jump_slot_relocation, got_relocation;
    uintptr_t code_address_mask; /* removes a return address's signature */
};

extern const struct arch arch;

/* Returns -errno on failure. Leaves errno alone, and is no cancellation point. */
long arch_syscall(long number, long a, long b, long c, long d, long e, long f);

struct registers arch_interrupted_registers(const ucontext_t *context);

/* The caller's registers, as they will be when this returns. */
void arch_capture_registers(struct registers *registers);

/* Calls function(argument) on the stack that ends at `top`, which is aligned to 16 bytes. */
void arch_call_on_stack(void *argument, void (*function)(void *), void *top);

/* vfork returns twice on one stack, so no C function can wrap it. Each processor's file exports a
 * `vfork` that calls this, then jumps to the function that it returns. */
void *vfork_prepare(void);

#define ARCH_FUNCTION(name, visibility, body)                                                      \
    __asm__(".pushsection .text\n.globl " name "\n" visibility " " name "\n.type " name            \
            ", %function\n.p2align 4\n" name ":\n.cfi_startproc\n" body ".cfi_endproc\n"           \
            ".size " name ", .-" name "\n.popsection")
