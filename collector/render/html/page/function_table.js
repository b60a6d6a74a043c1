// The sortable table of functions. A row opens to show its callers and callees.

import { html } from "./dom.js";
import { SIDE_NAMES, capitalised, formatShare } from "./format.js";
import { sumFunctions, sumNeighbours } from "./function_sums.js";
import { button, note, paged, stateChip, tableOf } from "./widgets.js";

/** @import { FunctionSum } from "./function_sums.js" */
/** @import { Tally } from "./paths.js" */
/** @import { View } from "./view.js" */
/** @typedef {{ label: string, kind: string, key: (sum: FunctionSum) => number | string }} Column */

const FIRST_ROWS = 15;
const FIRST_NEIGHBOURS = 12;
const EXTENTS = /** @type {const} */ (["self", "total"]);

/** @type {(text: string, kind?: string) => HTMLElement} */
const numberCell = (text, kind = "") => html("td", { class: `number ${kind}` }, text);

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
            kind: "number",
            key: (/** @type {FunctionSum} */ sum) => {
                const [before, after] = view.values(sum[extent]);
                return -[before, after, Math.abs(after - before)][index];
            },
        })),
    );
    /** @type {Column[]} */
    const words = [
        {
            label: capitalised(view.content.frameKind),
            kind: "wide",
            key: (sum) => view.table.names[sum.name],
        },
        { label: "Main state", kind: "state", key: (sum) => sum.total.mainState() },
    ];
    return [...words.slice(0, view.content.hasStates ? 2 : 1), ...figures];
}

export class FunctionTable {
    inverted = false;
    /** By name: a row, and under it its callers and callees if it is open. @type {Map<number, HTMLElement>} */
    drawn = new Map();

    /** @param {View} view */
    constructor(view) {
        this.view = view;
        this.sums = sumFunctions(view.table, view.entries);
        this.columns = tableColumns(view);
        const words = this.columns.findIndex(({ kind }) => kind === "number");
        this.sortedBy = words + (view.compares ? 2 : 0);
        this.headings = this.columns.map(({ label, kind }, index) =>
            html(
                "th",
                { scope: "col", class: kind },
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
        this.table = tableOf([
            html("tr", { class: "groups" }, html("td", { colspan: words }), groups),
            html("tr", {}, this.headings),
        ]);
        this.table.className = "functions";
        this.element = html("div", {}, this.table, html("div"));
        view.listeners.push((change) => {
            if (change === "states") this.sums = sumFunctions(view.table, view.entries);
            if (change !== "search") this.drawn.clear();
            this.draw();
        });
        this.draw();
    }

    /** @param {number} column */
    sortBy(column) {
        this.inverted = column === this.sortedBy && !this.inverted;
        this.sortedBy = column;
        this.draw();
    }

    draw() {
        const { matches } = this.view;
        const { key, kind } = this.columns[this.sortedBy];
        const order = this.inverted ? -1 : 1;
        const rows = this.sums
            .filter((sum) => !matches || matches[sum.name])
            .map((sum) => ({ sum, key: key(sum), total: sum.total.before + sum.total.after }))
            .sort((a, b) => (a.key < b.key ? -order : a.key > b.key ? order : b.total - a.total));
        for (const heading of this.headings) heading.removeAttribute("aria-sort");
        const direction = (kind === "number") === this.inverted ? "ascending" : "descending";
        this.headings[this.sortedBy].setAttribute("aria-sort", direction);
        for (const body of [...this.table.tBodies]) body.remove();
        const words = matches ? "that match the search" : "";
        this.element.lastChild?.replaceWith(
            paged(this.table, rows, FIRST_ROWS, ({ sum }) => this.row(sum), words),
        );
    }

    /** @param {FunctionSum} sum */
    row(sum) {
        const { view } = this;
        const known = this.drawn.get(sum.name);
        if (known) return known;
        const opener = button(view.table.names[sum.name], "name opens", () => {
            const open = body.children[1];
            if (open) open.remove();
            else body.append(this.neighbours(sum));
            opener.setAttribute("aria-expanded", `${!open}`);
        });
        opener.setAttribute("aria-expanded", "false");
        const state = view.mainState(sum.total);
        const cells = [
            html("th", { scope: "row", class: "wide" }, opener),
            state && html("td", { class: "state" }, stateChip(state)),
            ...EXTENTS.flatMap((extent) => figureCells(view, sum[extent])),
        ];
        const body = html("tbody", {}, html("tr", {}, cells));
        this.drawn.set(sum.name, body);
        return body;
    }

    /** Opens a row, which may lie outside the search or further down than is shown. @param {number} name */
    follow(name) {
        const [body] = this.sums.filter((sum) => sum.name === name).map((sum) => this.row(sum));
        if (!body.isConnected) this.table.append(body);
        const opener = body.querySelector("button");
        if (body.children.length === 1) opener?.click();
        opener?.focus();
    }

    /** @param {FunctionSum} sum */
    neighbours(sum) {
        const { view } = this;
        const lists = Object.entries({ Callers: -1, Callees: 1 }).map(([title, step]) => {
            const all = sumNeighbours(view.table, view.entries, sum.name, step);
            const head = [title, ...figureLabels(view)].map((label, index) =>
                html("th", { scope: "col", class: index ? "number" : "wide" }, label),
            );
            const body = html("tbody");
            const foot = paged(body, all, FIRST_NEIGHBOURS, ([name, tally]) => {
                const link = button(view.table.names[name], "name", () => this.follow(name));
                return html(
                    "tr",
                    {},
                    html("td", { class: "wide" }, link),
                    figureCells(view, tally),
                );
            });
            const table = tableOf([html("tr", {}, head)], body);
            return html(
                "div",
                { role: "group", "aria-label": title },
                table,
                all.length ? foot : note("None"),
            );
        });
        const cell = html("td", { colspan: this.columns.length }, html("div", {}, lists));
        return html("tr", { class: "neighbours" }, cell);
    }
}
