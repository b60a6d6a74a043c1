/* Reads any bytes as a dump. Whatever is accepted must be a consistent account. */
#include "base/each.h"
#include "input/recording.h"
#include "model/window.h"

#include <math.h>
#include <shiftprof_dump.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_ledgers(const struct run *run)
{
    FOR_EACH (struct thread, thread, run->threads) {
        double sum = 0;
        for (enum state state = 0; state < STATE_COUNT; state++) {
            g_assert_cmpfloat(thread->ledger[state], >=, -1e-9 * MAX(thread->lifetime, 1));
            sum += thread->ledger[state];
        }
        g_assert_cmpfloat(fabs(sum - thread->lifetime), <=, 1e-6 * MAX(thread->lifetime, 1));
    }
    FOR_EACH (struct site, site, run->sites)
        g_assert_true(site->stack && isfinite(site->seconds) && site->seconds >= 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int fd = memfd_create("dump", 0);
    g_assert_true(write(fd, data, size) == (ssize_t)size);
    /* Checksums would turn most inputs away at the door, so half go without. */
    if (size % (2 * DUMP_WORD) >= DUMP_WORD && size >= sizeof(struct dump_header))
        g_assert_true(pwrite(fd, "\0\0\0", 4, offsetof(struct dump_header, check_count)) == 4);

    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    g_autoptr(Profile) profile =
        recording_load(path, &(struct input_options){.with_events = true}, NULL);
    close(fd);
    if (profile) {
        struct run *run = profile->runs->pdata[0];
        check_ledgers(run);
        run_keep_window(run, run->elapsed / 3, run->elapsed);
        check_ledgers(run);
    }
    return 0;
}
