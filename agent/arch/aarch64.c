#include "arch/arch.h"

#include <elf.h>

#include <stddef.h>

const struct arch arch = {
    .unwind_library = "libunwind-aarch64.so.8",
    .unwind_prefix = "_Uaarch64_",
    .pc_register = 32,
    .sp_register = 31,
    .fp_register = 29,
    .link_register = 30,
    .return_register = 30,
    .jump_slot_relocation = R_AARCH64_JUMP_SLOT,
    .got_relocation = R_AARCH64_GLOB_DAT,
    .code_address_mask = (1UL << 48) - 1,
};

long arch_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c, x3 __asm__("x3") = d, x4 __asm__("x4") = e;
    register long x5 __asm__("x5") = f;
    __asm__ volatile("svc 0"
                     : "+r"(x0)
                     : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                     : "memory");
    return x0;
}

struct registers arch_interrupted_registers(const ucontext_t *context)
{
    const mcontext_t *saved = &context->uc_mcontext;
    return (struct registers){saved->pc, saved->sp, saved->regs[29], saved->regs[30]};
}

ARCH_FUNCTION("arch_capture_registers", ".hidden",
              "mov x1, sp\n"
              "stp x30, x1, [x0]\n"
              "stp x29, x30, [x0, 16]\n"
              "ret\n");

ARCH_FUNCTION("arch_call_on_stack", ".hidden",
              "stp x29, x30, [sp, -16]!\n"
              "mov x29, sp\n"
              ".cfi_def_cfa x29, 16\n"
              ".cfi_offset x29, -16\n"
              ".cfi_offset x30, -8\n"
              "mov sp, x2\n"
              "blr x1\n"
              "mov sp, x29\n"
              "ldp x29, x30, [sp], 16\n"
              ".cfi_def_cfa sp, 0\n"
              ".cfi_restore x29\n"
              ".cfi_restore x30\n"
              "ret\n");

ARCH_FUNCTION("vfork", ".globl",
              "hint 34\n" /* bti c */
              "stp x29, x30, [sp, -16]!\n"
              ".cfi_def_cfa_offset 16\n"
              ".cfi_offset x30, -8\n"
              "bl vfork_prepare\n"
              "ldp x29, x30, [sp], 16\n"
              ".cfi_def_cfa_offset 0\n"
              ".cfi_restore x30\n"
              "mov x16, x0\n"
              "br x16\n");
