Compares two inputs, and says whether the program got faster, what shrank, what grew, and how much
of the saving came back as something else. Changes within noise, and the waiting of threads that had
nothing to do, are not findings.

One run a side shows where time moved, but its verdict is always inconclusive. For a verdict, record
repetitions or use *shiftprof-ab*(1). Compare servers and fixed-time runs per unit of work, with
*--work*.

With one directory that *ab* saved, *diff* repeats that experiment's report. With no input it takes
the two newest runs in the current directory.
