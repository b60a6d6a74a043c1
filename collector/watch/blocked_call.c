#include "watch/blocked_call.h"

#include "base/name.h"
#include "model/call.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <shiftprof_dump.h>
#include <string.h>
#include <sys/syscall.h>

/* The same on every processor, and newer than the oldest headers that build this. */
#ifndef SYS_clone3
#define SYS_clone3 435
#endif

enum subject {
    SUBJECT_NONE,
    SUBJECT_FD,
    SUBJECT_OUT_FD,
    SUBJECT_PATH,
    SUBJECT_PATH_AT,
};

static const struct system_call {
    const char *name;
    enum call_kind kind;
    enum subject subject;
} system_calls[] = {
#define SYSTEM_CALL(kind, name, subject)                                                           \
    [SYS_##name] = {#name, CALL_KIND_##kind, SUBJECT_##subject},
#ifdef __x86_64__
#define OLD_CALL SYSTEM_CALL
#else
#define OLD_CALL(...)
#endif
#include "model/system_calls.h"
};

bool blocked_call_parse(const char *line, struct blocked_call *call)
{
    char *rest;
    *call = (struct blocked_call){.number = g_ascii_strtoll(line, &rest, 10)};
    for (unsigned i = 0; call->number >= 0 && i < CALL_ARGUMENTS; i++)
        call->arguments[i] = g_ascii_strtoull(rest, &rest, 16);
    call->sp = g_ascii_strtoull(rest, &rest, 16);
    call->pc = g_ascii_strtoull(rest, &rest, 16);
    return call->sp && call->pc;
}

/* In the convention that glibc's own locks follow, a thread sleeps while the word is 2. */
static bool is_lock(const struct blocked_call *futex)
{
    int operation = (int)futex->arguments[1] & FUTEX_CMD_MASK;
    bool has_time_limit = futex->arguments[3];
    return operation == FUTEX_LOCK_PI ||
           (operation == FUTEX_WAIT && (uint32_t)futex->arguments[2] == 2 && !has_time_limit);
}

static void describe_descriptor(struct wait_description *wait, int pid, int fd)
{
    g_autofree char *link = g_strdup_printf("/proc/%d/fd/%d", pid, fd);
    g_autofree char *path = g_file_read_link(link, NULL);
    struct stat status;
    if (!path || stat(link, &status) != 0)
        return;
    wait->on_channel = descriptor_is_channel(status.st_mode);
    wait->file = name_intern_raw(S_ISSOCK(status.st_mode) ? FILE_SOCKET
                                 : S_ISFIFO(status.st_mode)
                                     ? name_printf(FILE_PIPE "%ju", (uintmax_t)status.st_ino)
                                     : path);
}

static void describe_subject(struct wait_description *wait, enum subject subject,
                             const uint64_t *arguments, struct snapshot *snapshot)
{
    if (subject == SUBJECT_FD || subject == SUBJECT_OUT_FD) {
        describe_descriptor(wait, snapshot->space->pid,
                            (int)arguments[subject == SUBJECT_FD ? 0 : 2]);
    } else if (subject != SUBJECT_NONE) {
        g_autofree char *path = snapshot_path(snapshot, arguments[subject == SUBJECT_PATH_AT]);
        wait->file = name_intern_raw(path);
    }
}

/* Without the suffix that the kernel's compiler added. "0" is the kernel's word for unknown. */
static const char *reason_of(const char *wchan)
{
    return *wchan && *wchan != '0' ? name_intern_length(wchan, strcspn(wchan, ".")) : NULL;
}

static bool mentions(const char *reason, const char *word)
{
    return reason && strstr(reason, word);
}

struct wait_description blocked_call_describe(const struct blocked_call *call, const char *wchan,
                                              struct snapshot *snapshot)
{
    struct wait_description wait = {.state = STATE_IO, .reason = reason_of(wchan)};
    const struct system_call *known =
        (uint64_t)call->number < G_N_ELEMENTS(system_calls) ? &system_calls[call->number] : NULL;
    if (mentions(wait.reason, "signal_stop") || mentions(wait.reason, "ptrace_stop") ||
        mentions(wait.reason, "freezer")) {
        wait.state = STATE_IDLE;
        wait.call = name_intern(CALL_STOPPED);
    } else if (call->number == NO_SYSTEM_CALL) {
        wait.call = name_intern(CALL_PAGE_FAULT);
        if (mentions(wait.reason, "lock_mm") || mentions(wait.reason, "addr_fault"))
            wait.state = STATE_LOCK; /* the kernel's, on the address space */
        else if (!mentions(wait.reason, "swap"))
            wait.file = address_space_faulting_file(snapshot->space);
    } else if (!known || !known->name) {
        wait.call = name_printf("system call %d", (int)call->number);
    } else {
        wait.call = name_intern(known->name);
        wait.state = call_kind_state(known->kind);
        describe_subject(&wait, known->subject, call->arguments, snapshot);
        if (call->number == SYS_futex) {
            wait.object = call->arguments[0];
            wait.state = is_lock(call) ? STATE_LOCK : wait.state;
        }
    }
    return wait;
}
