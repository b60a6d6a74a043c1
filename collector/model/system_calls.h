/* The system calls in which the watcher may find a thread blocked. The includer defines
 *
 *   SYSTEM_CALL(KIND, name, SUBJECT)   a call of every processor
 *   OLD_CALL(KIND, name, SUBJECT)      one that x86-64 has, and newer processors lack
 *
 * KIND is of CALL_KINDS (shiftprof_states.h). SUBJECT says which argument names a file: FD and
 * PATH are the first, PATH_AT the second and OUT_FD the third. */
/* clang-format off */

SYSTEM_CALL(SYNC, fsync, FD) SYSTEM_CALL(SYNC, fdatasync, FD) SYSTEM_CALL(SYNC, syncfs, FD)
SYSTEM_CALL(SYNC, sync_file_range, FD) SYSTEM_CALL(SYNC, msync, NONE) SYSTEM_CALL(SYNC, sync, NONE)

SYSTEM_CALL(IO, read, FD) SYSTEM_CALL(IO, pread64, FD) SYSTEM_CALL(IO, readv, FD)
SYSTEM_CALL(IO, preadv, FD) SYSTEM_CALL(IO, preadv2, FD) SYSTEM_CALL(IO, readahead, FD)
SYSTEM_CALL(IO, write, FD) SYSTEM_CALL(IO, pwrite64, FD) SYSTEM_CALL(IO, writev, FD)
SYSTEM_CALL(IO, pwritev, FD) SYSTEM_CALL(IO, pwritev2, FD) SYSTEM_CALL(IO, sendfile, FD)
SYSTEM_CALL(IO, splice, OUT_FD) SYSTEM_CALL(IO, copy_file_range, OUT_FD) SYSTEM_CALL(IO, tee, FD)
SYSTEM_CALL(IO, vmsplice, FD) SYSTEM_CALL(IO, close, NONE) SYSTEM_CALL(IO, ioctl, FD)
SYSTEM_CALL(IO, recvfrom, FD) SYSTEM_CALL(IO, recvmsg, FD) SYSTEM_CALL(IO, recvmmsg, FD)
SYSTEM_CALL(IO, sendto, FD) SYSTEM_CALL(IO, sendmsg, FD) SYSTEM_CALL(IO, sendmmsg, FD)
SYSTEM_CALL(IO, connect, FD) SYSTEM_CALL(IO, flock, FD) SYSTEM_CALL(IO, fcntl, FD)
SYSTEM_CALL(IO, ftruncate, FD) SYSTEM_CALL(IO, fallocate, FD) SYSTEM_CALL(IO, fadvise64, FD)
SYSTEM_CALL(IO, getdents64, FD) SYSTEM_CALL(IO, fstat, FD) SYSTEM_CALL(IO, lseek, FD)
SYSTEM_CALL(IO, fchmod, FD) SYSTEM_CALL(IO, fchown, FD) SYSTEM_CALL(IO, madvise, NONE)
SYSTEM_CALL(IO, mlock, NONE) SYSTEM_CALL(IO, mlockall, NONE)
SYSTEM_CALL(IO, openat, PATH_AT) SYSTEM_CALL(IO, newfstatat, PATH_AT) SYSTEM_CALL(IO, statx, PATH_AT)
SYSTEM_CALL(IO, faccessat, PATH_AT) SYSTEM_CALL(IO, readlinkat, PATH_AT)
SYSTEM_CALL(IO, unlinkat, PATH_AT) SYSTEM_CALL(IO, mkdirat, PATH_AT) SYSTEM_CALL(IO, linkat, PATH_AT)
SYSTEM_CALL(IO, renameat, PATH_AT) SYSTEM_CALL(IO, renameat2, PATH_AT)
SYSTEM_CALL(IO, fchmodat, PATH_AT) SYSTEM_CALL(IO, fchownat, PATH_AT)
SYSTEM_CALL(IO, utimensat, PATH_AT) SYSTEM_CALL(IO, symlinkat, NONE)
SYSTEM_CALL(IO, truncate, PATH) SYSTEM_CALL(IO, chdir, PATH) SYSTEM_CALL(IO, statfs, PATH)
SYSTEM_CALL(IO, getxattr, PATH) SYSTEM_CALL(IO, lgetxattr, PATH) SYSTEM_CALL(IO, execve, PATH)
OLD_CALL(IO, open, PATH) OLD_CALL(IO, creat, PATH) OLD_CALL(IO, stat, PATH) OLD_CALL(IO, lstat, PATH)
OLD_CALL(IO, access, PATH) OLD_CALL(IO, readlink, PATH) OLD_CALL(IO, unlink, PATH)
OLD_CALL(IO, mkdir, PATH) OLD_CALL(IO, rmdir, PATH) OLD_CALL(IO, rename, PATH)
OLD_CALL(IO, link, PATH) OLD_CALL(IO, symlink, NONE) OLD_CALL(IO, chmod, PATH)
SYSTEM_CALL(IO, io_uring_enter, NONE) SYSTEM_CALL(IO, io_submit, NONE)
SYSTEM_CALL(IO, io_getevents, NONE) SYSTEM_CALL(IO, io_pgetevents, NONE)

/* These wait for the kernel's lock on the address space. */
SYSTEM_CALL(LOCK, mmap, NONE) SYSTEM_CALL(LOCK, munmap, NONE) SYSTEM_CALL(LOCK, mremap, NONE)
SYSTEM_CALL(LOCK, mprotect, NONE) SYSTEM_CALL(LOCK, brk, NONE)

SYSTEM_CALL(WAIT, futex, NONE) SYSTEM_CALL(WAIT, semop, NONE) SYSTEM_CALL(TIMED_WAIT, semtimedop, NONE)
SYSTEM_CALL(WAIT, membarrier, NONE)

SYSTEM_CALL(SLEEP, nanosleep, NONE) SYSTEM_CALL(SLEEP, clock_nanosleep, NONE)
SYSTEM_CALL(POLL, ppoll, NONE) SYSTEM_CALL(POLL, pselect6, NONE) SYSTEM_CALL(POLL, epoll_pwait, NONE)
OLD_CALL(POLL, poll, NONE) OLD_CALL(POLL, select, NONE) OLD_CALL(POLL, epoll_wait, NONE)
OLD_CALL(POLL, pause, NONE) SYSTEM_CALL(POLL, accept, NONE) SYSTEM_CALL(POLL, accept4, NONE)
SYSTEM_CALL(POLL, rt_sigsuspend, NONE) SYSTEM_CALL(POLL, rt_sigtimedwait, NONE)
SYSTEM_CALL(POLL, msgrcv, NONE) SYSTEM_CALL(POLL, msgsnd, NONE) SYSTEM_CALL(POLL, restart_syscall, NONE)
SYSTEM_CALL(POLL, mq_timedreceive, NONE) SYSTEM_CALL(POLL, mq_timedsend, NONE)

/* A parent stays in vfork, and in posix_spawn's clone, until its child has called exec. */
SYSTEM_CALL(JOIN, wait4, NONE) SYSTEM_CALL(JOIN, waitid, NONE) OLD_CALL(JOIN, vfork, NONE)
SYSTEM_CALL(JOIN, clone, NONE) SYSTEM_CALL(JOIN, clone3, NONE)

#undef SYSTEM_CALL
#undef OLD_CALL
