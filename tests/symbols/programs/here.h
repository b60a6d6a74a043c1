/* Lets a test program say where it is, in lines of "PATH frame|variable ADDRESS". */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* The call path of its caller, root first. */
void print_path(void);
void print_variable(const void *variable);

#ifdef __cplusplus
}
#endif

#define KEPT __attribute__((noinline))
#define INLINED __attribute__((always_inline)) inline

/* After a call, keeps that from becoming a jump. */
#define NO_TAIL_CALL() __asm__ volatile("")
