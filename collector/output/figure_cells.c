#include "output/figure_cells.h"

#include "base/format.h"
#include "base/name.h"

#define NEARLY_ALL 0.95

struct figure_cells figure_cells_of_side(const struct breakdown *breakdown,
                                         const struct figure *figure, enum side side)
{
    double share = figure->share[side];
    if (figure->value[side] == 0)
        return (struct figure_cells){0};
    return (struct figure_cells){
        .first = format_weight(figure->value[side], breakdown->profiles[side]->unit),
        .second = share < 0 ? name_printf("-%s", format_share(-share)) : format_share(share),
    };
}

static const char *side_cell(const struct breakdown *breakdown, const struct figure *figure,
                             enum side side)
{
    struct figure_cells cells = figure_cells_of_side(breakdown, figure, side);
    return (breakdown->options.relative ? cells.second : cells.first) ?: "0";
}

static const char *change_cell(const struct breakdown *breakdown, const struct figure *figure,
                               const struct terminal *terminal)
{
    const char *change =
        breakdown->options.relative
            ? name_printf("%+.1f pt", 100 * figure->change)
            : format_weight_change(figure->change, breakdown->profiles[SIDE_A]->unit);
    if (figure->mark == MARK_NOISE)
        return terminal_styled(terminal, STYLE_FAINT, name_printf("~%s", change));
    if (figure->mark == MARK_UNTESTED)
        return change;
    return terminal_styled(terminal, figure->change < 0 ? STYLE_BETTER : STYLE_WORSE, change);
}

struct figure_cells figure_cells(const struct breakdown *breakdown, const struct figure *figure,
                                 const struct terminal *terminal)
{
    if (!breakdown->profiles[SIDE_B] || figure->state_share == 0)
        return figure_cells_of_side(breakdown, figure, SIDE_A);
    return (struct figure_cells){side_cell(breakdown, figure, SIDE_A),
                                 side_cell(breakdown, figure, SIDE_B),
                                 change_cell(breakdown, figure, terminal)};
}

struct figure_cells figure_headings(bool two_sides, const char *name)
{
    if (!two_sides)
        return (struct figure_cells){name, "%", NULL};
    return (struct figure_cells){name_printf("%s A", name), name_printf("%s B", name), "change"};
}

const char *figure_state(const struct breakdown *breakdown, const struct figure *figure)
{
    /* Another profiler's file has one state, which is a guess from the kind of file. */
    if (figure->state_share == 0 || !profile_is_recording(breakdown->profiles[SIDE_A]))
        return NULL;
    const char *state = state_name(figure->state);
    return figure->state_share >= NEARLY_ALL
               ? state
               : name_printf("%s %s", state, format_share(figure->state_share));
}
