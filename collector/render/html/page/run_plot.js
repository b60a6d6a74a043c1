// The outcome of every run, and the interval on the change.

import { chart, durationTick, linearScale, roundValues, tidyNumber, uprightGrid } from "./axis.js";
import { html, svg } from "./dom.js";
import { SIDE_NAMES, formatChange, formatShare, formatSigned, formatWeight } from "./format.js";

/** @import { Scale } from "./axis.js" */

const PLOT = { left: 68, right: 24, row: 38, axis: 22 };
const JITTER = [0, -5, 5, -2.5, 2.5];

/**
 * From zero, unless there is a spread to look at and zero would hide it.
 * @param {Runs[]} groups
 */
function runsDomain(groups) {
    const sides = groups.flatMap((runs) => runs.values);
    const low = Math.min(...sides.flat());
    const high = Math.max(...sides.flat());
    if (low < high / 2 || sides.some((values) => values.length < 2)) return [0, high * 1.06];
    const margin = Math.max((high - low) / 8, high / 100);
    return [low - margin, high + margin];
}

/**
 * @param {Runs} runs
 * @param {string[]} labels
 * @param {number} top
 * @param {Scale} x
 */
function runRows(runs, labels, top, x) {
    /** @type {(side: number, run?: number) => number} */
    const y = (side, run = 0) => top + (side + 0.5) * PLOT.row + JITTER[run % JITTER.length];
    const [first, second] = runs.values;
    const pairs = (runs.paired && first.length > 1 ? first : []).map((value, run) =>
        svg("path", {
            class: "pair",
            d: `M${x(value)} ${y(0, run)}L${x(second[run])} ${y(1, run)}`,
        }),
    );
    const rows = runs.values.flatMap((values, side) => [
        svg("text", { class: "label", x: 0, y: y(side) + 4 }, labels[side]),
        svg("path", { class: "mean", d: `M${x(runs.means[side])} ${y(side) - 13}v26` }),
        ...values.map((value, run) =>
            svg(
                "circle",
                {
                    class: `run ${labels[side].toLowerCase()}`,
                    cx: x(value),
                    cy: y(side, run),
                    r: 4.5,
                },
                svg("title", {}, `Run ${run + 1}: ${formatWeight(value, runs.unit)}`),
            ),
        ),
    ]);
    return [...pairs, ...rows];
}

/**
 * @param {Runs} runs
 * @param {Runs | null} control
 */
export function runPlot(runs, control) {
    const domain = runsDomain(control ? [runs, control] : [runs]);
    const labels = runs.values.length > 1 ? SIDE_NAMES : ["Runs"];
    const bottom = (labels.length + (control ? 2 : 0)) * PLOT.row;
    const ticks = roundValues(domain, 6).map((value) =>
        runs.unit === "seconds"
            ? durationTick(value, domain[1])
            : { value, label: formatWeight(value, runs.unit) },
    );
    const spoken = runs.values.map(
        (all, side) => `${labels[side]}: ${all.map((value) => formatWeight(value, runs.unit))}`,
    );
    const key = [
        "A dot is a run, and a bar the mean.",
        runs.paired && runs.values[0].length > 1 && " Lines join pairs.",
        control && " Control pairs ran the first command twice.",
    ];
    return html(
        "figure",
        {},
        html("figcaption", {}, html("b", {}, "Every run. "), key),
        chart(bottom + PLOT.axis, spoken.join(". "), (width) => {
            const x = linearScale(domain, [PLOT.left, width - PLOT.right]);
            return [
                ...uprightGrid(ticks, x, 0, bottom),
                ...runRows(runs, labels, 0, x),
                ...(control ? runRows(control, ["Control", "Control"], 2 * PLOT.row, x) : []),
            ];
        }),
    );
}

/** @param {Outcome} outcome */
export function intervalPlot({ change, interval, minEffect, verdict }) {
    if (change === null || !interval) return null;
    const low = Math.min(interval[0], -minEffect);
    const high = Math.max(interval[1], minEffect);
    const domain = [low - (high - low) / 8, high + (high - low) / 8];
    const ticks = roundValues(domain, 6).map((value) => ({
        value,
        label: formatSigned(value, (size) => `${tidyNumber(100 * size)}%`),
    }));
    const y = PLOT.row / 2;
    const spoken = `${formatChange(change)}, between ${interval.map(formatChange).join(" and ")}`;
    return html(
        "figure",
        {},
        html(
            "figcaption",
            {},
            html("b", {}, "95% interval. "),
            `The band, ±${formatShare(minEffect)}, is too small to matter.`,
        ),
        chart(PLOT.row + PLOT.axis, spoken, (width) => {
            const x = linearScale(domain, [PLOT.left, width - PLOT.right]);
            const [from, to, least, most] = [...interval, -minEffect, minEffect].map(x);
            return [
                svg("rect", { class: "band", x: least, width: most - least, height: PLOT.row }),
                ...uprightGrid(ticks, x, 0, PLOT.row),
                svg("path", { class: "zero", d: `M${x(0)} 0v${PLOT.row}` }),
                svg("text", { class: "label", x: 0, y: y + 4 }, "Change"),
                svg(
                    "g",
                    { class: `interval ${verdict}` },
                    svg("path", { d: `M${from} ${y - 6}v12m0 -6H${to}m0 -6v12` }),
                    svg("circle", { cx: x(change), cy: y, r: 4 }),
                ),
            ];
        }),
    );
}
