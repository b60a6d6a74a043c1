#include "launch/obstacle.h"

#include "base/file.h"
#include "base/name.h"
#include "launch/child.h"

#include <gelf.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    MAX_INTERPRETERS = 5, /* as the kernel allows */
    FIRST_LINE_SIZE = 256,
};

/* Each completes a sentence that begins with the program's name. */
static const struct obstacle
    no_obstacle = {NULL, false},
    privileged = {"is setuid, setgid or has file capabilities, so the loader ignores the agent. "
                  "Record a plain copy of it.",
                  false},
    statically_linked = {"is statically linked, so the agent cannot be loaded into it. "
                         "Link it dynamically.",
                         false},
    is_32_bit = {"is a 32-bit program, and the agent is 64-bit. Build it for 64 bits.", true},
    other_architecture =
        {"is built for another kind of processor than the agent. Record it on its own kind.", true},
    uses_musl = {"uses musl, and the agent needs glibc. Link it against glibc.", true},
    written_in_go = {"is a Go program, whose runtime bypasses the C library, so its Go code is not "
                     "recorded. Use Go's own pprof: shiftprof diff reads those files.",
                     false};

struct executable {
    int word_size, machine; /* 0 if the file is not ELF, or cannot be read */
    bool has_loader, is_loader, uses_musl, is_go;
};

static void read_loader(Elf *elf, int file, struct executable *executable)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        char loader[FIRST_LINE_SIZE] = "";
        if (segment.p_type != PT_INTERP)
            continue;
        executable->has_loader = true;
        executable->uses_musl =
            pread(file, loader, sizeof loader - 1, (off_t)segment.p_offset) > 0 &&
            strstr(loader, "ld-musl");
    }
}

/* "ld.so PROGRAM" obeys LD_PRELOAD. Unlike a static program, the loader has a soname. */
static bool has_soname(Elf *elf)
{
    GElf_Shdr header;
    GElf_Dyn entry;
    for (Elf_Scn *section = NULL; gelf_getshdr(section = elf_nextscn(elf, section), &header);)
        for (int i = 0;
             header.sh_type == SHT_DYNAMIC && gelf_getdyn(elf_getdata(section, NULL), i, &entry);
             i++)
            if (entry.d_tag == DT_SONAME)
                return true;
    return false;
}

static bool has_go_section(Elf *elf)
{
    static const char *const go_sections[] = {".go.buildinfo", ".note.go.buildid", ".gopclntab",
                                              NULL};
    size_t names = 0;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return false;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; gelf_getshdr(section = elf_nextscn(elf, section), &header);) {
        const char *name = elf_strptr(elf, names, header.sh_name);
        if (name && g_strv_contains(go_sections, name))
            return true;
    }
    return false;
}

static struct executable read_executable(const char *path)
{
    struct executable executable = {0};
    AUTO_CLOSE int file = regular_file_open(path, &(struct stat){0});
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ, NULL);
    GElf_Ehdr header;
    if (gelf_getehdr(elf, &header)) {
        executable.word_size = header.e_ident[EI_CLASS];
        executable.machine = header.e_machine;
        executable.is_go = has_go_section(elf);
        executable.is_loader = has_soname(elf);
        read_loader(elf, file, &executable);
    }
    elf_end(elf);
    return executable;
}

static bool gains_privilege(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    return ((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
           ((status.st_mode & S_ISGID) && status.st_gid != getgid()) ||
           (getuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0);
}

static struct obstacle examine(const char *path)
{
    struct executable program = read_executable(path),
                      collector = read_executable("/proc/self/exe");
    if (gains_privilege(path))
        return privileged;
    if (!program.word_size)
        return no_obstacle;
    if (program.is_go)
        return written_in_go;
    if (!program.has_loader && !program.is_loader)
        return statically_linked;
    if (program.word_size == ELFCLASS32)
        return is_32_bit;
    if (collector.machine && program.machine != collector.machine)
        return other_architecture;
    return program.uses_musl ? uses_musl : no_obstacle;
}

/* The program that a "#!" line runs in the end, or NULL if `path` is no script. */
static const char *find_interpreter(const char *path, char **environment)
{
    char line[FIRST_LINE_SIZE] = "";
    regular_file_read_start(path, line, sizeof line - 1);
    *strchrnul(line, '\n') = '\0';
    g_auto(GStrv) words = NULL;
    if (!g_str_has_prefix(line, "#!") ||
        !g_shell_parse_argv(line + strlen("#!"), NULL, &words, NULL))
        return NULL;
    if (g_str_has_suffix(words[0], "/env"))
        for (char **word = words + 1; *word; word++)
            if (**word != '-' && !strchr(*word, '='))
                return child_find_program(*word, environment);
    return name_intern_raw(words[0]);
}

struct obstacle obstacle_find(const char *program, char **environment)
{
    const char *path = program, *interpreter;
    for (int i = 0; i < MAX_INTERPRETERS && (interpreter = find_interpreter(path, environment));
         i++)
        path = interpreter;
    struct obstacle found = examine(path);
    if (found.message)
        found.message = path == program ? name_printf("%s %s", program, found.message)
                                        : name_printf("%s is run by %s, which %s", program, path,
                                                      found.message);
    return found;
}
