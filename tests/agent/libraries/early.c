/* Preloaded after the agent, so that its constructor runs first and meets the wrappers unready. */
#include "../programs/scenario.h"

#include <dlfcn.h>

static void *work_later(UNUSED void *unused)
{
    pthread_setname_np(pthread_self(), "early");
    for (;;) {
        usleep(1000);
        allocate_and_free(10);
    }
    return NULL;
}

static void close_nothing(void)
{
    close(-1);
}

__attribute__((destructor)) static void run_late(void)
{
    CHECK(usleep(1) == 0);
}

__attribute__((constructor)) static void run_early(void)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    /* The second failure frees the first one's message from inside dlsym. */
    CHECK(!dlsym(RTLD_DEFAULT, "no such symbol") && !dlsym(RTLD_DEFAULT, "nor this"));
    allocate_and_free(10);
    CHECK(pthread_mutex_lock(&mutex) == 0 && pthread_mutex_unlock(&mutex) == 0);
    CHECK(close(open("/dev/null", O_RDONLY)) == 0 && signal(SIGPROF, SIG_DFL) == SIG_DFL);
    CHECK(pthread_atfork(NULL, NULL, close_nothing) == 0);
    spawn(work_later, NULL);
}
