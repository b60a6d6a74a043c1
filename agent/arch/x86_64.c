#include "arch/arch.h"

#include <elf.h>

const struct arch arch = {
    .unwind_library = "libunwind-x86_64.so.8",
    .unwind_prefix = "_Ux86_64_",
    .pc_register = 16,
    .sp_register = 7,
    .fp_register = 6,
    .link_register = -1,
    .return_register = 16,
    .condition_version = "GLIBC_2.3.2",
    .spawn_version = "GLIBC_2.15",
    .jump_slot_relocation = R_X86_64_JUMP_SLOT,
    .got_relocation = R_X86_64_GLOB_DAT,
    .code_address_mask = UINTPTR_MAX,
};

long arch_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
}

struct registers arch_interrupted_registers(const ucontext_t *context)
{
    const greg_t *saved = context->uc_mcontext.gregs;
    return (struct registers){saved[REG_RIP], saved[REG_RSP], saved[REG_RBP], 0};
}

ARCH_FUNCTION("arch_capture_registers", ".hidden",
              "mov (%rsp), %rax\n"
              "mov %rax, (%rdi)\n"
              "lea 8(%rsp), %rax\n"
              "mov %rax, 8(%rdi)\n"
              "mov %rbp, 16(%rdi)\n"
              "movq $0, 24(%rdi)\n"
              "ret\n");

ARCH_FUNCTION("arch_call_on_stack", ".hidden",
              "push %rbp\n"
              ".cfi_def_cfa_offset 16\n"
              ".cfi_offset %rbp, -16\n"
              "mov %rsp, %rbp\n"
              ".cfi_def_cfa_register %rbp\n"
              "mov %rdx, %rsp\n"
              "call *%rsi\n"
              "leave\n"
              ".cfi_def_cfa %rsp, 8\n"
              "ret\n");

ARCH_FUNCTION("vfork", ".globl",
              "endbr64\n"
              "sub $8, %rsp\n"
              ".cfi_adjust_cfa_offset 8\n"
              "call vfork_prepare\n"
              "add $8, %rsp\n"
              ".cfi_adjust_cfa_offset -8\n"
              "jmp *%rax\n");
