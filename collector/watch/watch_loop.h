/* The watcher's own work: it finds a run's processes as their dumps appear, and samples them. */
#pragma once

#include <stdint.h>

struct watch_request {
    const char *directory;
    uint64_t run_id;
    unsigned hz;
    int socket; /* is sent a byte once no process can be missed; its end of file ends the watch */
};

/* Returns what kept it from seeing everything, to follow "because"; or NULL. */
const char *watch_loop_run(const struct watch_request *request);
