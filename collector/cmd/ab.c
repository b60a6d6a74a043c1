#include "cmd/commands.h"

#include "base/file.h"
#include "base/format.h"
#include "base/name.h"
#include "base/notice.h"
#include "cli/html_file.h"
#include "cli/inputs.h"
#include "experiment/replay.h"
#include "experiment/schedule.h"
#include "experiment/workspace.h"

static bool run_experiment(struct plan *plan, const struct compare_options *options,
                           int *halt_signal, GError **error)
{
    AUTO_CLOSE int lock = -1;
    g_auto(Checkout) checkout = {0};
    if ((plan->revisions &&
         !checkout_init(&checkout, plan->revisions, plan->environment,
                        (struct side_commands *[]){&plan->a, &plan->b}, error)) ||
        !workspace_lock(plan->directory, &lock, error))
        return false;
    g_autoptr(SavedExperiment) saved = saved_experiment_create(plan->directory);
    saved->command_a = name_intern(plan->a.command);
    saved->command_b = name_intern(plan->b.command);
    saved->is_duet = plan->duet;
    replay_keep_options(saved, plan->arguments);
    bool done = schedule_run(saved, plan, &checkout, options, halt_signal, error);
    if (!done)
        inputs_notice_warnings(saved->warnings); /* one of them may be the cause */

    g_autoptr(GError) problem = NULL;
    if (!workspace_seal(saved, &problem))
        notice("%s is not sealed: %s", plan->directory, problem->message);

    if (done && !saved->pairs->len)
        return fail(error, *halt_signal ? "interrupted before any pair had finished."
                                        : "no pair finished within the --time-limit. Allow more.");
    if (!done && saved->pairs->len)
        g_prefix_error(error,
                       "stopped after %s, kept in %s: ", format_counted(saved->pairs->len, "pair"),
                       plan->directory);
    return done;
}

static int ab(const struct arguments *arguments, GError **error)
{
    g_auto(Plan) plan;
    struct compare_options options;
    if (!plan_read(&plan, arguments, error) || !compare_options_parse(&options, arguments, error) ||
        !inputs_check_options(arguments, error) ||
        !html_file_check(arguments, plan.directory, error))
        return EXIT_BAD_INPUT;

    /* To `git bisect`, status 2 would mean a slow revision, where one that fails is unknown. */
    int status = options.bisect ? EXIT_CANNOT_TELL : EXIT_BAD_INPUT, halt_signal = 0;
    g_autoptr(GError) problem = NULL;
    if (run_experiment(&plan, &options, &halt_signal, &problem)) {
        int verdict_status = replay_report(plan.directory, arguments, &problem);
        status = problem ? status : verdict_status;
        if (!arguments_has(arguments, "output") && fflush(stdout) == 0)
            notice("saved. To see the report again: shiftprof diff %s", plan.directory);
    }
    if (problem)
        notice("%s", problem->message);
    if (halt_signal)
        child_die_of(halt_signal);
    return status;
}

const struct command command_ab = {
    .name = "ab",
    .summary = "Run two commands in interleaved pairs, and say whether and why they differ",
    .operands = "'CMD A' ['CMD B']",
    .min_operands = 1,
    .max_operands = 2,
    .options = {plan_option_specs, compare_option_specs, html_option_specs, input_option_specs},
    .examples = "shiftprof ab './old input.txt' './new input.txt'\n"
                "shiftprof ab --runs 20 --prepare 'rm -f app.db' --fail-on slower ./old ./new\n"
                "shiftprof ab --duet --git main --build make './app input.txt'\n"
                "shiftprof ab --ready './client ping' --load './client bench' ./old-server "
                "./new-server\n"
                "git bisect run shiftprof ab --bisect --prepare make ../known-good ./app\n",
    .run = ab,
};
