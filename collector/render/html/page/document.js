// Lays out the report's sections, which are the terminal's. Nothing here decides what they say.
import { cssPercent, html } from "./dom.js";
import { capitalised } from "./format.js";
import { note, section, stateChip, tableOf } from "./widgets.js";

/** @import { Child } from "./dom.js" */
/** @import { NameLink } from "./flow.js" */

/** By the letters in report/document.h. @type {Record<string, string>} */
const COLUMN_CLASSES = { r: "number", b: "meter", s: "state" };

const VERDICT_SIGNS = new Map([
    ["faster", "▼"],
    ["slower", "▲"],
    ["unchanged", "="],
]);

/** @param {Span} span */
function styled([text, style]) {
    return style ? html("span", { class: style }, text) : text;
}

/**
 * @param {Content} content
 * @param {Row} row
 * @param {string} columns
 * @param {NameLink} link
 */
function tableRows(content, { cells, notes, bar, name, isHeading }, columns, link) {
    const state =
        content.hasStates &&
        content.states.find((known) => columns[0] === "s" && known.name === cells[0][0])?.name;
    const main = columns.indexOf(columns.includes("n") ? "n" : "l");
    const parts = cells.map((cell, index) => {
        if (columns[index] === "s" && !content.hasStates) return null;
        const kind = index === main ? "wide" : COLUMN_CLASSES[columns[index]];
        if (isHeading) return html("th", { scope: "col", class: kind }, capitalised(cell[0]));
        const style = `width: ${cssPercent(bar)}; background: var(--${state || "soft"})`;
        return html(
            "td",
            { class: kind },
            kind === "meter"
                ? html("span", { style })
                : kind === "state" && state
                  ? stateChip(state)
                  : kind === "wide" && name
                    ? link({ name, where: cell[0] })
                    : styled(cell),
        );
    });
    const details = notes.map((text) => html("p", { class: "details" }, text));
    return [
        html("tr", {}, parts),
        notes.length > 0 &&
            html("tr", { class: "notes" }, html("td", { colspan: cells.length }, details)),
    ];
}

/**
 * @param {Content} content
 * @param {Block} block
 * @param {NameLink} link
 * @returns {Child}
 */
export function drawBlock(content, { kind, spans, columns, rows }, link) {
    const [first, second, third] = spans.map(([text]) => text);
    switch (kind) {
        case "outcome":
            return html(
                "h1",
                {},
                html("span", { class: "metric" }, `${first} `),
                second,
                third && html("span", { class: "change" }, " ", third.replace("-", "−")),
            );
        case "verdict": {
            const sign = html("span", { "aria-hidden": true }, VERDICT_SIGNS.get(first) ?? "?");
            return html(
                "div",
                {},
                html("p", { class: `verdict ${first}` }, sign, capitalised(first)),
                html("p", { class: "prose" }, second),
            );
        }
        case "table": {
            const [head, body] = [true, false].map((heading) =>
                rows
                    .filter((row) => row.isHeading === heading)
                    .flatMap((row) => tableRows(content, row, columns, link)),
            );
            return tableOf(head, html("tbody", {}, body));
        }
        case "note":
            return note(spans.map(styled));
        default:
            return html("p", { class: kind === "paragraph" ? "prose" : kind }, spans.map(styled));
    }
}

/**
 * @param {Section} part
 * @param {Child[]} children
 */
export function drawSection({ id, title, subtitle }, children) {
    return title
        ? section(id, title, subtitle && capitalised(subtitle), children)
        : html("section", { id, "aria-label": capitalised(id) }, children);
}
