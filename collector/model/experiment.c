#include "model/experiment.h"

#include "model/warning.h"

struct experiment *experiment_create(void)
{
    struct experiment experiment = {
        .a = g_ptr_array_new_with_free_func((GDestroyNotify)run_destroy),
        .b = g_ptr_array_new_with_free_func((GDestroyNotify)run_destroy),
        .control_a = g_ptr_array_new_with_free_func((GDestroyNotify)run_destroy),
        .control_b = g_ptr_array_new_with_free_func((GDestroyNotify)run_destroy),
        .profiled_a = g_ptr_array_new_with_free_func((GDestroyNotify)run_destroy),
        .profiled_b = g_ptr_array_new_with_free_func((GDestroyNotify)run_destroy),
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
