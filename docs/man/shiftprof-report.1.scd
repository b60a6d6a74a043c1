Prints one side's account: the ledger of thread-seconds by state, the functions that took most of
it, the lock, thread or CPUs that limit the run, and anything that makes the figures doubtful.

Repetitions in one directory are shown as a mean per run. Only runs of the same build, command and
settings are pooled, unless *--merge* is given. A program that is still running can be read.
