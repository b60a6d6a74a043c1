#include "cli/html_file.h"

#include "cli/destination.h"
#include "render/html/file.h"

const struct option_spec html_option_specs[] = {
    {"html", 0, "FILE", "also write the report as one web page, with a flame graph"},
    {0},
};

bool html_file_replaces_output(const struct arguments *arguments)
{
    return g_strcmp0(arguments_value(arguments, "html"), "-") == 0;
}

static bool is_page_in(const char *directory, const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *given = g_canonicalize_filename(parent, NULL);
    g_autofree char *wanted = g_canonicalize_filename(directory, NULL);
    return g_str_equal(given, wanted) && g_str_has_suffix(path, ".html");
}

bool html_file_check(const struct arguments *arguments, const char *future_directory,
                     GError **error)
{
    if (html_file_replaces_output(arguments) &&
        (arguments_has(arguments, "json") || arguments_has(arguments, "markdown")))
        return fail(error, "--html - and --%s both print to standard output. Give --html a file.",
                    arguments_has(arguments, "json") ? "json" : "markdown");
    const char *path = arguments_value(arguments, "html");
    return (path && future_directory && is_page_in(future_directory, path)) ||
           destination_check(arguments, path, error);
}

bool html_file_write(const struct arguments *arguments, json_t *content, GError **error)
{
    struct destination destination;
    bool is_open =
        destination_open(&destination, arguments, arguments_value(arguments, "html"), error);
    if (is_open)
        html_document_write(content, destination.out);
    json_decref(content);
    return is_open && destination_close(&destination, error);
}
