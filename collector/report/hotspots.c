/* Where one side's time went. */
#include "report/sections.h"

#include "base/each.h"
#include "base/format.h"
#include "base/name.h"
#include "report/words.h"

#define ROW_SHARE 0.005 /* of the whole, for a hotspot to earn a row */

static void active_section(GPtrArray *document, const struct summary *summary)
{
    const struct profile *profile = summary->overview.profile;
    bool is_time = profile_is_in_seconds(profile);
    struct section *section =
        document_add_section(document, "hotspots",
                             is_time ? "Where threads worked or were held up"
                                     : name_printf("Where the %s went", profile->unit),
                             is_time ? name_printf("%s per run", weight_noun(profile)) : NULL);
    struct block *table = section_add_table(section, "snrrb");
    table_add_heading(table, "state", profile_frame_kind(profile), "own", "share");
    FOR_EACH (struct hotspot, hotspot, summary->active) {
        double weight = hotspot->amount[SIDE_A].weight, share = weight / summary->active_total;
        if (share < ROW_SHARE && hotspot != summary->active->pdata[0])
            break;
        struct table_row *row =
            table_add_row(table, state_name(hotspot->state), words_where(hotspot),
                          format_weight(weight, profile->unit), format_share(share));
        row->bar = share;
        row->function = hotspot->function;
        row_add_note(row, profile->column == VALUE_SECONDS ? words_details(hotspot) : NULL);
    }
    block_append(
        section_add_block(section, BLOCK_NOTE), STYLE_FAINT,
        name_printf("(shares are of %s)", format_amount(summary->active_total, profile->unit)));
}

static void parked_section(GPtrArray *document, const struct summary *summary)
{
    struct section *section = document_add_section(document, "parked", "Where threads were parked",
                                                   "waiting for work, a peer or a timer");
    struct block *table = NULL;
    FOR_EACH (struct hotspot, hotspot, summary->parked) {
        const struct amount *amount = &hotspot->amount[SIDE_A];
        if (amount->weight < ROW_SHARE * summary->overview.elapsed && !amount->still_waiting)
            continue;
        if (!table)
            table_add_heading(table = section_add_table(section, "snlnrl"), "state", "function",
                              "call", "threads", "time");
        table_add_row(table, state_name(hotspot->state), words_where(hotspot), hotspot->main->call,
                      words_threads(hotspot), format_duration(amount->weight),
                      amount->still_waiting ? "still waiting" : NULL);
    }
}

void hotspots_sections(GPtrArray *document, const struct summary *summary)
{
    if (summary->active->len)
        active_section(document, summary);
    parked_section(document, summary);
}
