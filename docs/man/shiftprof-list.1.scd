For each function that matches the regular expression, shows the time of each source line. The
program must have been built with debug information (*-g*). With two inputs it shows the
differences.
