/* Frames and call paths. Both are interned for the life of the process and shared by all
 * profiles, so equal ones are the same pointer. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Frames that stand for time without a call path, or for a missing part of one. */
#define MARKER_AGENT "[shiftprof]"
#define MARKER_JIT "[jit]"
#define MARKER_OTHER "[other]"
#define MARKER_PROCESS_EXIT "[process exit]"
#define MARKER_PROCESS_START "[process start]"
#define MARKER_TRUNCATED "[truncated]"
#define MARKER_UNSAMPLED "[unsampled]"

/* Stands between the names of functions that the linker folded into one. */
#define FUNCTION_OR " or "

enum frame_kind {
    FRAME_FUNCTION,
    FRAME_UNNAMED, /* stripped code: "liblzma+0x1a2b0" */
    FRAME_MARKER,  /* no code at all: "[truncated]" */
    FRAME_AGENT,
};

/* Strings are names (base/name.h). Only `function` is always known. */
struct frame {
    const char *function; /* as compared between runs: no parameters, compiler suffix or hash */
    const char *file;
    const char *module; /* the path of the executable or library */
    const char *build_id;
    uint64_t address; /* as the module's own ELF file counts */
    unsigned line;
    bool inlined; /* into the frame that calls it */
    bool runtime; /* libc, a language's runtime, an allocator, the agent: not for users to edit */
    bool wrapper; /* it does little but pass a wrapped call on: see classify/wrappers.h */
    enum frame_kind kind; /* set by frame_intern() */
};

/* A call path, reached from its innermost frame. NULL is the empty path. */
struct stack {
    const struct stack *caller;
    const struct frame *frame;
    unsigned depth;
};

/* Seals and other profilers' files store names alone, so this is where a name gives its kind. */
enum frame_kind function_kind(const char *function);

/* The parts of a FRAME_UNNAMED name: "liblzma", and "+0x1a2b0" or NULL. */
const char *function_module(const char *function);
const char *function_offset(const char *function);

/* The name for all of a module's stripped code. */
const char *function_for_module(const char *module);

const struct frame *frame_intern(const struct frame *frame);

/* `frame` must be interned. */
const struct stack *stack_push(const struct stack *caller, const struct frame *frame);

/* Pushes a frame known only by its name: a wrapped call, or a marker such as "[truncated]". */
const struct stack *stack_push_name(const struct stack *caller, const char *function, bool runtime);

/* The path cut at the frame that a person would go and edit: the innermost one outside the
 * runtime, or the innermost of all if there is none. */
const struct stack *stack_own_part(const struct stack *stack);

/* That frame's function, or NULL for the empty path. */
const char *stack_function(const struct stack *stack);

/* `function` must be a name. */
bool stack_contains(const struct stack *stack, const char *function);

/* The same for up to 64 of them: a bit for each. */
uint64_t stack_contains_which(const struct stack *stack, const char *const *functions,
                              unsigned count);

/* A new array of the `const struct frame *`, root first. */
GPtrArray *stack_frames(const struct stack *stack);
