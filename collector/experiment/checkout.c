#include "experiment/checkout.h"

#include "base/name.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Arguments: a repository, a commit or "" for its working tree, and where to put the copy.
 * `alternates` is written out because a clone of a shallow repository ignores --shared. */
static const char copy_script[] =
    "set -e\n"
    "clone() {\n"
    "  git clone -q --shared --no-checkout \"$1\" \"$2\"\n"
    "  (cd \"$1\" && realpath \"$(git rev-parse --git-path objects)\") \\\n"
    "    >\"$2/.git/objects/info/alternates\"\n"
    "}\n"
    "copy_commit() {\n"
    "  clone \"$1\" \"$3\"\n"
    "  git -C \"$3\" checkout -q --detach \"$2\"\n"
    "  git -C \"$3\" -c core.quotePath=false ls-tree -r \"$2\" | grep ^160000 |\n"
    "    while read -r _ _ commit path; do\n"
    "      [ ! -e \"$1/$path/.git\" ] || copy_commit \"$1/$path\" \"$commit\" \"$3/$path\"\n"
    "    done\n"
    "}\n"
    "copy_working_tree() {\n"
    "  clone \"$1\" \"$2\"\n"
    "  git -C \"$2\" read-tree HEAD\n"
    "  { git -C \"$1\" ls-files -z --recurse-submodules\n"
    "    git -C \"$1\" ls-files -z --others --exclude-standard; } |\n"
    "    tar -C \"$1\" -c --null --no-recursion --ignore-failed-read -T - | tar -C \"$2\" -xm\n"
    "}\n"
    "if [ \"$2\" ]; then copy_commit \"$@\"; else copy_working_tree \"$1\" \"$3\"; fi\n";

/* It waits for the end of its input, which comes however the collector ends. */
static const char remove_script[] = "read -r _; chmod -R u+rwX \"$1\"; rm -rf \"$1\"";

const char *checkout_parent_directory(void)
{
    const char *chosen = g_getenv("TMPDIR");
    return chosen && g_path_is_absolute(chosen) ? chosen : "/var/tmp";
}

#define ASK_GIT(error, ...) ask_git((const char *[]){"git", __VA_ARGS__, NULL}, error)

/* What it prints, or NULL. */
static const char *ask_git(const char **words, GError **error)
{
    g_autofree char *output = NULL, *complaint = NULL;
    int status = 0;
    if (g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
                     &complaint, &status, NULL) &&
        status == 0)
        return name_intern_raw(g_strchomp(output));
    fail(error, "--git: %s", complaint ? g_strchomp(complaint) : "git is not installed.");
    return NULL;
}

static const char *find_commit(const char *revision, GError **error)
{
    const char *commit = *revision == '-' ? NULL : ASK_GIT(NULL, "rev-parse", "--verify", revision);
    commit =
        commit ? ASK_GIT(NULL, "rev-parse", "--verify", name_printf("%s^{commit}", commit)) : NULL;
    if (!commit)
        fail(error,
             "--git: this repository has no commit '%s'. A shallow clone may need to fetch it.",
             revision);
    return commit;
}

/* As in git, an end that is left out is HEAD, and with three dots OLD is where they parted. */
static bool find_commits(struct checkout *checkout, const char *revisions, GError **error)
{
    bool from_fork = strstr(revisions, "...");
    g_auto(GStrv) ends = g_strsplit(revisions, from_fork ? "..." : "..", 2);
    if (!ends[0])
        return fail(error, "--git needs a revision, such as HEAD or main..feature.");
    checkout->names[1] = "the working tree";
    for (unsigned side = 0; ends[side]; side++) {
        const char *revision = *ends[side] ? ends[side] : "HEAD";
        if (!(checkout->commits[side] = find_commit(revision, error)))
            return false;
        checkout->names[side] = name_printf("%s (%.7s)", revision, checkout->commits[side]);
    }
    if (!from_fork)
        return true;
    const char *fork = ASK_GIT(NULL, "merge-base", checkout->commits[0], checkout->commits[1]);
    if (!fork)
        return fail(error, "--git: %s have no commit in common here.", revisions);
    checkout->commits[0] = fork;
    checkout->names[0] = name_printf("the merge base (%.7s)", fork);
    return true;
}

static char **without_repository(char **environment)
{
    g_auto(GStrv) names =
        g_strsplit(ASK_GIT(NULL, "rev-parse", "--local-env-vars") ?: "", "\n", -1);
    environment = g_strdupv(environment);
    for (char **name = names; *name; name++)
        if (!g_str_has_prefix(*name, "GIT_CONFIG"))
            environment = g_environ_unsetenv(environment, *name);
    return environment;
}

static void leave_session(G_GNUC_UNUSED void *unused)
{
    setsid(); /* so that Ctrl-C does not reach it */
}

static bool start_remover(struct checkout *checkout, const char *directory, GError **error)
{
    const char *words[] = {CHILD_SHELL, "-c", remove_script, "sh", directory, NULL};
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL |
                        G_SPAWN_STDERR_TO_DEV_NULL | G_SPAWN_CLOEXEC_PIPES;
    return g_spawn_async_with_pipes("/", (char **)words, NULL, flags, leave_session, NULL,
                                    &checkout->remover, &checkout->remover_input, NULL, NULL,
                                    error);
}

bool checkout_init(struct checkout *checkout, const char *revisions, char **environment,
                   struct side_commands *const sides[2], GError **error)
{
    *checkout = (struct checkout){.repository = ASK_GIT(error, "rev-parse", "--show-toplevel")};
    const char *prefix = checkout->repository ? ASK_GIT(error, "rev-parse", "--show-prefix") : NULL;
    if (!prefix || !find_commits(checkout, revisions, error))
        return false;
    checkout->environment = without_repository(environment);
    g_autofree char *parent =
        g_build_filename(checkout_parent_directory(), "shiftprof-git-XXXXXX", NULL);
    if (!g_mkdtemp(parent))
        return fail(error, "--git: cannot make a directory in %s: %s. Name another with TMPDIR.",
                    checkout_parent_directory(), g_strerror(errno));
    for (unsigned side = 0; side < 2; side++) {
        /* Paths of one length, so that the two builds are laid out alike. */
        g_autofree char *copy = g_build_filename(parent, side ? "b" : "a", NULL);
        g_autofree char *directory = g_canonicalize_filename(prefix, copy);
        checkout->copies[side] = name_intern_raw(copy);
        sides[side]->directory = name_intern_raw(directory);
        sides[side]->name = name_printf("the command in %s", checkout->names[side]);
    }
    return start_remover(checkout, parent, error);
}

static bool run_step(const char *role, const char *text, const struct launchable *command,
                     struct supervisor *supervisor, GError **error)
{
    g_auto(Step) step = {.role = role, .text = text};
    bool done = step_start(&step, supervisor, command, (struct output_patterns){0}, NULL, error) &&
                step_finish(&step, NULL, INFINITY, error);
    supervisor_terminate(supervisor, NULL);
    return done;
}

bool checkout_build(const struct checkout *checkout, unsigned side,
                    const struct side_commands *commands, struct supervisor *supervisor,
                    GError **error)
{
    const char *name = checkout->names[side];
    const char *words[] = {"sh",
                           "-c",
                           copy_script,
                           "sh",
                           checkout->repository,
                           checkout->commits[side] ?: "",
                           checkout->copies[side],
                           NULL};
    struct launchable copy = {CHILD_SHELL, (char **)words, checkout->environment, "/"};
    if (!run_step("git", name_printf("copying %s", name), &copy, supervisor, error))
        return false;
    if (!g_file_test(commands->directory, G_FILE_TEST_IS_DIR))
        return fail(error, "--git: this directory is not in %s. Run ab from one that is.", name);
    if (!commands->build)
        return true;
    g_auto(Launchable) build;
    launchable_init(&build, commands->build, NULL, checkout->environment, commands->directory);
    return run_step(name_printf("the build of %s", name), commands->build, &build, supervisor,
                    error);
}

void checkout_deinit(struct checkout *checkout)
{
    g_strfreev(checkout->environment);
    if (!checkout->remover)
        return;
    close(checkout->remover_input);
    waitpid(checkout->remover, NULL, 0);
}
