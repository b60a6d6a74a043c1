/* Every function that the agent interposes, with its kind (CALL_KINDS in shiftprof_states.h). The
 * includer defines what each form of row expands to:
 *
 *   PLAIN(KIND, type, name, parameters, arguments)   a call that may block
 *   READS, WRITES(...)                               one on the descriptor `fd`
 *   NAMES(...)                                       one on the file `path`; -1 is failure
 *   CUSTOM(KIND, name)                               has its own code in agent/wrap/
 *   BY_SYSCALL(KIND, name)                           made through syscall(); CUSTOM by default
 *   REDIRECTED(KIND, name)                           not exported either; BY_SYSCALL by default
 *
 * agent/wrap/blocking.c generates the first four whole. Old dumps name these calls, so a row that
 * has a timed kind is never removed. */
/* clang-format off */

#ifndef BY_SYSCALL
#define BY_SYSCALL CUSTOM
#endif
#ifndef REDIRECTED
#define REDIRECTED BY_SYSCALL
#endif

READS(SYNC, int, fsync, (int fd), (fd))
READS(SYNC, int, fdatasync, (int fd), (fd))
READS(SYNC, int, syncfs, (int fd), (fd))
READS(SYNC, int, sync_file_range, (int fd, off_t at, off_t size, unsigned flags), (fd, at, size, flags))
PLAIN(SYNC, int, msync, (void *start, size_t size, int flags), (start, size, flags))
CUSTOM(SYNC, sync)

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
CUSTOM(IO, pwritev2) CUSTOM(IO, pwritev64v2)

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
CUSTOM(IO, rename) CUSTOM(IO, renameat) CUSTOM(IO, renameat2)
CUSTOM(IO, open) CUSTOM(IO, open64) CUSTOM(IO, openat) CUSTOM(IO, openat64) CUSTOM(IO, fcntl)
CUSTOM(IO, fcntl64)
CUSTOM(IO, close) CUSTOM(UNTIMED, close_range) CUSTOM(UNTIMED, closefrom) CUSTOM(UNTIMED, fclose)
CUSTOM(UNTIMED, closedir) CUSTOM(JOIN, pclose)
CUSTOM(UNTIMED, freopen) CUSTOM(UNTIMED, freopen64) CUSTOM(UNTIMED, dup2) CUSTOM(UNTIMED, dup3)
CUSTOM(UNTIMED, pipe2)

PLAIN(SLEEP, unsigned, sleep, (unsigned seconds), (seconds))
PLAIN(SLEEP, int, usleep, (unsigned microseconds), (microseconds))
PLAIN(SLEEP, int, nanosleep, (const void *span, void *left), (span, left))
PLAIN(SLEEP, int, clock_nanosleep, (clockid_t clock, int flags, const void *span, void *left), (clock, flags, span, left))
PLAIN(SLEEP, int, thrd_sleep, (const void *span, void *left), (span, left))
PLAIN(POLL, int, pause, (void), ())
PLAIN(POLL, int, poll, (void *fds, size_t count, int limit), (fds, count, limit))
PLAIN(POLL, int, __poll_chk, (void *fds, size_t count, int limit, size_t room), (fds, count, limit, room))
PLAIN(POLL, int, select, (int count, void *in, void *out, void *odd, void *limit), (count, in, out, odd, limit))
PLAIN(POLL, int, epoll_wait, (int epoll, void *events, int count, int limit), (epoll, events, count, limit))
PLAIN(POLL, int, accept, (int listener, void *peer, void *length), (listener, peer, length))
PLAIN(POLL, int, accept4, (int listener, void *peer, void *length, int flags), (listener, peer, length, flags))
PLAIN(JOIN, int, pthread_join, (pthread_t thread, void **value), (thread, value))
PLAIN(JOIN, int, pthread_timedjoin_np, (pthread_t thread, void **value, const void *limit), (thread, value, limit))
PLAIN(JOIN, int, pthread_clockjoin_np, (pthread_t thread, void **value, clockid_t clock, const void *limit), (thread, value, clock, limit))
PLAIN(JOIN, int, thrd_join, (pthread_t thread, int *value), (thread, value))
PLAIN(JOIN, pid_t, wait, (int *status), (status))
PLAIN(JOIN, pid_t, waitpid, (pid_t child, int *status, int flags), (child, status, flags))
PLAIN(JOIN, pid_t, wait3, (int *status, int flags, void *usage), (status, flags, usage))
PLAIN(JOIN, pid_t, wait4, (pid_t child, int *status, int flags, void *usage), (child, status, flags, usage))
PLAIN(JOIN, int, waitid, (int kind, id_t child, void *status, int flags), (kind, child, status, flags))
CUSTOM(JOIN, system)
CUSTOM(POLL, ppoll) CUSTOM(POLL, __ppoll_chk) CUSTOM(POLL, pselect) CUSTOM(POLL, epoll_pwait)
CUSTOM(POLL, epoll_pwait2)
CUSTOM(POLL, sigsuspend) CUSTOM(POLL, sigwait) CUSTOM(POLL, sigwaitinfo) CUSTOM(POLL, sigtimedwait)

PLAIN(WAIT, int, semop, (int set, void *operations, size_t count), (set, operations, count))
PLAIN(TIMED_WAIT, int, semtimedop, (int set, void *operations, size_t count, const void *limit), (set, operations, count, limit))
CUSTOM(WAIT, pthread_cond_wait) CUSTOM(TIMED_WAIT, pthread_cond_timedwait)
CUSTOM(TIMED_WAIT, pthread_cond_clockwait)
CUSTOM(UNTIMED, pthread_cond_signal) CUSTOM(UNTIMED, pthread_cond_broadcast)
CUSTOM(WAIT, pthread_barrier_wait)
CUSTOM(WAIT, cnd_wait) CUSTOM(TIMED_WAIT, cnd_timedwait) CUSTOM(UNTIMED, cnd_signal)
CUSTOM(UNTIMED, cnd_broadcast)
CUSTOM(WAIT, sem_wait) CUSTOM(TIMED_WAIT, sem_timedwait) CUSTOM(TIMED_WAIT, sem_clockwait)
CUSTOM(UNTIMED, sem_trywait) CUSTOM(UNTIMED, sem_post)

CUSTOM(UNTIMED, syscall) /* timed as the call that it makes */
BY_SYSCALL(WAIT, futex) BY_SYSCALL(IO, io_uring_enter) BY_SYSCALL(IO, io_getevents)

/* The program's calls to these are redirected as it starts: see agent/wrap/openmp.c. */
REDIRECTED(LOCK, GOMP_critical_start) REDIRECTED(UNTIMED, GOMP_critical_end)
REDIRECTED(LOCK, GOMP_critical_name_start) REDIRECTED(UNTIMED, GOMP_critical_name_end)
REDIRECTED(LOCK, GOMP_atomic_start) REDIRECTED(UNTIMED, GOMP_atomic_end)
REDIRECTED(LOCK, __kmpc_critical) REDIRECTED(LOCK, __kmpc_critical_with_hint)
REDIRECTED(UNTIMED, __kmpc_end_critical)
REDIRECTED(LOCK, omp_set_lock) REDIRECTED(UNTIMED, omp_test_lock) REDIRECTED(UNTIMED, omp_unset_lock)
REDIRECTED(LOCK, omp_set_lock_) REDIRECTED(UNTIMED, omp_test_lock_) REDIRECTED(UNTIMED, omp_unset_lock_)
REDIRECTED(LOCK, omp_set_nest_lock) REDIRECTED(UNTIMED, omp_test_nest_lock)
REDIRECTED(UNTIMED, omp_unset_nest_lock)
REDIRECTED(UNTIMED, GOMP_barrier) REDIRECTED(UNTIMED, GOMP_loop_end) REDIRECTED(UNTIMED, GOMP_sections_end)
REDIRECTED(UNTIMED, GOMP_parallel) REDIRECTED(UNTIMED, GOMP_parallel_sections)
REDIRECTED(UNTIMED, GOMP_parallel_loop_nonmonotonic_dynamic)
REDIRECTED(UNTIMED, GOMP_parallel_loop_nonmonotonic_guided)
REDIRECTED(UNTIMED, GOMP_parallel_loop_maybe_nonmonotonic_runtime)

CUSTOM(LOCK, pthread_mutex_lock) CUSTOM(LOCK, pthread_mutex_timedlock)
CUSTOM(LOCK, pthread_mutex_clocklock)
CUSTOM(UNTIMED, pthread_mutex_trylock) CUSTOM(UNTIMED, pthread_mutex_unlock)
CUSTOM(LOCK, pthread_rwlock_rdlock) CUSTOM(LOCK, pthread_rwlock_timedrdlock)
CUSTOM(LOCK, pthread_rwlock_clockrdlock)
CUSTOM(LOCK, pthread_rwlock_wrlock) CUSTOM(LOCK, pthread_rwlock_timedwrlock)
CUSTOM(LOCK, pthread_rwlock_clockwrlock)
CUSTOM(UNTIMED, pthread_rwlock_tryrdlock) CUSTOM(UNTIMED, pthread_rwlock_trywrlock)
CUSTOM(UNTIMED, pthread_rwlock_unlock)
CUSTOM(LOCK, pthread_spin_lock) CUSTOM(UNTIMED, pthread_spin_trylock)
CUSTOM(UNTIMED, pthread_spin_unlock)
CUSTOM(LOCK, mtx_lock) CUSTOM(LOCK, mtx_timedlock) CUSTOM(UNTIMED, mtx_trylock)
CUSTOM(UNTIMED, mtx_unlock)

CUSTOM(ALLOC, malloc) CUSTOM(ALLOC, calloc) CUSTOM(ALLOC, realloc) CUSTOM(ALLOC, reallocarray)
CUSTOM(FREE, free)
CUSTOM(ALLOC, memalign) CUSTOM(ALLOC, posix_memalign) CUSTOM(ALLOC, aligned_alloc)
CUSTOM(ALLOC, valloc) CUSTOM(ALLOC, pvalloc)

/* operator new and new[]: plain, nothrow, aligned, and both. */
CUSTOM(ALLOC, _Znwm) CUSTOM(ALLOC, _ZnwmRKSt9nothrow_t) CUSTOM(ALLOC, _ZnwmSt11align_val_t)
CUSTOM(ALLOC, _ZnwmSt11align_val_tRKSt9nothrow_t)
CUSTOM(ALLOC, _Znam) CUSTOM(ALLOC, _ZnamRKSt9nothrow_t) CUSTOM(ALLOC, _ZnamSt11align_val_t)
CUSTOM(ALLOC, _ZnamSt11align_val_tRKSt9nothrow_t)
/* operator delete and delete[]: plain, sized, aligned, and both. */
CUSTOM(FREE, _ZdlPv) CUSTOM(FREE, _ZdlPvm) CUSTOM(FREE, _ZdlPvSt11align_val_t)
CUSTOM(FREE, _ZdlPvmSt11align_val_t)
CUSTOM(FREE, _ZdaPv) CUSTOM(FREE, _ZdaPvm) CUSTOM(FREE, _ZdaPvSt11align_val_t)
CUSTOM(FREE, _ZdaPvmSt11align_val_t)

CUSTOM(UNTIMED, sigaction) CUSTOM(UNTIMED, __sigaction) CUSTOM(UNTIMED, signal)
CUSTOM(UNTIMED, bsd_signal) CUSTOM(UNTIMED, ssignal)
CUSTOM(UNTIMED, sysv_signal) CUSTOM(UNTIMED, __sysv_signal) CUSTOM(UNTIMED, sigset)
CUSTOM(UNTIMED, sigignore)
CUSTOM(UNTIMED, sigprocmask) CUSTOM(UNTIMED, pthread_sigmask) CUSTOM(UNTIMED, sigaltstack)
CUSTOM(UNTIMED, profil) CUSTOM(UNTIMED, monstartup) CUSTOM(UNTIMED, __monstartup)
CUSTOM(UNTIMED, longjmp) CUSTOM(UNTIMED, _longjmp) CUSTOM(UNTIMED, siglongjmp)
CUSTOM(UNTIMED, __longjmp_chk)

CUSTOM(UNTIMED, pthread_create) CUSTOM(UNTIMED, thrd_create) CUSTOM(UNTIMED, pthread_setname_np)
CUSTOM(UNTIMED, execve) CUSTOM(UNTIMED, execv) CUSTOM(UNTIMED, execvp) CUSTOM(UNTIMED, execvpe)
CUSTOM(UNTIMED, execveat) CUSTOM(UNTIMED, fexecve)
CUSTOM(UNTIMED, execl) CUSTOM(UNTIMED, execle) CUSTOM(UNTIMED, execlp) CUSTOM(UNTIMED, vfork)
CUSTOM(UNTIMED, posix_spawn) CUSTOM(UNTIMED, posix_spawnp) CUSTOM(UNTIMED, popen)
CUSTOM(UNTIMED, wordexp)
CUSTOM(UNTIMED, _exit) CUSTOM(UNTIMED, _Exit)
CUSTOM(UNTIMED, daemon) CUSTOM(UNTIMED, prctl) CUSTOM(UNTIMED, dlclose)

#undef PLAIN
#undef READS
#undef WRITES
#undef NAMES
#undef CUSTOM
#undef BY_SYSCALL
#undef REDIRECTED
