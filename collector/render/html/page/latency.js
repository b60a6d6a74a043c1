// The latencies of each op: their distribution and their tail, over the report's figures.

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
import { SIDE_NAMES } from "./format.js";
import { legend, paged } from "./widgets.js";

/** @import { Scale } from "./axis.js" */
/** @import { Child } from "./dom.js" */
/** @typedef {{ kind: string, buckets: number[][], count: number }} Curve */

const CURVES = { height: 190, left: 60, right: 20, top: 8, bottom: 166 };
const FIRST_OPS = 5;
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
 * @param {number[]} domain
 * @param {number[]} shares where to rule lines
 * @param {Scale} y
 * @param {(x: Scale) => SVGElement[]} draw
 */
function latencyChart(title, caption, domain, shares, y, draw) {
    const picture = chart(CURVES.height, caption, (width) => {
        const { left, right, top, bottom } = CURVES;
        const x = logScale(domain, [left, width - right]);
        const rules = shares.flatMap((share) => [
            svg("path", { class: "grid", d: `M${left} ${y(share)}H${width - right}` }),
            svg(
                "text",
                { x: left - 6, y: y(share) + 2, "text-anchor": "end" },
                `${tidyNumber(100 * share)}%`,
            ),
        ]);
        return [...rules, ...uprightGrid(latencyTicks(domain), x, top, bottom), ...draw(x)];
    });
    return html(
        "figure",
        {},
        html("figcaption", {}, html("b", {}, `${title}. `), caption),
        picture,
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
 */
function distributionChart(curves, domain) {
    const bins = curves.map((curve) => binShares(curve, domain));
    const heights = [0, Math.max(...bins.flat())];
    const y = linearScale(heights, [CURVES.bottom, CURVES.top]);
    const caption = "The share of instances at each latency.";
    return latencyChart("Distribution", caption, domain, roundValues(heights, 5), y, (x) =>
        bins.map((shares, index) => {
            const step = (x(domain[1]) - CURVES.left) / LATENCY_BINS;
            const steps = shares.map((share) => `V${y(share)}h${step}`).join("");
            const d = `M${CURVES.left} ${y(0)}${steps}V${y(0)}`;
            return svg("path", { class: `curve area ${curves[index].kind}`, d });
        }),
    );
}

/**
 * @param {Curve[]} curves
 * @param {number[]} domain
 */
function tailChart(curves, domain) {
    const decades = Math.ceil(Math.log10(2 * Math.max(...curves.map((curve) => curve.count))));
    const floor = 10 ** -decades;
    const y = logScale([floor, 1], [CURVES.bottom, CURVES.top]);
    const shares = Array.from({ length: decades + 1 }, (_, decade) => 10 ** -decade);
    const caption = "The share of instances slower than each latency.";
    return latencyChart("Tail", caption, domain, shares, y, (x) =>
        curves.map(({ kind, buckets, count }) => {
            let slower = count;
            const steps = buckets.map(([, to, instances]) => {
                slower -= instances;
                return `H${x(to)}V${y(Math.max(slower / count, floor))}`;
            });
            const d = `M${CURVES.left} ${y(1)}${steps.join("")}`;
            return svg("path", { class: `curve ${kind}`, d });
        }),
    );
}

/** @param {number[][][]} sides each one's buckets */
function latencyCharts(sides) {
    const curves = sides.flatMap((all, side) => {
        const buckets = all.map(([from, ...rest]) => [from || SHORTEST_LATENCY / 2, ...rest]);
        const count = buckets.reduce((sum, bucket) => sum + bucket[2], 0);
        return count ? { kind: side + 1 < sides.length ? "before" : "after", buckets, count } : [];
    });
    const ends = curves.flatMap(({ buckets }) => [buckets[0][0], buckets[buckets.length - 1][1]]);
    const domain = [Math.min(...ends) / 1.2, Math.max(...ends) * 1.2];
    const charts = curves.length
        ? [distributionChart(curves, domain), tailChart(curves, domain)]
        : [];
    return html("div", { class: "curves" }, charts);
}

/**
 * @param {Op[]} ops
 * @param {(block: Block) => Child} draw
 */
export function opCards(ops, draw) {
    const list = html("div");
    const foot = paged(list, ops, FIRST_OPS, ({ name, buckets, sections }) => {
        const keys = SIDE_NAMES.map((side) => [
            html("span", { class: `key ${side.toLowerCase()}` }),
            side,
        ]);
        const title = html("h3", {}, html("code", {}, name));
        return html(
            "div",
            { class: "card" },
            html("div", { class: "card-head" }, title, buckets.length > 1 && legend(keys)),
            latencyCharts(buckets),
            sections[0].blocks.map(draw),
        );
    });
    return [list, foot];
}
