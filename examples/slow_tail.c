/* A slow tail, which docs/guide.md investigates.
 *
 * Requests to a session store are usually quick and sometimes very slow, because a background
 * thread saves the table while it holds the table's lock. The change (-DAFTER) saves a copy. */
#include <pthread.h>
#include <shiftprof.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    SESSIONS = 20000,
    CLIENTS = 4,
    REQUESTS_PER_CLIENT = 1000,
    THINK_MICROSECONDS = 500,
    SNAPSHOT_INTERVAL_MICROSECONDS = 20000,
    SIGNING_ROUNDS = 20000,
};

struct session {
    unsigned token, visits;
};

static struct session sessions[SESSIONS];
static pthread_mutex_t sessions_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool closing;

static unsigned sign_token(unsigned token)
{
    for (unsigned round = 0; round < SIGNING_ROUNDS; round++)
        token = (token ^ round) * 16777619U;
    return token;
}

static void touch_session(unsigned token)
{
    pthread_mutex_lock(&sessions_lock);
    struct session *session = &sessions[token % SESSIONS];
    session->token = token;
    session->visits++;
    pthread_mutex_unlock(&sessions_lock);
}

static void *serve_client(void *unused)
{
    for (unsigned i = 0; i < REQUESTS_PER_CLIENT; i++) {
        usleep(THINK_MICROSECONDS);
        shiftprof_op op = shiftprof_op_begin("request");
        touch_session(sign_token(i));
        shiftprof_op_end(op);
    }
    return unused;
}

static void write_sessions(FILE *file, const struct session *table)
{
    fseek(file, 0, SEEK_SET);
    for (unsigned i = 0; i < SESSIONS; i++)
        fprintf(file, "%u %08x %u\n", i, table[i].token, table[i].visits);
    if (fflush(file) != 0 || fdatasync(fileno(file)) != 0)
        perror("slow_tail: cannot save the sessions");
}

static void save_snapshot(FILE *file)
{
#ifdef AFTER
    static struct session copy[SESSIONS];
    pthread_mutex_lock(&sessions_lock);
    memcpy(copy, sessions, sizeof copy);
    pthread_mutex_unlock(&sessions_lock);
    write_sessions(file, copy);
#else
    pthread_mutex_lock(&sessions_lock);
    write_sessions(file, sessions);
    pthread_mutex_unlock(&sessions_lock);
#endif
}

static void *keep_saving(void *file)
{
    while (!closing) {
        usleep(SNAPSHOT_INTERVAL_MICROSECONDS);
        save_snapshot(file);
    }
    return NULL;
}

int main(void)
{
    FILE *file = tmpfile();
    if (!file) {
        perror("slow_tail: cannot create a temporary file");
        return 1;
    }
    pthread_t saver, clients[CLIENTS];
    pthread_create(&saver, NULL, keep_saving, file);
    for (int i = 0; i < CLIENTS; i++)
        pthread_create(&clients[i], NULL, serve_client, NULL);
    for (int i = 0; i < CLIENTS; i++)
        pthread_join(clients[i], NULL);
    closing = true;
    pthread_join(saver, NULL);
    return fclose(file) != 0;
}
