/* Calls by which a program forbids what the agent does, made through libc or through syscall().
 * These come before the call itself. */
#pragma once

void prctl_prepare(int option, long first, long second);
void prctl_prepare_seccomp(unsigned operation, unsigned flags, long filter);
