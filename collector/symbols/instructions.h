/* The little machine code that naming and unwinding have to read, for x86-64 and aarch64. It goes
 * by the file's processor, not this machine's. The functions return 0 for anything else. */
#pragma once

#include "symbols/elf_file.h"

/* Where the direct call whose last byte is at `address` goes. An x86-64 instruction cannot be read
 * backwards for certain, so believe only a target that is the start of a function. */
uint64_t instructions_call_target(const struct elf_file *file, uint64_t address);

/* The GOT slot that such a call goes through, if it was built without a stub. x86-64 only. */
uint64_t instructions_call_slot(const struct elf_file *file, uint64_t address);

/* The GOT slot that the stub around `address`, in that PLT section, jumps through. */
uint64_t instructions_stub_slot(const struct elf_file *file, const GElf_Shdr *section,
                                uint64_t address);

/* Whether `address` may be the return address of a call, direct or not. x86-64 only. */
bool instructions_follow_call(const struct elf_file *file, uint64_t address);

/* The bytes that a function's prologue reserves for its variables. x86-64 only. */
uint64_t instructions_reserved_stack(const struct elf_file *file, uint64_t function);
