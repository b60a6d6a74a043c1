// Lays out the report's sections, which are the terminal's. Nothing here decides what they say.
import { cssPercent, html } from "./dom.js";
import { capitalised } from "./format.js";
import { note, section, stateChip } from "./widgets.js";

/** @import { Child } from "./dom.js" */
/** @import { NameLink } from "./flow.js" */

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
function tableRow(content, { cells, notes, bar, name, isHeading }, columns, link) {
    const noteColumn = columns.indexOf("n");
    const state = columns[0] === "s" ? cells[0][0] : "";
    const colour = content.states.some((known) => known.name === state) ? state : null;
    const parts = cells.map((cell, index) => {
        const numeric = columns[index] === "r" ? "number" : null;
        if (isHeading) return html("th", { scope: "col", class: numeric }, capitalised(cell[0]));
        if (columns[index] === "b") {
            const style = `width: ${cssPercent(bar)}; background: var(--${colour ?? "soft"})`;
            return html("td", { class: "meter" }, html("span", { style }));
        }
        if (index !== noteColumn)
            return html(
                "td",
                { class: numeric },
                index === 0 && colour ? stateChip(colour) : styled(cell),
            );
        const details = notes.map((text) => html("p", { class: "details" }, text));
        return html(
            "td",
            { class: "wide" },
            name ? link({ name, where: cell[0] }) : cell[0],
            details,
        );
    });
    return html("tr", {}, parts);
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
                    .map((row) => tableRow(content, row, columns, link)),
            );
            return html(
                "div",
                { class: "scrolls" },
                html("table", {}, html("thead", {}, head), html("tbody", {}, body)),
            );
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
