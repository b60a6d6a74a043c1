#include "report/sum_cells.h"

#include "base/format.h"
#include "base/name.h"

struct sum_cells sum_cells_of_side(const struct breakdown *breakdown, const struct sum *sum,
                                   enum side side)
{
    double share = sum->share[side];
    if (sum->value[side] == 0)
        return (struct sum_cells){0};
    return (struct sum_cells){
        .first = format_weight(sum->value[side], breakdown->profiles[side]->unit),
        .second = share < 0 ? name_printf("-%s", format_share(-share)) : format_share(share),
    };
}

static const char *side_cell(const struct breakdown *breakdown, const struct sum *sum,
                             enum side side)
{
    struct sum_cells cells = sum_cells_of_side(breakdown, sum, side);
    return (breakdown->options.relative ? cells.second : cells.first) ?: "0";
}

static const char *change_cell(const struct breakdown *breakdown, const struct sum *sum)
{
    const char *change = breakdown->options.relative
                             ? name_printf("%+.1f pt", 100 * sum->change)
                             : format_weight_change(sum->change, breakdown->profiles[SIDE_A]->unit);
    return sum->mark == MARK_NOISE ? name_printf("~%s", change) : change;
}

static enum style style_of(const struct sum *sum)
{
    if (sum->mark != MARK_BEYOND_NOISE)
        return sum->mark == MARK_NOISE ? STYLE_FAINT : STYLE_PLAIN;
    return sum->change < 0 ? STYLE_BETTER : STYLE_WORSE;
}

void sum_cells_style(struct table_row *row, unsigned first_column, struct sum_cells cells)
{
    row_cell(row, first_column + 2)->style = cells.style;
}

struct sum_cells sum_cells(const struct breakdown *breakdown, const struct sum *sum)
{
    if (!breakdown->profiles[SIDE_B] || sum->state_share == 0)
        return sum_cells_of_side(breakdown, sum, SIDE_A);
    return (struct sum_cells){side_cell(breakdown, sum, SIDE_A), side_cell(breakdown, sum, SIDE_B),
                              change_cell(breakdown, sum), style_of(sum)};
}

struct sum_cells sum_headings(bool two_sides, const char *name)
{
    if (!two_sides)
        return (struct sum_cells){name, "%", NULL, STYLE_PLAIN};
    return (struct sum_cells){name_printf("%s A", name), name_printf("%s B", name), "change",
                              STYLE_PLAIN};
}

const char *sum_state(const struct breakdown *breakdown, const struct sum *sum)
{
    /* Another profiler's file has one state, which is a guess from the kind of file. */
    if (sum->state_share == 0 || !profile_is_recording(breakdown->profiles[SIDE_A]))
        return NULL;
    const char *state = state_name(sum->state);
    return sum->state_share >= SHARE_NEARLY_ALL
               ? state
               : name_printf("%s %s", state, format_share(sum->state_share));
}
