Runs two shell commands in pairs, each pair in random order, and prints their *shiftprof-diff*(1).
The verdict comes from runs without the agent and the explanation from runs with it. Without
*--runs*, the number of pairs is chosen from pilot runs.

*--duet* runs each pair at once on one CPU and compares CPU time, which finds far smaller changes in a
program that computes in one thread. *--git* builds and runs two revisions, each in a copy of its own.

For a server, *--ready* waits until it is up and *--load* drives it; only that window is compared.

A command that fails ends the experiment. An interrupt keeps the pairs that were finished.
*--fail-on* makes a regression guard, which exits with 1. *--bisect* suits *git bisect run*, and
exits with 125 when it cannot tell.
