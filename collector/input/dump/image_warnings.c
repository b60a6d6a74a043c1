#include "input/dump/image.h"

#include "base/format.h"
#include "model/warning.h"

/* Each names the program and not the process, so that many alike make one warning. */
static const struct {
    enum dump_flag flag;
    enum warning_code code;
    const char *rest;
} flag_warnings[] = {
    {DUMP_DISK_FULL, WARNING_DISK_FULL,
     "found the disk full: time at call paths met after that is shown as [overflow]."},
    {DUMP_RUN_FULL, WARNING_RUN_FULL,
     "reached SHIFTPROF_RUN_SIZE: time at call paths met after that is shown as [overflow]."},
    {DUMP_TABLES_FULL, WARNING_OVERFLOW,
     "had more call paths than its dump holds: later ones keep only their innermost frames, or "
     "are shown as [overflow]. A larger SHIFTPROF_SIZE keeps more."},
    {DUMP_NO_UNWINDER, WARNING_NO_UNWINDER,
     "found no libunwind that works, so its call paths follow frame pointers only. Install "
     "libunwind8, version 1.3 to 1.8."},
    {DUMP_NO_SCHEDSTAT, WARNING_NO_SCHEDSTAT,
     "could not read /proc/self/schedstat, so time spent waiting for a CPU counts as other."},
    {DUMP_NO_TIMER, WARNING_UNSAMPLED,
     "could not get a timer for every thread, so some are not sampled. Raise ulimit -i."},
    {DUMP_NO_TASK_CLOCK, WARNING_SAMPLE_RATE,
     "was refused a perf task clock, so it was sampled at the kernel's tick and not at "
     "SHIFTPROF_HZ. That needs Linux 5.13, no seccomp filter, and kernel.perf_event_paranoid of 2 "
     "or less."},
    {DUMP_SIGPROF_TAKEN, WARNING_UNSAMPLED, "took over SIGPROF, and was not sampled from then on."},
};

void image_warn(struct image *image, GPtrArray *warnings)
{
    const struct dump_file *file = image->file;
    const struct dump_header *header = &file->header;
    const char *program = image->process->name;
    if (file->damage)
        warnings_add(warnings, WARNING_DAMAGED, "%s is damaged: %s. What could be read is shown.",
                     file->path, file->damage);
    else if (header->status != DUMP_RUNNING && !header->check_count)
        warnings_add(
            warnings, WARNING_UNCHECKED,
            "%s ended without writing checksums, so damage to its dump could go unnoticed.",
            program);

    if (file->unknown_records + image->unknown_sites)
        warnings_add(warnings, WARNING_UNKNOWN_DATA,
                     "%s has %s of a kind or state that this shiftprof does not know. Any time in "
                     "them is shown as other. Use a newer one.",
                     file->path,
                     format_counted(file->unknown_records + image->unknown_sites, "record"));
    for (size_t i = 0; i < G_N_ELEMENTS(flag_warnings); i++)
        if (header->flags & flag_warnings[i].flag)
            warnings_add(warnings, flag_warnings[i].code, "%s %s", program, flag_warnings[i].rest);
    if (header->flags & DUMP_OWN_ALLOCATOR && header->wrapped_states & 1U << STATE_ALLOCATOR)
        warnings_add(warnings, WARNING_OWN_ALLOCATOR,
                     "%s has its allocator built in, or preloaded before the agent, so the "
                     "allocator's time counts as cpu.",
                     program);
    if (header->status == DUMP_SANDBOXED)
        warnings_add(warnings, WARNING_INCOMPLETE,
                     "%s set a seccomp filter, which could have killed it for the agent's system "
                     "calls, so recording stopped there.",
                     program);
    if (header->threads_dropped)
        warnings_add(warnings, WARNING_OVERFLOW,
                     "%s had %s with no room in the dump. Raise SHIFTPROF_SIZE.", program,
                     format_counted(header->threads_dropped, "thread"));
    if (header->events_dropped && image->with_events)
        warnings_add(
            warnings, WARNING_EVENTS_DROPPED,
            "The timeline of %s lacks some events that came too fast. Totals include them.",
            program);
    if (image->stacks.executable && module_is_go(image->stacks.executable))
        warnings_add(warnings, WARNING_UNSAMPLED,
                     "%s is a Go program. Go code bypasses libc, so only its C parts are seen in "
                     "full. Profile it with Go's own pprof, whose files shiftprof reads.",
                     program);
}
