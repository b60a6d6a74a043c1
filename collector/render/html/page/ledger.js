// The ledgers as stacked bars.
import { cssPercent, html } from "./dom.js";
import { SIDE_NAMES, formatDuration } from "./format.js";

/** @param {Content} content */
export function ledgerBars(content) {
    const ledgers = content.sides.map((side) => side.ledger ?? []);
    const totals = ledgers.map((ledger) => ledger.reduce((sum, seconds) => sum + seconds, 0));
    const longest = Math.max(...totals);
    const bars = ledgers.flatMap((ledger, side) => {
        const segments = content.states.map(({ name }, state) => {
            const seconds = ledger[state];
            const style = `width: ${cssPercent(seconds / longest)}; background: var(--${name}); color: var(--on-${name})`;
            const title = `${name}: ${formatDuration(seconds)}`;
            return seconds > 0 && html("span", { style, title }, html("span", {}, name));
        });
        return [
            html("b", {}, ledgers.length > 1 ? SIDE_NAMES[side] : "All"),
            html("div", { class: "stack" }, segments),
            html("span", { class: "number" }, formatDuration(totals[side])),
        ];
    });
    return html("div", { class: "ledger-bars", "aria-hidden": true }, bars);
}
