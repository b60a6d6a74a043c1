#include "analysis/running_sum.h"

#include "analysis/noise.h"
#include "analysis/series.h"

#include <math.h>

#define FALSE_ALARM_CHANCE 0.05

/* Of the whole. Smaller changes are not tested. */
#define LEAST_SHARE 0.01

void running_sum_add(struct running_sum *sum, const struct site *site, struct site_source source)
{
    if (sum->last == site && sum->last_side == source.side)
        return;
    sum->last = site;
    sum->last_side = source.side;

    struct side_sum *side = &sum->sides[source.side];
    if (side->run != source.run) {
        side->sum += side->in_run;
        side->sum_of_squares += side->in_run * side->in_run;
        side->in_run = 0;
        side->run = source.run;
    }
    double weight = site->weight * source.scale;
    side->in_run += weight;
    if (site->samples > 0 && (!state_is_timed(site->state) || site->calls_estimated))
        side->sampling_variance += weight * weight / site->samples;
    sum->by_state[site->state] += fabs(weight);
}

/* A side's mean, with the variances of that mean. */
struct mean {
    double value, by_sampling, by_spread;
};

static struct mean mean_of(const struct running_sum *sum, const struct sum_context *context,
                           enum side which, bool as_share)
{
    const struct side_sum *side = &sum->sides[which];
    double runs = context->runs[which], whole = context->whole[which];
    if (!runs || whole == 0)
        return (struct mean){0};
    double mean = (side->sum + side->in_run) / runs, scale = as_share ? 1 / whole : 1;
    double squares = side->sum_of_squares + side->in_run * side->in_run - runs * mean * mean;
    return (struct mean){
        .value = mean * scale,
        .by_sampling = side->sampling_variance / (runs * runs) * scale * scale,
        .by_spread = runs > 1 ? fmax(squares, 0) / (runs - 1) / runs * scale * scale : 0,
    };
}

bool running_sum_is_large(const struct running_sum *sum, const struct sum_context *context)
{
    return fmax(mean_of(sum, context, SIDE_A, true).value,
                mean_of(sum, context, SIDE_B, true).value) >= LEAST_SHARE;
}

/* With repetitions it goes by Welch's method; without, by how far apart identical runs can be. */
static double margin_of(struct mean a, struct mean b, const struct sum_context *context)
{
    double chance = FALSE_ALARM_CHANCE / MAX(context->tests, 1), lesser = fmin(a.value, b.value);
    double sampling = estimate_margin(
        (struct estimate){0, sqrt(a.by_sampling + b.by_sampling), INFINITY}, chance);
    double runs_a = context->runs[SIDE_A], runs_b = context->runs[SIDE_B];
    if (runs_a < 2 || runs_b < 2)
        return hypot(sampling, ((context->relative ? FLOOR_EXPECTED : FLOOR_MACHINE) - 1) * lesser);
    double variance = a.by_spread + b.by_spread;
    double freedom =
        variance * variance /
        (a.by_spread * a.by_spread / (runs_a - 1) + b.by_spread * b.by_spread / (runs_b - 1));
    double spread =
        freedom > 0 ? estimate_margin((struct estimate){0, sqrt(variance), freedom}, chance) : 0;
    return hypot(fmax(spread, sampling), (FLOOR_EXPECTED - 1) * lesser);
}

static enum noise_mark mark_of(const struct running_sum *sum, const struct sum_context *context)
{
    if (!context->is_tested)
        return MARK_UNTESTED;
    struct mean a = mean_of(sum, context, SIDE_A, context->relative);
    struct mean b = mean_of(sum, context, SIDE_B, context->relative);
    double whole = context->relative ? 1 : fmax(context->whole[SIDE_A], context->whole[SIDE_B]);
    double size = fabs(b.value - a.value);
    return size >= LEAST_SHARE * whole && size > margin_of(a, b, context) ? MARK_BEYOND_NOISE
                                                                          : MARK_NOISE;
}

struct figure running_sum_figure(const struct running_sum *sum, const struct sum_context *context)
{
    struct figure figure = {.mark = mark_of(sum, context)};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        figure.value[side] = mean_of(sum, context, side, false).value;
        figure.share[side] = mean_of(sum, context, side, true).value;
    }
    const double *compared = context->relative ? figure.share : figure.value;
    figure.change = compared[SIDE_B] - compared[SIDE_A];

    double all = 0;
    for (enum state state = 0; state < STATE_COUNT; state++) {
        all += sum->by_state[state];
        if (sum->by_state[state] > sum->by_state[figure.state])
            figure.state = state;
    }
    figure.state_share = all > 0 ? sum->by_state[figure.state] / all : 0;
    return figure;
}
