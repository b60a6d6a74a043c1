# NAME

shiftprof - show where the time went when an optimisation did not pay off

# SYNOPSIS

*shiftprof* _COMMAND_ [_OPTION_]... [_INPUT_]...

*LD_PRELOAD=libshiftprof.so* _PROGRAM_ [_ARGUMENT_]...

# DESCRIPTION

CPU time that is saved often comes back as waiting, which a CPU profile cannot show. shiftprof
accounts for all of every thread's time, and subtracts one run's account from another's.

The agent, _libshiftprof.so_, is preloaded into an unmodified program and writes a run directory.
The *shiftprof* command reads it. An _INPUT_ is a run directory, one dump from it, or a pprof,
folded or perf script file. Options may come before or after inputs.

# COMMANDS

@COMMANDS@

# STATES

At each instant a thread is in one state. The totals, in thread-seconds, are the ledger.

*cpu*
	Running, in user or kernel mode, outside the calls below.

*allocator*
	Inside malloc, free or a relative, running or not.

*lock*
	Waiting for a mutex, a read-write lock or a spin lock.

*fsync*
	Waiting for data to reach the disk.

*wait*
	Waiting for another thread: a condition variable, semaphore, barrier or futex.

*io*
	Blocked on a file, pipe or socket.

*idle*
	Sleeping, polling, accepting or joining.

*runqueue*
	Ready to run, without a CPU.

*other*
	Unexplained: time that a hypervisor took, or with a bare LD_PRELOAD, waits inside libc and
	page faults.

# ENVIRONMENT

*SHIFTPROF_OUT*
	The run directory. By default, _./shiftprof-PROGRAM-TIME-PID_.

*SHIFTPROF_WRAP*
	The states whose calls are wrapped: *all* (the default), *none*, or a list such as
	*lock,fsync* or *all,-allocator*.

*SHIFTPROF_HZ*
	Samples to ask for in each CPU-second; 250 by default.

*SHIFTPROF_WATCH_HZ*
	How often *record* and *ab* look for waits that no wrapper sees; 250 by default, 0 for never.

*SHIFTPROF_SIZE*
	The limit on one dump, 64M by default. Past it the oldest detail is overwritten.

*SHIFTPROF_RUN_SIZE*
	The limit on a whole run, 1G by default. Past it new processes keep only totals.

*SHIFTPROF_LABELS*
	Labels for the run, as _key=value,key=value_.

*SHIFTPROF_DEBUG_DIRS*
	Directories, separated by colons, to search for debug files after _/usr/lib/debug_.

*DEBUGINFOD_URLS*
	Servers to fetch debug files from. Without it, naming code uses no network.

# EXIT STATUS

0 when done, 1 when a gate such as *--fail-on* failed, and 2 for bad usage or input. *record* exits
as its command did.

# EXAMPLES

```
shiftprof record -o before -- ./app
shiftprof record -o after -- ./app --with-the-change
shiftprof diff before after
```
