// The ledgers: all of the threads' time, by state.

import { cssPercent, html } from "./dom.js";
import { SIDE_NAMES, formatDuration, formatShare, formatSigned } from "./format.js";
import { note, numberCell, plainTable, section, stateChip } from "./widgets.js";

/** @import { Child } from "./dom.js" */

/**
 * @param {Content} content
 * @param {Ledger[]} ledgers
 */
function ledgerBars(content, ledgers) {
    const longest = Math.max(...ledgers.map((ledger) => ledger.total));
    const bars = ledgers.flatMap((ledger, side) => {
        const segments = content.states.map(({ name }, state) => {
            const seconds = ledger.states[state];
            const style = `width: ${cssPercent(seconds / longest)}; background: var(--${name}); color: var(--on-${name})`;
            const title = `${name}: ${formatDuration(seconds)}`;
            return seconds > 0 && html("span", { style, title }, seconds > 0.08 * longest && name);
        });
        return [
            html("b", {}, ledgers.length > 1 ? SIDE_NAMES[side] : "All"),
            html("div", { class: "stack" }, segments),
            html("span", { class: "number" }, formatDuration(ledger.total)),
        ];
    });
    return html("div", { class: "ledger-bars", "aria-hidden": true }, bars);
}

/**
 * @param {Content} content
 * @param {Ledger[]} ledgers
 */
function ledgerTable(content, ledgers) {
    /** @type {(name: Child, meaning: string, seconds: number[], className?: string) => HTMLElement} */
    const row = (name, meaning, seconds, className) =>
        html(
            "tr",
            { class: className },
            html("th", { scope: "row" }, name),
            seconds.map((value) => numberCell(formatDuration(value))),
            numberCell(
                seconds.length > 1
                    ? formatSigned(seconds[1] - seconds[0], formatDuration)
                    : formatShare(seconds[0] / ledgers[0].total),
            ),
            html("td", { class: "wide details" }, meaning),
        );
    const rows = content.states.map(({ name, meaning }, state) => {
        const seconds = ledgers.map((ledger) => ledger.states[state]);
        return seconds.some(Boolean) && row(stateChip(name), meaning, seconds);
    });
    rows.push(
        row(
            "All",
            "",
            ledgers.map((ledger) => ledger.total),
            "total",
        ),
    );
    if (ledgers.every((ledger) => ledger.running !== null)) {
        const running = ledgers.map((ledger) => ledger.running ?? 0);
        const waiting = ledgers.map((ledger, side) => Math.max(ledger.total - running[side], 0));
        rows.push(
            row("running", "on a CPU, in any state", running),
            row("waiting", "off it", waiting),
        );
    }
    const figures = ledgers.length > 1 ? [">Before", ">After", ">Change"] : [">Time", ">Share"];
    return plainTable(["State", ...figures, ""], rows);
}

/** @param {Content} content */
export function ledgerSection(content) {
    const ledgers = content.sides.flatMap((side) => side.ledger ?? []);
    if (ledgers.length < content.sides.length) return null;
    const unused = content.states.filter((_, state) =>
        ledgers.every((ledger) => !ledger.states[state]),
    );
    return section(
        "ledger",
        "Ledger",
        `The time of all threads added up, ${content.basis}`,
        ledgerBars(content, ledgers),
        ledgerTable(content, ledgers),
        note(
            unused.length > 0 && `No time in ${unused.map(({ name }) => name).join(", ")}. `,
            content.allocations,
        ),
    );
}
