/* A seccomp filter may kill for any system call of the agent's, so recording ends before one is
 * set, here and in every program executed from here. */
#pragma once

void sandbox_notice_prctl(int option, long mode, long filter);
void sandbox_notice_seccomp(unsigned operation, unsigned flags, long filter);
