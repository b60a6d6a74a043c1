/* Code that is hard to walk or to name. The second argument is the directory of the libraries. */
#include "scenario.h"

#include <alloca.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <limits.h>
#include <sys/mman.h>
#include <ucontext.h>

static void *load(const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", arguments[0], name);
    void *library = dlopen(path, RTLD_NOW);
    CHECK(library);
    return library;
}

static void *call(void *library, const char *name)
{
    void (*function)(void) = (void (*)(void))dlsym(library, name);
    CHECK(function);
    function();
    return (void *)function;
}

SCENARIO(address_is_reused)
{
    void *first = load("libfirst.so"), *place = call(first, "first_plugin");
    CHECK(dlclose(first) == 0);
    void *same_place = call(load("libsecond.so"), "second_plugin");
    printf("{\"reused\": %s}\n", place == same_place ? "true" : "false");
}

SCENARIO(loads_into_a_namespace)
{
    call(dlmopen(LM_ID_NEWLM, arguments[0], RTLD_NOW), "first_plugin");
}

/* The program's RUNPATH is $ORIGIN, which applies only if it is dlopen's own caller. */
SCENARIO(runpath_applies)
{
    CHECK(dlopen("libfirst.so", RTLD_NOW));
    work(USUAL_WORK);
}

SCENARIO(unwinder_is_not_replaced)
{
    work(USUAL_WORK);
    Dl_info origin;
    CHECK(!dlerror() && !dlsym(RTLD_DEFAULT, "unw_backtrace") &&
          !dlsym(RTLD_DEFAULT, "LZ4_versionNumber"));
    CHECK(dladdr(dlsym(RTLD_DEFAULT, "backtrace"), &origin) && strstr(origin.dli_fname, "libc.so"));
}

/* The names are the arguments. */
SCENARIO(finds_only_what_libc_has)
{
    for (char **name = arguments; *name; name++)
        printf("%s %d\n", *name, dlsym(RTLD_DEFAULT, *name) != NULL);
}

SCENARIO(loads_cpp_later)
{
    call(load("libcpp.so"), "use_new");
    work(USUAL_WORK);
}

NAMED void descend(int depth)
{
    if (depth > 0)
        descend(depth - 1);
    else
        work(USUAL_WORK);
}

SCENARIO(deep_recursion)
{
    descend(arguments[0] ? (int)strtol(arguments[0], NULL, 10) : 20000);
}

static void work_in_handler(UNUSED int number)
{
    work(USUAL_WORK);
}

SCENARIO(through_a_signal_frame)
{
    signal(SIGUSR1, work_in_handler);
    CHECK(raise(SIGUSR1) == 0);
}

#ifdef __x86_64__
/* As OpenSSL's does: the frame's address is the word at rsp, plus 8. */
void call_realigned(void (*function)(int));
__asm__(".text\n.type call_realigned, @function\ncall_realigned:\n.cfi_startproc\n"
        "mov %rsp, %rax\nsub $64, %rsp\nand $-64, %rsp\nmov %rax, (%rsp)\n"
        ".cfi_escape 0x0f, 5, 0x77, 0, 0x06, 0x23, 8\n"
        "call *%rdi\nmov (%rsp), %rsp\n.cfi_def_cfa %rsp, 8\nret\n.cfi_endproc\n"
        ".size call_realigned, .-call_realigned");

SCENARIO(through_a_stored_stack_pointer)
{
    call_realigned(work_in_handler);
}
#endif

/* Over-aligned and of variable size: gcc describes such a frame with expressions. */
NAMED void work_in_realigned_frame(size_t size)
{
    volatile char aligned[64] __attribute__((aligned(64))), *more = alloca(size);
    aligned[0] = more[0] = 0;
    work(USUAL_WORK + aligned[0] + more[0]);
}

SCENARIO(through_a_realigned_frame)
{
    work_in_realigned_frame(100);
}

static void work_as_coroutine(void)
{
    work(USUAL_WORK);
}

/* Its stack is smaller than a signal frame, with nothing mapped on either side. */
SCENARIO(tiny_coroutine)
{
    static ucontext_t outside, inside;
    size_t page = (size_t)getpagesize();
    char *memory = mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(mprotect(memory + page, page, PROT_READ | PROT_WRITE) == 0 && getcontext(&inside) == 0);
    inside.uc_stack = (stack_t){.ss_sp = memory + page, .ss_size = 1024};
    inside.uc_link = &outside;
    makecontext(&inside, work_as_coroutine, 0);
    CHECK(swapcontext(&outside, &inside) == 0);
}

/* Each counts its first argument down, with its second in the frame pointer. */
#if defined(__x86_64__)
#define COUNT_DOWN "xchg %rbp, %rsi\n1: dec %rdi\njnz 1b\nxchg %rbp, %rsi\nret\n"
#define FORGETS_ITS_PUSH "push %rsp\n1: dec %rdi\njnz 1b\npop %rax\nret"
#elif defined(__aarch64__)
#define COUNT_DOWN "mov x2, x29\nmov x29, x1\n1: subs x0, x0, 1\nb.ne 1b\nmov x29, x2\nret\n"
#define FORGETS_ITS_PUSH "mov x2, x30\nmov x30, sp\n1: subs x0, x0, 1\nb.ne 1b\nret x2"
#endif
#define WITH_UNWIND_DATA(name, data)                                                               \
#name ":\n.cfi_startproc\n" data "\n" COUNT_DOWN ".cfi_endproc\n"

/* clang-format off */
__asm__(".pushsection .text\n"
        WITH_UNWIND_DATA(far_frame, ".cfi_def_cfa_offset 100000000")
        WITH_UNWIND_DATA(frame_at_null, ".cfi_escape 0x0f, 2, 0x30, 0x06")
        WITH_UNWIND_DATA(endless_rule, ".cfi_escape 0x0f, 3, 0x2f, 0xfd, 0xff")
        WITH_UNWIND_DATA(forgets_its_push, FORGETS_ITS_PUSH)
        "undescribed:\n" COUNT_DOWN "undescribed_end:\n"
        ".popsection");
/* clang-format on */

typedef void counter(long count, uintptr_t frame_pointer);
counter far_frame, frame_at_null, endless_rule, forgets_its_push, undescribed;
extern char undescribed_end[];

static void run_for(double seconds, counter *function, uintptr_t frame_pointer)
{
    FOR_CPU_SECONDS (seconds)
        function(500000, frame_pointer);
}

SCENARIO(lying_unwind_data)
{
    counter *const liars[] = {far_frame, frame_at_null, endless_rule, undescribed};
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    const uintptr_t rubbish[] = {0, 3, here, here + 500000, UINTPTR_MAX - 7};
    for (size_t i = 0; i < LENGTH(liars) * LENGTH(rubbish); i++)
        run_for(0.012, liars[i % LENGTH(liars)], rubbish[i / LENGTH(liars)]);
    work(USUAL_WORK);
}

/* As in glibc's mpn_addmul_1, the unwind data takes a saved pointer for the return address. */
SCENARIO(returns_into_its_stack)
{
    run_for(USUAL_WORK, forgets_its_push, 0);
    work(USUAL_WORK);
}

/* Prints the path of its perf map, for the test to remove. */
SCENARIO(generated_code)
{
    size_t size = (uintptr_t)undescribed_end - (uintptr_t)undescribed;
    char *code = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(code, (void *)undescribed, size);
    CHECK(mprotect(code, size, PROT_READ | PROT_EXEC) == 0);
    __builtin___clear_cache(code, code + size);

    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    int map = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, 0600);
    CHECK(dprintf(map, "%lx %zx compiled_just_in_time\n", (unsigned long)code, size) > 0);
    puts(path);
    run_for(USUAL_WORK, (counter *)(void *)code, 1);
}

SCENARIOS_MAIN
