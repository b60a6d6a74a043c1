#include "lifecycle/recording.h"

#include "base/clock.h"
#include "base/os.h"
#include "base/text.h"
#include "context/call_names.h"
#include "context/descriptors.h"
#include "context/locks.h"
#include "context/peers.h"
#include "dump/ring.h"
#include "dump/totals.h"
#include "libc/glibc.h"
#include "libc/next.h"
#include "lifecycle/threads.h"
#include "record/allocator.h"
#include "record/counters.h"
#include "run/facts.h"
#include "run/instrumentation.h"
#include "run/message.h"
#include "run/run.h"
#include "sample/sampler.h"
#include "sample/sigprof.h"
#include "unwind/cfi.h"
#include "unwind/rule_cache.h"
#include "unwind/scratch_stack.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static struct settings settings;
static bool is_sandboxed;
static uint32_t lasting_flags; /* true of forked children too */
static uint64_t cpu_at_entry_ns, cpu_at_start_ns, children_cpu_at_start_ns;
static struct os_faults faults_at_entry;

static void note_entry(void)
{
    cpu_at_entry_ns = os_clock(CLOCK_PROCESS_CPUTIME_ID);
    faults_at_entry = os_faults();
}

static uint64_t children_cpu_ns(void)
{
    struct rusage usage = {0};
    OS_CALL(SYS_getrusage, RUSAGE_CHILDREN, &usage);
    return (uint64_t)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * SECOND +
           (uint64_t)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * MICROSECOND;
}

static int create_dump(void)
{
    process.generation++;
    if (!totals_start())
        return -ENOMEM;
    ring_start();
    int error = run_create_dump(&settings, facts_program_name(), process.pid);
    if (error)
        return error;
    dump->pid = (uint32_t)process.pid;
    dump->parent_pid = (uint32_t)OS_CALL(SYS_getppid);
    dump->wrapped_states = settings.wrapped_states;
    dump->hz = settings.hz;
    facts_write();
    return 0;
}

static void begin_recording(uint32_t flags)
{
    dump->flags |= lasting_flags | flags | DUMP_SAMPLES_BYTES;
    dump->start_unix_ns = os_clock(CLOCK_REALTIME);
    dump->start_ns = clock_now();
    uint64_t magic;
    memcpy(&magic, DUMP_MAGIC, sizeof magic);
    STORE(*(uint64_t *)dump, magic);
    counters_start(faults_at_entry);
    children_cpu_at_start_ns = children_cpu_ns();
    cpu_at_start_ns = os_clock(CLOCK_PROCESS_CPUTIME_ID);
    STORE(process.flags->is_recording, true);
    threads_begin_with_caller();
    if (local.slot) {
        local.slot->thread.record->cpu_at_entry_ns = cpu_at_entry_ns;
        local.slot->thread.record->cpu_at_start_ns = cpu_at_start_ns;
    }
}

static bool finish(enum dump_status status, const char *executed, bool may_resume)
{
    bool was_recording = true;
    if (!process_is_recording() || process_is_vfork_child() ||
        !CAS(process.flags->is_recording, &was_recording, false))
        return false;

    uint64_t mask = os_block_signals();
    if (dilation && local.slot && !local.agent_frame)
        dilator_pay(&local.slot->dilator, &local.slot->thread);
    dump->executed = executed ? totals_text(executed, PRIORITY_ESSENTIAL) : 0;
    dump->cpu_ns = os_clock(CLOCK_PROCESS_CPUTIME_ID) - cpu_at_start_ns;
    dump->children_cpu_ns = children_cpu_ns() - children_cpu_at_start_ns;
    counters_update(true);
    run_copy_region();
    uint64_t end_ns = clock_now();
    bool alone = threads_update_all(end_ns);
    STORE(dump->end_ns, end_ns);
    if (status == DUMP_SANDBOXED) {
        is_sandboxed = true;
        threads_stop_sampling();
    }
    enum dump_writers others = may_resume ? DUMP_TOLERATE_OTHERS : DUMP_DETACH_OTHERS;
    dump_close(status, alone ? DUMP_SOLE_WRITER : others);
    os_restore_signals(mask);
    return true;
}

static void restart_in_child(void)
{
    process.flags->is_recording = false;
    process.flags->owns_dump = true;
    process.pid = (int)OS_CALL(SYS_getpid);
    /* A signal handler that forks may return into the agent, which still uses the old dump. */
    bool can_restart = dump && !local.agent_frame;
    threads_forget_all();
    sigprof_after_fork();
    if (!can_restart)
        return;

    note_entry();
    uint64_t mask = os_block_signals();
    dump_forget();
    call_names_forget_all();
    descriptors_forget_all();
    descriptors_forget_names();
    locks_forget_all();
    peers_forget_all();
    bool has_dump = create_dump() == 0;
    if (has_dump)
        modules_write_all();
    /* First, because a thread that begins takes its mask for the program's own. */
    os_restore_signals(mask);
    if (has_dump)
        begin_recording(DUMP_FORKED);
}

static void after_fork_in_parent(void)
{
    scratch_stack_after_fork();
    if (local.exits_after_fork)
        finish(DUMP_EXITED, NULL, true);
}

static void after_fork_in_child(void)
{
    scratch_stack_after_fork();
    /* An earlier handler may have called a wrapper, and so have restarted it already. */
    if (!is_sandboxed && (!process.flags->owns_dump || process_is_vfork_child()))
        restart_in_child();
}

void recording_notice_fork(void)
{
    if (!process.flags->owns_dump && !is_sandboxed)
        restart_in_child();
}

bool recording_finish(enum dump_status status, const char *executed)
{
    return finish(status, executed, status == DUMP_EXECUTED);
}

void recording_resume(void)
{
    dump_reopen();
    dump->end_ns = dump->executed = 0;
    STORE(process.flags->is_recording, true);
}

static void finish_at_quick_exit(void)
{
    recording_finish(DUMP_EXITED, NULL);
}

static void finish_at_exit(UNUSED int status, UNUSED void *argument)
{
    recording_finish(DUMP_EXITED, NULL);
}

static void read_settings(void)
{
    const char *bad_entry = NULL, *fix = NULL;
    settings = settings_defaults();
    for (char **entry = environ; entry && *entry; entry++) {
        const char *problem = settings_take(&settings, *entry);
        if (problem && !fix) {
            bad_entry = *entry;
            fix = problem;
        }
    }
    if (fix && !run_is_inherited(&settings))
        message_print("ignoring ", bad_entry, ": ", fix, NULL);
}

static int prepare_memory(void)
{
    struct process_flags *flags = os_map_private(sizeof *flags);
    if (!flags || !scratch_stack_start() || !rule_cache_start())
        return -ENOMEM;
    /* Where the kernel refuses, only children that run the fork handlers are noticed. */
    OS_CALL(SYS_madvise, flags, sizeof *flags, MADV_WIPEONFORK);
    flags->owns_dump = true;
    process.flags = flags;
    return 0;
}

static void prepare_hooks(void)
{
    modules_start();
    if ((settings.hz || settings.wrapped_states) && !cfi_start())
        lasting_flags |= DUMP_NO_UNWINDER;
    if (!allocator_is_interposed())
        lasting_flags |= DUMP_OWN_ALLOCATOR;
    if (settings.wrapped_states && run_counter_is_reliable())
        clock_allow_interpolation();
    threads_start();
    if (settings.hz) {
        sampler_start(settings.hz);
        sigprof_install();
    }
    pthread_atfork(scratch_stack_before_fork, after_fork_in_parent, after_fork_in_child);
    at_quick_exit(finish_at_quick_exit);
    /* Unlike a destructor or atexit, this comes after every library's destructors. */
    on_exit(finish_at_exit, NULL);
}

static void start(int argc, char **argv)
{
    note_entry();
    next_resolve_all();
    glibc_start();
    if (getauxval(AT_SECURE)) {
        message_print("not recording: the program runs with more privileges than its user", NULL);
        return;
    }
    read_settings();
    process.pid = (int)OS_CALL(SYS_getpid);
    facts_gather(&settings, argc, argv);
    if (!run_join(&settings, facts_program_name(), argc, argv))
        return;
    const char *tool = instrumentation_in_use();
    if (tool) {
        run_report_instrumented(facts_program_name(), tool);
        return;
    }
    int error = prepare_memory();
    if (error || (error = create_dump())) {
        run_report_failure(error);
        return;
    }
    run_announce();
    prepare_hooks();
    dilation = run_map_dilation();
    process.wrapped_states = settings.wrapped_states;
    begin_recording(0);
}

__attribute__((constructor(101))) static void start_with_constructors(int argc, char **argv)
{
    int saved_errno = errno;
    start(argc, argv);
    dlerror(); /* leaves the program no message about a symbol that we did not find */
    errno = saved_errno;
}
