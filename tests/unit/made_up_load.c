#include "made_up_load.h"

#include "base/name.h"

struct site *made_up_holding(struct run *run, struct site *site, const char *variable)
{
    struct held_lock held = {.outer = site->held, .lock = made_up_lock(run, variable)};
    site->held = run_add_held_lock(run, &held);
    return site;
}

struct site *made_up_lock_wait(struct run *run, struct thread *thread, const char *path,
                               const char *variable, double seconds)
{
    struct site *site =
        made_up_site(run, thread, STATE_LOCK, name_printf("%s;pthread_mutex_lock", path), seconds);
    site->lock = made_up_lock(run, variable);
    site->peer_stack = made_up_stack(path);
    return site;
}

struct site *made_up_woken(struct run *run, struct thread *thread, const char *path,
                           const struct thread *waker, double seconds)
{
    struct site *site =
        made_up_site(run, thread, STATE_WAIT, name_printf("%s;pthread_cond_wait", path), seconds);
    site->peer_thread = waker;
    return site;
}

struct run *made_up_locking(struct profile *profile, double elapsed, double parse, double store)
{
    struct run *run = made_up_run(profile, elapsed);
    made_up_site(run, made_up_thread(run, "app"), STATE_IDLE, "main;pthread_join", elapsed);
    for (int i = 0; i < 2; i++) {
        struct thread *worker = made_up_thread(run, "app");
        made_up_site(run, worker, STATE_CPU, "worker;parse", parse);
        made_up_holding(run, made_up_site(run, worker, STATE_CPU, "worker;store", store),
                        "store_mutex");
        made_up_lock_wait(run, worker, "worker;store", "store_mutex", elapsed - parse - store);
    }
    return run;
}

struct run *made_up_pipeline(struct profile *profile, double elapsed, double decode, double index)
{
    struct run *run = made_up_run(profile, elapsed);
    struct thread *decoder = made_up_thread(run, "app"), *indexer = made_up_thread(run, "indexer");
    made_up_site(run, decoder, STATE_CPU, "main;decode", decode);
    made_up_site(run, indexer, STATE_CPU, "index_all;index_item", index);
    struct site *push = made_up_woken(run, decoder, "main;push", indexer, elapsed - decode);
    push->object = name_intern("has_room");
    push->peer_stack = made_up_stack("index_all;pop");
    made_up_woken(run, indexer, "index_all;pop", decoder, elapsed - index);
    return run;
}
