A dump holds addresses, and their names come from the program's binaries. *seal* looks up every
address in a run directory and stores the names there, in _names.seal_. The directory can then be
read on a machine without the binaries, and its _binaries_ subdirectory is no longer needed.

*record* and *ab* seal their runs. Seal by hand after a plain LD_PRELOAD, before the system's
libraries are upgraded or the run is copied elsewhere. Sealing again adds to the seal. To take up
debug information that was installed later, remove _names.seal_ first.
