// The sortable table of functions. A row opens to show its callers and callees.

import { html, refill } from "./dom.js";
import { SIDE_NAMES, capitalised, formatCount, formatShare } from "./format.js";
import { sumFunctions, sumNeighbours } from "./function_sums.js";
import { button, note, numberCell, plainTable, stateChip } from "./widgets.js";

/** @import { FunctionSum } from "./function_sums.js" */
/** @import { Tally } from "./paths.js" */
/** @import { View } from "./view.js" */
/** @typedef {{ label: string, key: (sum: FunctionSum) => number | string }} Column */

const FIRST_ROWS = 15;
const MORE_ROWS = 100;
const MOST_NEIGHBOURS = 12;
const EXTENTS = /** @type {const} */ (["self", "total"]);

/**
 * A change has a colour and a sign only if findings make up most of it.
 * @param {View} view
 * @param {Tally} tally
 */
function changeCell(view, tally) {
    const [before, after] = view.values(tally);
    const { fell, rose } = view.counted(tally);
    const counts = after < before ? fell > 0 : after > before && rose > 0;
    const [kind, sign] = !counts
        ? ["steady", ""]
        : after < before
          ? ["shrank", "▼ "]
          : ["grew", "▲ "];
    return numberCell(sign + view.formatChange(after - before), kind);
}

/** @param {View} view */
function figureLabels(view) {
    return view.compares
        ? [...SIDE_NAMES, "Change"]
        : [view.content.unit === "seconds" ? "Time" : "Amount", "Share"];
}

/**
 * @param {View} view
 * @param {Tally} tally
 */
function figureCells(view, tally) {
    if (!tally.before && !tally.after)
        return figureLabels(view).map(() => numberCell("·", "steady"));
    const values = view.values(tally).map((value) => numberCell(view.format(value)));
    if (view.compares) return [...values, changeCell(view, tally)];
    return [values[0], numberCell(formatShare(tally.before / (view.whole.before || 1)))];
}

/**
 * @param {View} view
 * @returns {Column[]}
 */
function tableColumns(view) {
    const figures = EXTENTS.flatMap((extent) =>
        figureLabels(view).map((label, index) => ({
            label,
            key: (/** @type {FunctionSum} */ sum) => {
                const [before, after] = view.values(sum[extent]);
                return -[before, after, Math.abs(after - before)][index];
            },
        })),
    );
    return [
        { label: capitalised(view.content.frameKind), key: (sum) => view.table.names[sum.name] },
        { label: "Main state", key: (sum) => sum.total.mainState() },
        ...figures,
    ];
}

export class FunctionTable {
    shown = FIRST_ROWS;
    inverted = false;
    /** The name whose callers and callees are showing, or −1. */
    opened = -1;
    /** @type {FunctionSum[]} */
    rows = [];

    body = html("tbody");
    count = note();
    more = button("Show more", "", () => this.showMore());

    /** @param {View} view */
    constructor(view) {
        this.view = view;
        this.sums = sumFunctions(view.table, view.entries);
        this.columns = tableColumns(view);
        this.sortedBy = view.compares ? 4 : 2;
        this.headings = this.columns.map(({ label }, index) =>
            html(
                "th",
                { scope: "col", class: index < 2 ? null : "number" },
                button(label, "sorts", () => this.sortBy(index)),
            ),
        );
        const groups = ["Self", "Total, with callees"].map((label) =>
            html(
                "th",
                { scope: "colgroup", colspan: figureLabels(view).length },
                html("span", {}, label),
            ),
        );
        const head = html(
            "thead",
            {},
            html("tr", { class: "groups" }, html("td", { colspan: 2 }), groups),
            html("tr", {}, this.headings),
        );
        this.element = html(
            "div",
            {},
            html(
                "div",
                { class: "scrolls" },
                html("table", { class: "functions" }, head, this.body),
            ),
            html("div", { class: "table-foot" }, this.count, this.more),
        );
        view.listeners.push((change) => {
            if (change === "states") this.sums = sumFunctions(view.table, view.entries);
            this.sort();
        });
        this.sort();
    }

    /** @param {number} column */
    sortBy(column) {
        this.inverted = column === this.sortedBy && !this.inverted;
        this.sortedBy = column;
        this.sort();
    }

    sort() {
        const { matches } = this.view;
        const { key } = this.columns[this.sortedBy];
        const order = this.inverted ? -1 : 1;
        this.rows = this.sums
            .filter((sum) => !matches || matches[sum.name])
            .map((sum) => ({ sum, key: key(sum), total: sum.total.before + sum.total.after }))
            .sort((a, b) => (a.key < b.key ? -order : a.key > b.key ? order : b.total - a.total))
            .map(({ sum }) => sum);
        for (const heading of this.headings) heading.removeAttribute("aria-sort");
        const ascending = this.sortedBy < 2 !== this.inverted;
        this.headings[this.sortedBy].setAttribute(
            "aria-sort",
            ascending ? "ascending" : "descending",
        );
        this.draw();
    }

    showMore() {
        const first = this.rows[this.shown];
        this.shown += MORE_ROWS;
        this.draw();
        this.focus(first.name);
    }

    /** Opens a row, or closes it if it is open. @param {number} name */
    toggle(name) {
        this.opened = name === this.opened ? -1 : name;
        this.draw();
        this.focus(name);
    }

    /** @param {number} name */
    focus(name) {
        const target = this.body.querySelector(`[data-name="${name}"]`);
        if (target instanceof HTMLElement) target.focus();
    }

    draw() {
        const rows = this.rows.slice(0, this.shown);
        // A caller or callee that was followed may lie outside the search, or far down.
        const opened = this.sums.find((sum) => sum.name === this.opened);
        if (opened && !rows.includes(opened)) rows.push(opened);
        refill(
            this.body,
            rows.flatMap((sum) => [this.row(sum), sum === opened && this.neighbours(sum)]),
        );

        const shown = formatCount(Math.min(this.shown, this.rows.length));
        const matching = this.view.matches ? " that match the search" : "";
        refill(this.count, `${shown} of ${formatCount(this.rows.length)}${matching}`);
        this.more.hidden = this.shown >= this.rows.length;
    }

    /** @param {FunctionSum} sum */
    row(sum) {
        const { view } = this;
        const label = view.table.names[sum.name];
        const opener = button(label, "name opens", () => this.toggle(sum.name));
        opener.setAttribute("aria-expanded", `${sum.name === this.opened}`);
        opener.dataset.name = `${sum.name}`;
        return html(
            "tr",
            {},
            html("th", { scope: "row", class: "clipped", title: label }, opener),
            html("td", {}, stateChip(view.content.states[sum.total.mainState()].name)),
            EXTENTS.flatMap((extent) => figureCells(view, sum[extent])),
        );
    }

    /** @param {FunctionSum} sum */
    neighbours(sum) {
        const { view } = this;
        const lists = Object.entries({ Callers: -1, Callees: 1 }).map(([title, step]) => {
            const all = sumNeighbours(view.table, view.entries, sum.name, step);
            const rows = all.slice(0, MOST_NEIGHBOURS).map(([name, tally]) => {
                const label = view.table.names[name];
                const link = button(label, "name", () => this.toggle(name));
                return html(
                    "tr",
                    {},
                    html("td", { class: "clipped", title: label }, link),
                    figureCells(view, tally),
                );
            });
            const rest = all.length - rows.length;
            return html(
                "div",
                { role: "group", "aria-label": title },
                plainTable([title, ...figureLabels(view).map((label) => `>${label}`)], rows),
                !all.length && note("None"),
                rest > 0 && note(`And ${formatCount(rest)} smaller`),
            );
        });
        const cell = html("td", { colspan: this.columns.length }, html("div", {}, lists));
        return html("tr", { class: "neighbours" }, cell);
    }
}
