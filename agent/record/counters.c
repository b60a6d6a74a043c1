#include "record/counters.h"

#include "base/os.h"
#include "base/text.h"
#include "dump/file.h"

#include <string.h>
#include <sys/resource.h>

static struct rusage at_start;
static struct os_faults claimed_at_start;

void counters_start(struct os_faults at_entry)
{
    struct os_faults claimed = dump_claimed_faults();
    dump_claim_faults(
        (struct os_faults){at_entry.minor + claimed.minor, at_entry.major + claimed.major});
    claimed_at_start = dump_claimed_faults();
    OS_CALL(SYS_getrusage, RUSAGE_SELF, &at_start);
}

static NOINLINE uint64_t read_peak_kib(void)
{
    static LARGE char status[4096];
    os_read_file("/proc/self/status", status, sizeof status);
    const char *figure = strstr(status, "VmHWM:");
    if (figure)
        figure += strcspn(figure, "0123456789");
    return figure ? text_read_number(&figure, 10) : 0;
}

void counters_update(bool is_final)
{
    struct os_faults claimed = dump_claimed_faults(); /* first, so that it is all in `now` */
    struct rusage now = at_start;
    OS_CALL(SYS_getrusage, RUSAGE_SELF, &now);
    dump->minor_faults =
        (uint64_t)(now.ru_minflt - at_start.ru_minflt) - (claimed.minor - claimed_at_start.minor);
    dump->major_faults =
        (uint64_t)(now.ru_majflt - at_start.ru_majflt) - (claimed.major - claimed_at_start.major);
    dump->voluntary_switches = (uint64_t)(now.ru_nvcsw - at_start.ru_nvcsw);
    dump->involuntary_switches = (uint64_t)(now.ru_nivcsw - at_start.ru_nivcsw);
    /* Until it rises, this peak may be that of whatever program came before the exec. */
    if (now.ru_maxrss > at_start.ru_maxrss)
        dump->peak_rss_kib = (uint32_t)min((uint64_t)now.ru_maxrss, UINT32_MAX);
    else if (is_final)
        dump->peak_rss_kib = (uint32_t)read_peak_kib();
}
