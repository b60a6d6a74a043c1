Says, from one recording, what making a function faster would gain: the change in elapsed time with
a range, where the rest of the saving would reappear, and what would limit the program next. Where
the recording cannot tell, it gives a bound and the reason.

Without *--faster* it ranks functions by what speeding them up would gain, beside their share of
CPU time.
