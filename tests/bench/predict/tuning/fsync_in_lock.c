/* Four writers that sync a journal under its lock.
 * Changes: encode=80 commit=75 */
#include "../kit.h"

#include <fcntl.h>
#include <unistd.h>

static pthread_mutex_t journal_mutex = PTHREAD_MUTEX_INITIALIZER;
static _Atomic int records = 1500;
static int journal;

STEP(encode, 300)

/* The faster one syncs less often. */
static void append_and_sync(void)
{
    static double owed;
    require(write(journal, "record\n", 7) == 7);
    owed += shortened("commit", 1);
    if (owed >= 1) {
        owed -= 1;
        require(fsync(journal) == 0);
    }
}

STEP_DOING(commit, append_and_sync())

static void *writer(void *unused)
{
    take_next_cpu();
    while (take_one(&records)) {
        encode();
        pthread_mutex_lock(&journal_mutex);
        commit();
        pthread_mutex_unlock(&journal_mutex);
    }
    return unused;
}

void scenario(void)
{
    journal = open("journal", O_CREAT | O_WRONLY | O_TRUNC, 0600);
    require(journal >= 0);
    team_run(4, writer);
    unlink("journal");
}
