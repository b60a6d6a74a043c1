#include "run/facts.h"

#include "base/os.h"
#include "base/text.h"
#include "dump/totals.h"
#include "run/run.h"

#include <gnu/libc-version.h>
#include <limits.h>
#include <sys/utsname.h>
#include <unistd.h>

enum {
    MAX_ARGUMENT_BYTES = 4096
};

static LARGE char facts_buffer[16 << 10];
static char program_name[48];
static struct text facts;
static uint32_t milli_cpus;

static void add_fact_bytes(const char *key, const char *value, size_t length)
{
    text_add(&facts, key);
    text_add(&facts, "=");
    text_add_bytes(&facts, value, length);
    text_add_bytes(&facts, "", 1);
}

static void add_fact(const char *key, const char *value)
{
    if (value && *value)
        add_fact_bytes(key, value, strlen(value));
}

static void add_number_fact(const char *key, uint64_t value)
{
    char buffer[24];
    struct text number = TEXT_IN(buffer);
    text_add_number(&number, value);
    add_fact(key, number.start);
}

static void add_program(int argc, char **argv)
{
    char path[PATH_MAX];
    os_read_link("/proc/self/exe", path, sizeof path);
    add_fact("executable", path);

    const char *called = argc > 0 && *argv[0] ? argv[0] : "program", *slash = strrchr(called, '/');
    struct text name = TEXT_IN(program_name);
    text_add(&name, slash ? slash + 1 : called);
    for (char *c = program_name; *c; c++)
        if (*c <= ' ' || *c > '~' || (c == program_name && (*c == '-' || *c == '.')))
            *c = '_';

    if (OS_CALL(SYS_getcwd, path, sizeof path) > 0)
        add_fact("directory", path);
    size_t room = MAX_ARGUMENT_BYTES;
    for (int i = 0; i < argc && room > sizeof "argument="; i++) {
        room -= sizeof "argument=";
        size_t length = min(strlen(argv[i]), room);
        add_fact_bytes("argument", argv[i], length);
        room -= length;
    }
}

static void add_machine(void)
{
    struct utsname names = {0};
    OS_CALL(SYS_uname, &names);
    add_fact("host", names.nodename);
    add_fact("kernel", names.release);
    add_fact("architecture", names.machine);
    add_fact("glibc", gnu_get_libc_version());
}

static void add_processor(void)
{
    char processors[512];
    os_read_file("/proc/cpuinfo", processors, sizeof processors);
    const char *model = strstr(processors, "model name\t: ");
    if (model && (model = strchr(model, ':') + 2))
        add_fact_bytes("processor", model, strcspn(model, "\n"));
}

/* Only variables that change performance: people share dumps, and environments hold secrets. */
static void add_environment(void)
{
    static const char *const named[] = {"MALLOC_",         "TCMALLOC_",   "MIMALLOC_",
                                        "GLIBC_TUNABLES=", "LD_PRELOAD=", "OMP_NUM_THREADS="};
    for (char **entry = environ; entry && *entry; entry++)
        for (size_t i = 0; i < LENGTH(named); i++)
            if (text_after(*entry, named[i]))
                add_fact("environment", *entry);
}

/* stdio's calls on these are not seen, so nothing else may show who is at a pipe's other end. */
static void add_pipe(const char *key, int fd)
{
    struct stat status = {0};
    if (OS_CALL(SYS_fstat, fd, &status) == 0 && S_ISFIFO(status.st_mode))
        add_number_fact(key, status.st_ino);
}

void facts_gather(const struct settings *settings, int argc, char **argv)
{
    facts = TEXT_IN(facts_buffer);
    add_fact("agent", SHIFTPROF_VERSION);
    add_fact("labels", settings->labels);
    add_number_fact("size", settings->size);
    add_machine();
    if (run_is_first_process(settings)) /* it is slow to read, and reports take it from the first */
        add_processor();
    add_program(argc, argv);
    add_environment();
    add_pipe("input_pipe", STDIN_FILENO);
    add_pipe("output_pipe", STDOUT_FILENO);
}

const char *facts_program_name(void)
{
    return program_name;
}

void facts_write(void)
{
    dump->milli_cpus = milli_cpus = milli_cpus ?: run_allowed_milli_cpus();
    struct dump_text *record =
        totals_allocate(sizeof *record + facts.length + 1, PRIORITY_ESSENTIAL);
    if (record) {
        memcpy(record->text, facts.start, facts.length);
        dump_publish(record, DUMP_FACTS);
    }
}
