Folded output has a line for each call path: function names from the root, inlined ones included,
and a whole number, in microseconds for times. With two inputs it has two numbers a line, as
differential flame graphs expect.

pprof output also has source lines, mappings, labels and counts, and is read by *go tool pprof*.
