#include "input/import/import.h"

#include "input/import/content.h"
#include "input/import/folded.h"
#include "input/import/perf_script.h"
#include "input/import/pprof.h"

struct profile *import_content(GBytes *content, const char *path,
                               const struct input_options *options, GError **error)
{
    if (!content_check_kind(content, path, error))
        return NULL;
    if (!content_is_text(content))
        return pprof_import(content, path, options, error);
    if (perf_script_recognise(content))
        return perf_script_import(content, path, options, error);
    return folded_import(content, path, options, error);
}

bool import_has_two_sides(GBytes *content)
{
    return content_is_text(content) && !perf_script_recognise(content) &&
           folded_has_two_columns(content);
}
