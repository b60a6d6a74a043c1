Lists functions by their self time, spent in the function itself, and their total time, which
includes what they call. With two inputs it lists the differences. *--by* groups by something other
than the function.
