/* Uses shiftprof.h. Built position-dependent, where a weak symbol would stay null. */
#include "scenario.h"

#include <shiftprof.h>

NAMED void stall(void)
{
    usleep(150000);
}

SCENARIO(tail)
{
    for (int i = 0; i < 300; i++) {
        shiftprof_label("shard", i % 3 ? "hot" : "cold");
        shiftprof_op request = shiftprof_op_begin("request"), parse = shiftprof_op_begin("parse");
        shiftprof_op_end(parse);
        if (i % 100 == 99)
            stall();
        shiftprof_op_end(request);
        shiftprof_work(2);
    }
    shiftprof_label("shard", NULL);
    usleep(200000);
}

static void *finish(void *op)
{
    usleep(20000);
    shiftprof_op_end(*(shiftprof_op *)op);
    return NULL;
}

SCENARIO(ends_elsewhere)
{
    shiftprof_op op = shiftprof_op_begin("handed over");
    join(spawn(finish, &op));
}

NAMED void outside_region(void)
{
    shiftprof_op_end(shiftprof_op_begin("request"));
    shiftprof_work(1000);
    COMPUTE(0.1);
    usleep(20000);
}

SCENARIO(region)
{
    outside_region();
    double start = wall();
    shiftprof_region_begin();
    shiftprof_op op = shiftprof_op_begin("request");
    work(USUAL_WORK);
    shiftprof_op_end(op);
    shiftprof_work(5);
    shiftprof_region_end();
    printf("{\"elapsed\": %f}\n", wall() - start);
    outside_region();
}

SCENARIOS_MAIN
