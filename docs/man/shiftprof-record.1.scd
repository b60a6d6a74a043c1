Runs the command with the agent preloaded, in it and in every process that it starts. The command
keeps its standard input and output, and its exit status becomes that of *record*.

Unlike a plain LD_PRELOAD, *record* also samples the waits that no wrapper sees, notes the git
commit, says why a static or setuid program cannot be recorded, and seals the run as *shiftprof-seal*(1) does.

Recording into a directory again adds a repetition, and never replaces one. The SHIFTPROF settings
in *shiftprof*(1) apply.
