#include "here.h"

void leaf(void);
void jumper(void);
void caller(void);

KEPT void leaf(void)
{
    NO_TAIL_CALL();
}

KEPT void jumper(void)
{
    leaf();
}

KEPT void caller(void)
{
    jumper();
    NO_TAIL_CALL();
}

int main(void)
{
    caller();
    return 0;
}
