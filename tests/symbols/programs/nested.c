#include "here.h"

static struct {
    long first, second;
} table;
long counter;

static INLINED void innermost(void)
{
    print_path(); /* line of innermost */
    NO_TAIL_CALL();
}

static INLINED void middle(void)
{
    innermost(); /* line of middle */
}

/* Its constant argument invites a copy called outer.constprop.0. */
static KEPT void outer(int step)
{
    static long calls;
    calls += step;
    middle(); /* line of outer */
    print_variable(&counter);
    print_variable(&table.second);
    print_variable(&calls);
    NO_TAIL_CALL();
}

int main(void)
{
    outer(3);
    return 0;
}
