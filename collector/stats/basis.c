#include "stats/basis.h"

#include "base/each.h"

const char *side_name(enum side side)
{
    return side == SIDE_A ? "before" : "after";
}

const char *basis_name(enum basis basis)
{
    static const char *const names[] = {"per_run", "per_work", "per_second"};
    return names[basis];
}

const char *basis_phrase(enum basis basis)
{
    static const char *const phrases[] = {"per run", "per unit of work", "per second"};
    return phrases[basis];
}

double basis_divisor(enum basis basis, const struct run *run)
{
    return basis == BASIS_PER_WORK ? run->work : basis == BASIS_PER_SECOND ? run->elapsed : 1;
}

static bool suits(enum basis basis, const GPtrArray *runs)
{
    FOR_EACH (struct run, run, runs)
        if (!(basis_divisor(basis, run) > 0))
            return false;
    return true;
}

enum basis basis_choose(const GPtrArray *a, const GPtrArray *b, bool per_second)
{
    if (per_second && suits(BASIS_PER_SECOND, a) && suits(BASIS_PER_SECOND, b))
        return BASIS_PER_SECOND;
    return suits(BASIS_PER_WORK, a) && suits(BASIS_PER_WORK, b) ? BASIS_PER_WORK : BASIS_PER_RUN;
}
