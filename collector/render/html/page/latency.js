// The latencies of each op: their distribution, their tail and their percentiles.

import {
    chart,
    durationTick,
    linearScale,
    logScale,
    roundValues,
    tidyNumber,
    uprightGrid,
} from "./axis.js";
import { html, svg } from "./dom.js";
import { SIDE_NAMES, capitalised, formatChange, formatCount, formatDuration } from "./format.js";
import { legend, note, numberCell, plainTable } from "./widgets.js";

/** @import { Scale } from "./axis.js" */
/** @typedef {{ kind: string, buckets: number[][], count: number }} Curve */

const CURVES = { width: 520, height: 190, left: 52, right: 500, top: 8, bottom: 166 };
const LATENCY_BINS = 56;
const SHORTEST_LATENCY = 1e-9;

/** @param {number[]} domain */
function latencyTicks([low, high]) {
    const decades = Math.log10(high / low);
    if (decades < 1) return roundValues([low, high], 5).map((value) => durationTick(value, value));
    const factors = decades < 2.2 ? [1, 2, 5] : decades < 3.5 ? [1, 3] : [1];
    const values = [];
    for (let power = Math.floor(Math.log10(low)); power <= Math.log10(high); power++)
        values.push(...factors.map((factor) => factor * 10 ** power));
    return values
        .filter((value) => value >= low && value <= high)
        .map((value) => durationTick(value, value));
}

/**
 * @param {string} title
 * @param {string} caption
 * @param {SVGElement[]} shapes
 * @param {number[]} shares where to rule lines
 * @param {Scale} y
 */
function latencyChart(title, caption, shapes, shares, y) {
    const rules = shares.flatMap((share) => [
        svg("path", { class: "grid", d: `M${CURVES.left} ${y(share)}H${CURVES.right}` }),
        svg(
            "text",
            { x: CURVES.left - 6, y: y(share) + 4, "text-anchor": "end" },
            `${tidyNumber(100 * share)}%`,
        ),
    ]);
    return html(
        "figure",
        {},
        html("figcaption", {}, html("b", {}, `${title}. `), caption),
        chart(CURVES.width, CURVES.height, caption, rules, shapes),
    );
}

/**
 * A curve's share in each of the equal steps along the axis. A bucket is shared among those it spans.
 * @param {Curve} curve
 * @param {number[]} domain
 */
function binShares({ buckets, count }, domain) {
    const position = logScale(domain, [0, LATENCY_BINS]);
    const shares = new Array(LATENCY_BINS).fill(0);
    for (const [from, to, instances] of buckets) {
        const [start, end] = [position(from), position(to)];
        for (let bin = Math.floor(start); bin < Math.min(end, LATENCY_BINS); bin++)
            shares[bin] +=
                ((instances / count) * (Math.min(end, bin + 1) - Math.max(start, bin))) /
                (end - start);
    }
    return shares;
}

/**
 * @param {Curve[]} curves
 * @param {number[]} domain
 * @param {() => SVGElement[]} grid
 */
function distributionChart(curves, domain, grid) {
    const bins = curves.map((curve) => binShares(curve, domain));
    const heights = [0, Math.max(...bins.flat())];
    const y = linearScale(heights, [CURVES.bottom, CURVES.top]);
    const step = (CURVES.right - CURVES.left) / LATENCY_BINS;
    const areas = bins.map((shares, index) => {
        const steps = shares.map((share) => `V${y(share)}h${step}`).join("");
        return svg("path", {
            class: `curve area ${curves[index].kind}`,
            d: `M${CURVES.left} ${y(0)}${steps}V${y(0)}`,
        });
    });
    return latencyChart(
        "Distribution",
        "The share of instances at each latency.",
        [...grid(), ...areas],
        roundValues(heights, 5),
        y,
    );
}

/**
 * @param {Curve[]} curves
 * @param {Scale} x
 * @param {() => SVGElement[]} grid
 */
function tailChart(curves, x, grid) {
    const decades = Math.ceil(Math.log10(2 * Math.max(...curves.map((curve) => curve.count))));
    const floor = 10 ** -decades;
    const y = logScale([floor, 1], [CURVES.bottom, CURVES.top]);
    const lines = curves.map(({ kind, buckets, count }) => {
        let slower = count;
        const steps = buckets.map(([, to, instances]) => {
            slower -= instances;
            return `H${x(to)}V${y(Math.max(slower / count, floor))}`;
        });
        return svg("path", {
            class: `curve ${kind}`,
            d: `M${CURVES.left} ${y(1)}${steps.join("")}`,
        });
    });
    const shares = Array.from({ length: decades + 1 }, (_, decade) => 10 ** -decade);
    return latencyChart(
        "Tail",
        "The share of instances slower than each latency.",
        [...grid(), ...lines],
        shares,
        y,
    );
}

/** @param {Op} op */
function latencyCharts(op) {
    const curves = op.latencies.flatMap((latency, side) => {
        if (!latency) return [];
        const buckets = latency.buckets.map(([from, to, count]) => [
            Math.max(from, SHORTEST_LATENCY / 2),
            to,
            count,
        ]);
        const count = buckets.reduce((sum, bucket) => sum + bucket[2], 0);
        return { kind: side + 1 < op.latencies.length ? "before" : "after", buckets, count };
    });
    const ends = curves.flatMap(({ buckets }) => [buckets[0][0], buckets[buckets.length - 1][1]]);
    const domain = [Math.min(...ends) / 1.2, Math.max(...ends) * 1.2];
    const x = logScale(domain, [CURVES.left, CURVES.right]);
    const grid = () => uprightGrid(latencyTicks(domain), x, CURVES.top, CURVES.bottom);
    return html(
        "div",
        { class: "curves" },
        distributionChart(curves, domain, grid),
        tailChart(curves, x, grid),
    );
}

/**
 * @param {Op} op
 * @param {Latency} before
 * @param {Latency} after
 */
function latencyChangeRow(op, before, after) {
    const cells = op.verdicts.map((verdict, index) => {
        const change = after.statistics[index].seconds / before.statistics[index].seconds - 1;
        const text = Number.isFinite(change) ? formatChange(change) : "";
        if (verdict === "faster") return numberCell(`▼ ${text}`, "shrank");
        return verdict === "slower" ? numberCell(`▲ ${text}`, "grew") : numberCell(text, "steady");
    });
    return html("tr", {}, html("th", { scope: "row" }, "Change"), html("td"), cells);
}

/** @param {Op} op */
export function opCard(op) {
    const [before, after] = op.latencies;
    const statistics = (before ?? after)?.statistics;
    if (!statistics) return null;
    const labels = op.latencies.length > 1 ? SIDE_NAMES : [""];
    const rows = op.latencies.map(
        (latency, side) =>
            latency &&
            html(
                "tr",
                {},
                html("th", { scope: "row" }, labels[side]),
                numberCell(formatCount(latency.count)),
                latency.statistics.map(({ seconds, settled }) =>
                    numberCell(`${settled ? "" : "*"}${formatDuration(seconds)}`),
                ),
            ),
    );
    if (before && after) rows.push(latencyChangeRow(op, before, after));
    const keys = SIDE_NAMES.map((name) => [
        html("span", { class: `key ${name.toLowerCase()}` }),
        name,
    ]);
    const unsettled = op.latencies.some((latency) =>
        latency?.statistics.some(({ settled }) => !settled),
    );
    return html(
        "div",
        { class: "card" },
        html(
            "div",
            { class: "card-head" },
            html("h3", {}, html("code", {}, op.name)),
            labels.length > 1 && legend(keys),
        ),
        latencyCharts(op),
        plainTable(["", ">Count per run", ...statistics.map(({ name }) => `>${name}`)], rows),
        note(
            unsettled && "* Too few instances to tell. ",
            before && after && "A grey change could be noise.",
        ),
        op.latencies.map(
            (latency, side) =>
                latency &&
                html(
                    "p",
                    { class: "prose" },
                    labels[side]
                        ? `${labels[side]}, ${latency.tail}.`
                        : `${capitalised(latency.tail)}.`,
                ),
        ),
    );
}
