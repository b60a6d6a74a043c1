#include "launch/guard.h"

#include "base/each.h"
#include "base/file.h"
#include "launch/process_tree.h"

#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FORGET = 0,
    MOST_SWEEPS = 100, /* a process may fork while the others are being killed */
};

static bool kill_sessions(GHashTable *sessions)
{
    bool any = false;
    g_autoptr(GArray) processes = process_tree_all();
    FOR_EACH_ITEM (struct process_status, process, processes)
        if (!process->is_zombie &&
            g_hash_table_contains(sessions, GINT_TO_POINTER(process->session)))
            any |= kill(process->pid, SIGKILL) == 0;
    return any;
}

G_GNUC_NORETURN static void keep_guard(int socket)
{
    fd_keep_only(socket);
    GHashTable *sessions = g_hash_table_new(NULL, NULL);
    for (int session; recv(STDIN_FILENO, &session, sizeof session, 0) == sizeof session;)
        if (session == FORGET)
            g_hash_table_remove_all(sessions);
        else
            g_hash_table_add(sessions, GINT_TO_POINTER(session));
    for (unsigned sweep = 0; g_hash_table_size(sessions) && sweep < MOST_SWEEPS; sweep++)
        if (!kill_sessions(sessions))
            break;
    _exit(0);
}

int guard_start(void)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    pid_t middle = fork();
    if (middle == 0) {
        /* In a session of its own, it outlives a kill of the collector's whole group. */
        if (setsid() > 0 && fork() == 0)
            keep_guard(ends[1]);
        _exit(0);
    }
    if (middle > 0)
        waitpid(middle, NULL, 0);
    close(ends[1]);
    return ends[0];
}

void guard_add_session(int guard, int session)
{
    send(guard, &session, sizeof session, MSG_NOSIGNAL);
}

void guard_forget_sessions(int guard)
{
    guard_add_session(guard, FORGET);
}
