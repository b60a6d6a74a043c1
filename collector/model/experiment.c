#include "model/experiment.h"

#include "model/warning.h"

static void destroy_run(void *run)
{
    run_destroy(run);
}

struct experiment *experiment_create(void)
{
    struct experiment experiment = {
        .a = g_ptr_array_new_with_free_func(destroy_run),
        .b = g_ptr_array_new_with_free_func(destroy_run),
        .control_a = g_ptr_array_new_with_free_func(destroy_run),
        .control_b = g_ptr_array_new_with_free_func(destroy_run),
        .profiled_a = g_ptr_array_new_with_free_func(destroy_run),
        .profiled_b = g_ptr_array_new_with_free_func(destroy_run),
        .interleaved = true,
        .warnings = warnings_create(),
    };
    return g_memdup2(&experiment, sizeof experiment);
}

void experiment_destroy(struct experiment *experiment)
{
    if (!experiment)
        return;
    g_ptr_array_unref(experiment->a);
    g_ptr_array_unref(experiment->b);
    g_ptr_array_unref(experiment->control_a);
    g_ptr_array_unref(experiment->control_b);
    g_ptr_array_unref(experiment->profiled_a);
    g_ptr_array_unref(experiment->profiled_b);
    g_ptr_array_unref(experiment->warnings);
    g_free(experiment);
}
