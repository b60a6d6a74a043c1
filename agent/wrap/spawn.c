/* Calls in which libc starts a program by itself, past the wrappers of exec. */
#include "sample/sigprof.h"
#include "wrap/timed.h"

#include <stdio.h>
#include <sys/types.h>

#define SPAWN(type, name, parameters, arguments)                                                   \
    WRAPPER(type, name, parameters)                                                                \
    {                                                                                              \
        bool has_state = sigprof_has_state_to_inherit();                                           \
        bool ignored = has_state && sigprof_before_exec();                                         \
        uint64_t timed = TIMED_BEGIN(name);                                                        \
        type result = NEXT(name) arguments;                                                        \
        timed_end(timed);                                                                          \
        if (has_state)                                                                             \
            sigprof_after_exec(ignored);                                                           \
        return result;                                                                             \
    }

SPAWN(int, posix_spawn,
      (pid_t * child, const char *path, const void *actions, const void *attributes, void *argv,
       void *envp),
      (child, path, actions, attributes, argv, envp))
SPAWN(int, posix_spawnp,
      (pid_t * child, const char *file, const void *actions, const void *attributes, void *argv,
       void *envp),
      (child, file, actions, attributes, argv, envp))
SPAWN(int, system, (const char *command), (command))
SPAWN(FILE *, popen, (const char *command, const char *mode), (command, mode))
SPAWN(int, wordexp, (const char *words, void *expansion, int flags), (words, expansion, flags))
