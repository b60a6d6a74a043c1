#include "cli/command.h"

#include "base/each.h"
#include "base/name.h"

#include <string.h>

static const struct option_spec help_option = {"help", 'h', NULL, "show this help"};

static GPtrArray *all_options(const struct command *command)
{
    GPtrArray *options = g_ptr_array_new();
    for (size_t i = 0; i < COMMAND_MAX_OPTION_LISTS && command->options[i]; i++)
        for (const struct option_spec *option = command->options[i]; option->name; option++)
            g_ptr_array_add(options, (void *)option);
    g_ptr_array_add(options, (void *)&help_option);
    return options;
}

/* `word` is "--name" or "-x". */
static const struct option_spec *find_option(const struct command *command, const char *word,
                                             GError **error)
{
    g_autoptr(GPtrArray) options = all_options(command);
    g_autofree const char **names = g_new0(const char *, options->len + 1);
    for (unsigned i = 0; i < options->len; i++) {
        const struct option_spec *option = options->pdata[i];
        if (word[1] == '-' ? strcmp(word + 2, option->name) == 0
                           : word[1] == option->letter && !word[2])
            return option;
        names[i] = option->name;
    }
    const char *meant = name_suggest(word + strspn(word, "-"), names);
    if (meant)
        fail(error, "%s has no option %s. Did you mean --%s?", command->name, word, meant);
    else
        fail(error, "%s has no option %s. See: shiftprof %s --help", command->name, word,
             command->name);
    return NULL;
}

void arguments_add(struct arguments *arguments, const char *option, const char *value)
{
    GPtrArray *values = g_hash_table_lookup(arguments->options, option);
    if (!values) {
        values = g_ptr_array_new();
        g_hash_table_insert(arguments->options, (void *)option, values);
    }
    g_ptr_array_add(values, (void *)value);
}

void arguments_add_all(struct arguments *arguments, const struct arguments *from,
                       const char *prefix)
{
    GHashTableIter options;
    g_hash_table_iter_init(&options, from->options);
    for (void *name, *values; g_hash_table_iter_next(&options, &name, &values);)
        if (g_str_has_prefix(name, prefix))
            FOR_EACH (const char, value, (GPtrArray *)values)
                arguments_add(arguments, name, value);
}

/* Takes the option at `*words`, and moves on if its value is the next word. */
static bool take_option(struct arguments *arguments, const struct command *command, char ***words,
                        GError **error)
{
    const char *word = **words, *equals = strchrnul(word, '=');
    g_autofree char *spelling = g_strndup(word, equals - word);
    const struct option_spec *option = find_option(command, spelling, error);
    if (!option)
        return false;
    if (!option->value && *equals)
        return fail(error, "%s takes no value.", spelling);
    if (option->value && !*equals && !(*words)[1])
        return fail(error, "%s needs a value: %s %s", spelling, spelling, option->value);
    arguments_add(arguments, option->name, !option->value ? "" : *equals ? equals + 1 : *++*words);
    return true;
}

static bool check_operand_count(const struct arguments *arguments, const struct command *command,
                                GError **error)
{
    unsigned count = arguments->operands->len;
    if (count >= command->min_operands && count <= command->max_operands)
        return true;
    return fail(error, "too %s arguments. Usage: shiftprof %s [OPTION]... %s",
                count < command->min_operands ? "few" : "many", command->name, command->operands);
}

void arguments_init(struct arguments *arguments)
{
    arguments->operands = g_ptr_array_new();
    arguments->options =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
}

bool arguments_parse(struct arguments *arguments, const struct command *command, char **words,
                     GError **error)
{
    arguments_init(arguments);
    for (bool options_ended = false; *words; words++) {
        const char *word = *words;
        if (options_ended || word[0] != '-' || !word[1]) {
            g_ptr_array_add(arguments->operands, *words);
            options_ended |= command->takes_command_line;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (!take_option(arguments, command, &words, error)) {
            return false;
        }
    }
    return arguments_has(arguments, "help") || check_operand_count(arguments, command, error);
}

void arguments_deinit(struct arguments *arguments)
{
    g_ptr_array_unref(arguments->operands);
    g_hash_table_unref(arguments->options);
}

const GPtrArray *arguments_values(const struct arguments *arguments, const char *option)
{
    static const GPtrArray none;
    const GPtrArray *values = g_hash_table_lookup(arguments->options, option);
    return values ? values : &none;
}

bool arguments_has(const struct arguments *arguments, const char *option)
{
    return arguments_values(arguments, option)->len > 0;
}

const char *arguments_value(const struct arguments *arguments, const char *option)
{
    const GPtrArray *values = arguments_values(arguments, option);
    return values->len ? values->pdata[values->len - 1] : NULL;
}

const char *arguments_operand(const struct arguments *arguments, unsigned index)
{
    return index < arguments->operands->len ? arguments->operands->pdata[index] : NULL;
}

void command_print_help(const struct command *command, FILE *out)
{
    fprintf(out, "Usage: shiftprof %s [OPTION]... %s\n\n%s.\n\nOptions:\n", command->name,
            command->operands, command->summary);
    g_autoptr(GPtrArray) options = all_options(command);
    for (unsigned i = 0; i < options->len; i++) {
        const struct option_spec *option = options->pdata[i];
        char letter[] = {'-', option->letter, ',', '\0'};
        g_autofree char *spelling = g_strjoin(" ", option->name, option->value, NULL);
        fprintf(out, "  %3s --%-24s %s\n", option->letter ? letter : "", spelling, option->help);
    }
    fprintf(out, "\nExamples:\n");
    g_auto(GStrv) lines = g_strsplit(command->examples, "\n", -1);
    for (char **line = lines; *line && **line; line++)
        fprintf(out, "  %s\n", *line);
}
