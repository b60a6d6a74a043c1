/* Picks the command, runs it, and reports its error. */
#include "base/name.h"
#include "cmd/commands.h"

#include <errno.h>
#include <string.h>

static const struct command *const commands[] = {
    &command_record,  &command_report, &command_diff, &command_ab,
    &command_predict, &command_top,    &command_peek, &command_list,
    &command_seal,    &command_export, &command_push,
};

static void print_help(void)
{
    puts("shiftprof shows where the time went when an optimisation did not pay off.\n\n"
         "Usage: shiftprof COMMAND [OPTION]... [INPUT]...\n\nCommands:");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        printf("  %-8s %s\n", commands[i]->name, commands[i]->summary);
    puts("\nAn INPUT is a run directory, a dump, or a pprof, folded or perf script file.\n\n"
         "Examples:\n"
         "  shiftprof record -o before -- ./app\n"
         "  shiftprof record -o after -- ./app --with-the-change\n"
         "  shiftprof diff before after\n\n"
         "For a command's options: shiftprof COMMAND --help");
}

static const struct command *find_command(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(commands) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
        names[i] = commands[i]->name;
    }
    const char *meant = name_suggest(name, names);
    if (meant)
        fail(error, "there is no command '%s'. Did you mean '%s'?", name, meant);
    else
        fail(error, "there is no command '%s'. See: shiftprof --help", name);
    return NULL;
}

static int run_command(const char *name, char **words, GError **error)
{
    const struct command *command = find_command(name, error);
    if (!command)
        return EXIT_BAD_INPUT;
    struct arguments arguments;
    int status = EXIT_DONE;
    if (!arguments_parse(&arguments, command, words, error))
        status = EXIT_BAD_INPUT;
    else if (arguments_has(&arguments, "help"))
        command_print_help(command, stdout);
    else
        status = command->run(&arguments, error);
    arguments_deinit(&arguments);
    return status;
}

static int dispatch(char **words, GError **error)
{
    static const char *const help_words[] = {"help", "--help", "-h", NULL};
    if (!words[0]) {
        fail(error, "no command was given. See: shiftprof --help");
        return EXIT_BAD_INPUT;
    }
    if (strcmp(words[0], "--version") == 0)
        puts("shiftprof " SHIFTPROF_VERSION);
    else if (!g_strv_contains(help_words, words[0]))
        return run_command(words[0], words + 1, error);
    else if (words[1])
        return run_command(words[1], (char *[]){"--help", NULL}, error);
    else
        print_help();
    return EXIT_DONE;
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    int status = dispatch(argv + 1, &error);
    if (!error && (fflush(stdout) != 0 || ferror(stdout)))
        fail(&error, "cannot write to standard output: %s.", g_strerror(errno));
    if (!error)
        return status;
    g_autofree char *message = name_clean_message(error->message);
    fprintf(stderr, "shiftprof: %s\n", message);
    return EXIT_BAD_INPUT;
}
