/* How to get from a frame at one address to its caller's. */
#pragma once

#include "base/basics.h"

enum rule_base {
    BASE_SP,
    BASE_FP,
    BASE_LINK,
    BASE_CALLER_SP,
    BASE_NONE,
};

/* A register plus an offset, or the word stored there. */
struct source {
    int32_t offset : 28;
    uint32_t base : 3;
    uint32_t is_stored : 1;
};

enum rule_kind {
    RULE_EXACT,
    RULE_SIGNAL,  /* exact, and the caller was interrupted, not calling */
    RULE_ROOT,    /* there is no caller */
    RULE_GUESSED, /* no unwind data: trust the frame pointer, and check each read */
    RULE_UNKNOWN, /* unwind data that these rules cannot express */
};

struct rule {
    struct source sp, pc, fp; /* the caller's */
    uint16_t module;          /* 0 for generated code */
    uint8_t sp_words; /* to add to a stored `sp`, as assembly that realigns its frame needs */
    uint8_t kind : 7;
    bool is_simple : 1; /* exact, with a frame of fixed size that holds the return address */
};

static inline struct rule rule_guessed(unsigned module)
{
    const int32_t word = sizeof(uintptr_t);
    return (struct rule){
        .sp = {2 * word, BASE_FP, false},
        .pc = {word, BASE_FP, true},
        .fp = {0, BASE_FP, true},
        .module = (uint16_t)module,
        .kind = RULE_GUESSED,
    };
}
