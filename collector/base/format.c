#include "base/format.h"

#include "base/name.h"

#include <math.h>
#include <string.h>

static const char *unknown(void)
{
    return name_intern("?");
}

static const char *three_digits(double value, const char *unit)
{
    double size = fabs(value);
    if (size >= 999.5)
        return name_printf("%s %s", format_count(value), unit);
    return name_printf("%.*f %s", size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2, value, unit);
}

const char *format_duration(double seconds)
{
    static const char *const units[] = {"s", "ms", "µs", "ns"};
    if (!isfinite(seconds))
        return unknown();
    if (seconds == 0)
        return name_intern("0");
    size_t unit = 0;
    for (; unit + 1 < G_N_ELEMENTS(units) && fabs(seconds) < 0.9995; unit++)
        seconds *= 1000;
    return three_digits(seconds, units[unit]);
}

const char *format_weight(double weight, const char *unit)
{
    if (strcmp(unit, "seconds") == 0)
        return format_duration(weight);
    return strcmp(unit, "bytes") == 0 ? format_bytes(weight) : format_count(weight);
}

const char *format_amount(double weight, const char *unit)
{
    const char *number = format_weight(weight, unit);
    bool shows_unit = strcmp(unit, "seconds") == 0 || strcmp(unit, "bytes") == 0;
    return shows_unit ? number : name_printf("%s %s", number, unit);
}

const char *format_weight_change(double change, const char *unit)
{
    return name_printf("%s%s", change > 0 ? "+" : "", format_weight(change, unit));
}

const char *format_count(double count)
{
    if (!isfinite(count))
        return unknown();
    if (count == 0)
        return name_intern("0");
    if (fabs(count) < 9.95)
        return name_printf("%.2g", count);
    g_autofree char *digits = g_strdup_printf("%.0f", fabs(count));
    g_autoptr(GString) text = g_string_new(count < 0 ? "-" : "");
    for (const char *digit = digits; *digit; digit++) {
        if (digit != digits && strlen(digit) % 3 == 0)
            g_string_append_c(text, ',');
        g_string_append_c(text, *digit);
    }
    return name_intern(text->str);
}

const char *format_counted(double count, const char *noun)
{
    const char *number = format_count(count);
    return name_printf("%s %s%s", number, noun, strcmp(number, "1") == 0 ? "" : "s");
}

const char *format_bytes(double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    if (!isfinite(bytes))
        return unknown();
    size_t unit = 0;
    for (; unit + 1 < G_N_ELEMENTS(units) && fabs(bytes) >= 1024; unit++)
        bytes /= 1024;
    return unit ? three_digits(bytes, units[unit]) : name_printf("%s B", format_count(bytes));
}

const char *format_share(double share)
{
    double percent = 100 * share;
    if (!isfinite(share))
        return unknown();
    if (percent > 0 && percent < 0.05)
        return name_intern("<0.1%");
    if (percent >= 99.5 && percent < 100 - 1e-9)
        return name_printf("%.1f%%", fmin(percent, 99.9));
    return name_printf("%.*f%%", percent != 0 && fabs(percent) < 0.95, percent);
}

const char *format_change(double change)
{
    double percent = 100 * change;
    if (!isfinite(change))
        return unknown();
    if (fabs(percent) < 0.05)
        return name_intern("0.0%");
    if (percent >= 999.5)
        return format_factor(1 + change);
    if (percent > -100 && percent <= -99.5)
        return name_printf("%.1f%%", fmax(percent, -99.9));
    return name_printf("%+.*f%%", fabs(percent) < 9.95, percent);
}

const char *format_factor(double factor)
{
    if (!isfinite(factor))
        return unknown();
    if (factor >= 9.95)
        return name_printf("%s×", format_count(factor));
    return name_printf("%.*f×", factor >= 1.995 ? 1 : 2, factor);
}

const char *format_date(double unix_time)
{
    const double year_10000 = 253402300800;
    if (!(unix_time >= 0 && unix_time < year_10000))
        return unknown();
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_local((gint64)unix_time);
    g_autofree char *text = date ? g_date_time_format(date, "%F %R") : NULL;
    return text ? name_intern(text) : unknown();
}
