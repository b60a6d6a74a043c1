/* cmocka, with the headers that it needs first. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <string.h>

/* The collector has a fail() of its own. */
#undef fail
#undef fail_msg
#define fail_msg(format, ...) (print_error(format "\n", __VA_ARGS__), _fail(__FILE__, __LINE__))

/* A test that takes no cmocka state. */
#define TEST(name) static void name(__attribute__((unused)) void **cmocka_state)

#define assert_near(got, wanted, tolerance)                                                        \
    do {                                                                                           \
        double got_ = (got), wanted_ = (wanted);                                                   \
        if (!(fabs(got_ - wanted_) <= (tolerance)))                                                \
            fail_msg("%s is %g, not %g", #got, got_, wanted_);                                     \
    } while (0)

/* Like the others, it fails on NAN. */
#define assert_at_most(got, most)                                                                  \
    do {                                                                                           \
        double got_ = (got), most_ = (most);                                                       \
        if (!(got_ <= most_))                                                                      \
            fail_msg("%s is %g, not at most %g", #got, got_, most_);                               \
    } while (0)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *text_ = (text);                                                                \
        if (!strstr(text_, part))                                                                  \
            fail_msg("no \"%s\" in:\n%s", part, text_);                                            \
    } while (0)
