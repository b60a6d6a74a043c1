/* Built twice under two names, alike in size, so that one can take the other's place in memory. */
#include "../programs/scenario.h"

#ifndef PLUGIN
#define PLUGIN first_plugin
#endif

void PLUGIN(void);

void PLUGIN(void)
{
    COMPUTE(USUAL_WORK);
}
