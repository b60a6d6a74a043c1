/* Numbers as people read them. Each result is a name (base/name.h), so there is nothing to free.
 * An unknown number, NAN, is "?". */
#pragma once

/* Three digits in the unit that suits: "1.89 s", "223 µs". */
const char *format_duration(double seconds);

/* A duration if `unit` is "seconds", a size if it is "bytes", and otherwise a count. */
const char *format_weight(double weight, const char *unit);

/* The same, with a unit that the number does not show: "1,200 cycles". */
const char *format_amount(double weight, const char *unit);

/* A weight with its sign: "+1.41 s". */
const char *format_weight_change(double change, const char *unit);

/* "4,004". Means below ten keep two digits: "0.25". */
const char *format_count(double count);

/* "1 run", "4,004 calls": the noun takes an "s" as needed. */
const char *format_counted(double count, const char *noun);

/* "1.50 MiB". */
const char *format_bytes(double bytes);

/* 0.97 is "97%", and 0.004 is "0.4%". Only exactly none and all are "0%" and "100%". */
const char *format_share(double share);

/* -0.02 is "-2.0%", 0.35 is "+35%", and 116 is "117×". */
const char *format_change(double change);

/* "1.25×", "99×". */
const char *format_factor(double factor);

/* Unix time in the local zone: "2026-01-31 14:05". */
const char *format_date(double unix_time);
