/* Every function that the agent interposes. The includer defines what each kind of row means:
 *
 *   PLAIN(STATE, type, name, parameters, arguments)   a call that may block
 *   READS, WRITES(...)                                one on the descriptor `fd`
 *   NAMES(...)                                        one on the file `path`; -1 is failure
 *   CUSTOM(name)                                      has its own code in this directory
 *
 * The first four are generated whole by blocking.c. */
/* clang-format off */

READS(FSYNC, int, fsync, (int fd), (fd))
READS(FSYNC, int, fdatasync, (int fd), (fd))
READS(FSYNC, int, syncfs, (int fd), (fd))
READS(FSYNC, int, sync_file_range, (int fd, off_t at, off_t size, unsigned flags), (fd, at, size, flags))
PLAIN(FSYNC, int, msync, (void *start, size_t size, int flags), (start, size, flags))
CUSTOM(sync)

READS(IO, ssize_t, read, (int fd, void *to, size_t size), (fd, to, size))
READS(IO, ssize_t, __read_chk, (int fd, void *to, size_t size, size_t room), (fd, to, size, room))
READS(IO, ssize_t, pread, (int fd, void *to, size_t size, off_t at), (fd, to, size, at))
READS(IO, ssize_t, pread64, (int fd, void *to, size_t size, off_t at), (fd, to, size, at))
READS(IO, ssize_t, __pread_chk, (int fd, void *to, size_t size, off_t at, size_t room), (fd, to, size, at, room))
READS(IO, ssize_t, __pread64_chk, (int fd, void *to, size_t size, off_t at, size_t room), (fd, to, size, at, room))
READS(IO, ssize_t, readv, (int fd, const void *parts, int count), (fd, parts, count))
READS(IO, ssize_t, preadv, (int fd, const void *parts, int count, off_t at), (fd, parts, count, at))
READS(IO, ssize_t, preadv64, (int fd, const void *parts, int count, off_t at), (fd, parts, count, at))
READS(IO, ssize_t, preadv2, (int fd, const void *parts, int count, off_t at, int flags), (fd, parts, count, at, flags))
READS(IO, ssize_t, preadv64v2, (int fd, const void *parts, int count, off_t at, int flags), (fd, parts, count, at, flags))
WRITES(IO, ssize_t, write, (int fd, const void *from, size_t size), (fd, from, size))
WRITES(IO, ssize_t, pwrite, (int fd, const void *from, size_t size, off_t at), (fd, from, size, at))
WRITES(IO, ssize_t, pwrite64, (int fd, const void *from, size_t size, off_t at), (fd, from, size, at))
WRITES(IO, ssize_t, writev, (int fd, const void *parts, int count), (fd, parts, count))
WRITES(IO, ssize_t, pwritev, (int fd, const void *parts, int count, off_t at), (fd, parts, count, at))
WRITES(IO, ssize_t, pwritev64, (int fd, const void *parts, int count, off_t at), (fd, parts, count, at))
WRITES(IO, ssize_t, sendfile, (int fd, int from, off_t *at, size_t size), (fd, from, at, size))
WRITES(IO, ssize_t, sendfile64, (int fd, int from, off_t *at, size_t size), (fd, from, at, size))
WRITES(IO, ssize_t, splice, (int from, off_t *from_at, int fd, off_t *at, size_t size, unsigned flags), (from, from_at, fd, at, size, flags))
WRITES(IO, ssize_t, copy_file_range, (int from, off_t *from_at, int fd, off_t *at, size_t size, unsigned flags), (from, from_at, fd, at, size, flags))
CUSTOM(pwritev2) CUSTOM(pwritev64v2)

READS(IO, ssize_t, recv, (int fd, void *to, size_t size, int flags), (fd, to, size, flags))
READS(IO, ssize_t, __recv_chk, (int fd, void *to, size_t size, size_t room, int flags), (fd, to, size, room, flags))
READS(IO, ssize_t, recvfrom, (int fd, void *to, size_t size, int flags, void *peer, void *length), (fd, to, size, flags, peer, length))
READS(IO, ssize_t, __recvfrom_chk, (int fd, void *to, size_t size, size_t room, int flags, void *peer, void *length), (fd, to, size, room, flags, peer, length))
READS(IO, ssize_t, recvmsg, (int fd, void *message, int flags), (fd, message, flags))
READS(IO, int, recvmmsg, (int fd, void *messages, unsigned count, int flags, void *limit), (fd, messages, count, flags, limit))
READS(IO, ssize_t, send, (int fd, const void *from, size_t size, int flags), (fd, from, size, flags))
READS(IO, ssize_t, sendto, (int fd, const void *from, size_t size, int flags, const void *peer, unsigned length), (fd, from, size, flags, peer, length))
READS(IO, ssize_t, sendmsg, (int fd, const void *message, int flags), (fd, message, flags))
READS(IO, int, sendmmsg, (int fd, void *messages, unsigned count, int flags), (fd, messages, count, flags))
READS(IO, int, connect, (int fd, const void *peer, unsigned length), (fd, peer, length))

READS(IO, int, flock, (int fd, int operation), (fd, operation))
READS(IO, int, lockf, (int fd, int operation, off_t size), (fd, operation, size))
READS(IO, int, lockf64, (int fd, int operation, off_t size), (fd, operation, size))
READS(IO, int, ftruncate, (int fd, off_t size), (fd, size))
READS(IO, int, ftruncate64, (int fd, off_t size), (fd, size))
READS(IO, int, fallocate, (int fd, int mode, off_t at, off_t size), (fd, mode, at, size))
READS(IO, int, fallocate64, (int fd, int mode, off_t at, off_t size), (fd, mode, at, size))
READS(IO, int, posix_fallocate, (int fd, off_t at, off_t size), (fd, at, size))
READS(IO, int, posix_fallocate64, (int fd, off_t at, off_t size), (fd, at, size))
NAMES(IO, int, __open_2, (const char *path, int flags), (path, flags))
NAMES(IO, int, __open64_2, (const char *path, int flags), (path, flags))
NAMES(IO, int, __openat_2, (int directory, const char *path, int flags), (directory, path, flags))
NAMES(IO, int, __openat64_2, (int directory, const char *path, int flags), (directory, path, flags))
NAMES(IO, int, creat, (const char *path, mode_t mode), (path, mode))
NAMES(IO, int, creat64, (const char *path, mode_t mode), (path, mode))
NAMES(IO, int, truncate, (const char *path, off_t size), (path, size))
NAMES(IO, int, truncate64, (const char *path, off_t size), (path, size))
NAMES(IO, int, unlink, (const char *path), (path))
NAMES(IO, int, unlinkat, (int directory, const char *path, int flags), (directory, path, flags))
NAMES(IO, int, remove, (const char *path), (path))
NAMES(IO, int, mkdir, (const char *path, mode_t mode), (path, mode))
NAMES(IO, int, rmdir, (const char *path), (path))
CUSTOM(rename) CUSTOM(renameat) CUSTOM(renameat2)
CUSTOM(open) CUSTOM(open64) CUSTOM(openat) CUSTOM(openat64) CUSTOM(fcntl) CUSTOM(fcntl64)
CUSTOM(close) CUSTOM(close_range) CUSTOM(closefrom) CUSTOM(fclose) CUSTOM(closedir) CUSTOM(pclose)
CUSTOM(dup2) CUSTOM(dup3) CUSTOM(pipe2)

PLAIN(IDLE, unsigned, sleep, (unsigned seconds), (seconds))
PLAIN(IDLE, int, usleep, (unsigned microseconds), (microseconds))
PLAIN(IDLE, int, nanosleep, (const void *span, void *left), (span, left))
PLAIN(IDLE, int, clock_nanosleep, (clockid_t clock, int flags, const void *span, void *left), (clock, flags, span, left))
PLAIN(IDLE, int, thrd_sleep, (const void *span, void *left), (span, left))
PLAIN(IDLE, int, pause, (void), ())
PLAIN(IDLE, int, poll, (void *fds, size_t count, int limit), (fds, count, limit))
PLAIN(IDLE, int, __poll_chk, (void *fds, size_t count, int limit, size_t room), (fds, count, limit, room))
PLAIN(IDLE, int, select, (int count, void *in, void *out, void *odd, void *limit), (count, in, out, odd, limit))
PLAIN(IDLE, int, epoll_wait, (int epoll, void *events, int count, int limit), (epoll, events, count, limit))
PLAIN(IDLE, int, accept, (int listener, void *peer, void *length), (listener, peer, length))
PLAIN(IDLE, int, accept4, (int listener, void *peer, void *length, int flags), (listener, peer, length, flags))
PLAIN(IDLE, int, pthread_join, (pthread_t thread, void **value), (thread, value))
PLAIN(IDLE, int, pthread_timedjoin_np, (pthread_t thread, void **value, const void *limit), (thread, value, limit))
PLAIN(IDLE, int, pthread_clockjoin_np, (pthread_t thread, void **value, clockid_t clock, const void *limit), (thread, value, clock, limit))
PLAIN(IDLE, int, thrd_join, (pthread_t thread, int *value), (thread, value))
PLAIN(IDLE, pid_t, wait, (int *status), (status))
PLAIN(IDLE, pid_t, waitpid, (pid_t child, int *status, int flags), (child, status, flags))
PLAIN(IDLE, pid_t, wait3, (int *status, int flags, void *usage), (status, flags, usage))
PLAIN(IDLE, pid_t, wait4, (pid_t child, int *status, int flags, void *usage), (child, status, flags, usage))
PLAIN(IDLE, int, waitid, (int kind, id_t child, void *status, int flags), (kind, child, status, flags))
PLAIN(IDLE, int, system, (const char *command), (command))
CUSTOM(ppoll) CUSTOM(__ppoll_chk) CUSTOM(pselect) CUSTOM(epoll_pwait) CUSTOM(epoll_pwait2)
CUSTOM(sigsuspend) CUSTOM(sigwait) CUSTOM(sigwaitinfo) CUSTOM(sigtimedwait)

PLAIN(WAIT, int, semop, (int set, void *operations, size_t count), (set, operations, count))
PLAIN(WAIT, int, semtimedop, (int set, void *operations, size_t count, const void *limit), (set, operations, count, limit))
CUSTOM(pthread_cond_wait) CUSTOM(pthread_cond_timedwait) CUSTOM(pthread_cond_clockwait)
CUSTOM(pthread_cond_signal) CUSTOM(pthread_cond_broadcast) CUSTOM(pthread_barrier_wait)
CUSTOM(cnd_wait) CUSTOM(cnd_timedwait) CUSTOM(cnd_signal) CUSTOM(cnd_broadcast)
CUSTOM(sem_wait) CUSTOM(sem_timedwait) CUSTOM(sem_clockwait) CUSTOM(sem_post)
CUSTOM(syscall)

CUSTOM(pthread_mutex_lock) CUSTOM(pthread_mutex_timedlock) CUSTOM(pthread_mutex_clocklock)
CUSTOM(pthread_mutex_trylock) CUSTOM(pthread_mutex_unlock)
CUSTOM(pthread_rwlock_rdlock) CUSTOM(pthread_rwlock_timedrdlock) CUSTOM(pthread_rwlock_clockrdlock)
CUSTOM(pthread_rwlock_wrlock) CUSTOM(pthread_rwlock_timedwrlock) CUSTOM(pthread_rwlock_clockwrlock)
CUSTOM(pthread_rwlock_tryrdlock) CUSTOM(pthread_rwlock_trywrlock) CUSTOM(pthread_rwlock_unlock)
CUSTOM(pthread_spin_lock) CUSTOM(pthread_spin_trylock) CUSTOM(pthread_spin_unlock)
CUSTOM(mtx_lock) CUSTOM(mtx_timedlock) CUSTOM(mtx_trylock) CUSTOM(mtx_unlock)

CUSTOM(malloc) CUSTOM(calloc) CUSTOM(realloc) CUSTOM(reallocarray) CUSTOM(free)
CUSTOM(memalign) CUSTOM(posix_memalign) CUSTOM(aligned_alloc) CUSTOM(valloc) CUSTOM(pvalloc)

/* operator new and new[]: plain, nothrow, aligned, and both. */
CUSTOM(_Znwm) CUSTOM(_ZnwmRKSt9nothrow_t) CUSTOM(_ZnwmSt11align_val_t) CUSTOM(_ZnwmSt11align_val_tRKSt9nothrow_t)
CUSTOM(_Znam) CUSTOM(_ZnamRKSt9nothrow_t) CUSTOM(_ZnamSt11align_val_t) CUSTOM(_ZnamSt11align_val_tRKSt9nothrow_t)
/* operator delete and delete[]: plain, sized, aligned, and both. */
CUSTOM(_ZdlPv) CUSTOM(_ZdlPvm) CUSTOM(_ZdlPvSt11align_val_t) CUSTOM(_ZdlPvmSt11align_val_t)
CUSTOM(_ZdaPv) CUSTOM(_ZdaPvm) CUSTOM(_ZdaPvSt11align_val_t) CUSTOM(_ZdaPvmSt11align_val_t)

CUSTOM(sigaction) CUSTOM(__sigaction) CUSTOM(signal) CUSTOM(bsd_signal) CUSTOM(ssignal)
CUSTOM(sysv_signal) CUSTOM(__sysv_signal) CUSTOM(sigset) CUSTOM(sigignore)
CUSTOM(sigprocmask) CUSTOM(pthread_sigmask) CUSTOM(sigaltstack)

CUSTOM(pthread_create) CUSTOM(thrd_create) CUSTOM(pthread_setname_np)
CUSTOM(execve) CUSTOM(execv) CUSTOM(execvp) CUSTOM(execvpe) CUSTOM(execveat) CUSTOM(fexecve)
CUSTOM(execl) CUSTOM(execle) CUSTOM(execlp) CUSTOM(vfork) CUSTOM(_exit) CUSTOM(_Exit)
CUSTOM(daemon) CUSTOM(prctl) CUSTOM(dlclose)

#undef PLAIN
#undef READS
#undef WRITES
#undef NAMES
#undef CUSTOM
