/* A client process that calls a server process over a socket.
 * Changes: build_request=75 execute=50 */
#include "../kit.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

STEP(build_request, 300)
STEP(execute, 450)

void scenario(void)
{
    int ends[2];
    char byte = 0;
    require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    bool is_server = fork() == 0;
    take_next_cpu();
    close(ends[!is_server]);
    int peer = ends[is_server];
    if (is_server) {
        while (read(peer, &byte, 1) == 1) {
            execute();
            require(write(peer, &byte, 1) == 1);
        }
        _exit(0);
    }
    for (int i = 0; i < 800; i++) {
        build_request();
        require(write(peer, &byte, 1) == 1 && read(peer, &byte, 1) == 1);
    }
    close(peer);
    wait(NULL);
}
