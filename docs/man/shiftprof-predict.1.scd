Says, from one recording, what making a function faster would gain: the change in elapsed time with
a range, where the rest of the saving would reappear, and what would limit the program next. Where
the recording cannot tell, it gives a bound and the reason.

Without *--faster* it ranks functions by what speeding them up would gain, beside their share of
CPU time.

With *--verify* it records a command, predicts, and then measures the gain by experiment: it launches
the command with everything slowed, and with everything but the function slowed, in interleaved
pairs. That takes a minute, or at least three pairs. If a clock or an outside load sets the pace, it
says that the experiment is void.
