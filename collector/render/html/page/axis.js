// Scales and ticks for the charts.

import { html, refill, svg } from "./dom.js";
import { durationUnit } from "./format.js";

/** @import { Child } from "./dom.js" */
/** @typedef {{ value: number, label: string }} Tick */
/** @typedef {(value: number) => number} Scale */

/** The room that a label takes, in pixels. */
const TICK = { character: 7, gap: 10 };

/**
 * @param {number[]} domain
 * @param {number[]} range
 * @returns {Scale}
 */
export function linearScale([low, high], [from, to]) {
    return (value) => from + ((value - low) / (high - low || 1)) * (to - from);
}

/**
 * @param {number[]} domain
 * @param {number[]} range
 * @returns {Scale}
 */
export function logScale(domain, range) {
    const scale = linearScale(domain.map(Math.log), range);
    return (value) => scale(Math.log(value));
}

/**
 * Round numbers within a domain, at most `most` steps of them.
 * @param {number[]} domain
 * @param {number} most
 */
export function roundValues([low, high], most) {
    const least = (high - low) / most;
    if (!(least > 0)) return [low];
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
    const first = Math.ceil(low / step);
    return Array.from(
        { length: Math.floor(high / step) - first + 1 },
        (_, i) => (first + i) * step,
    );
}

/** Without the digits that binary fractions add. @param {number} value */
export function tidyNumber(value) {
    return `${Number(value.toPrecision(8))}`;
}

/**
 * @param {number} seconds
 * @param {number} unitOf a duration whose unit to use
 * @returns {Tick}
 */
export function durationTick(seconds, unitOf) {
    const [factor, unit] = durationUnit(unitOf);
    return { value: seconds, label: seconds ? `${tidyNumber(seconds * factor)} ${unit}` : "0" };
}

/**
 * Upright grid lines, with as many labels below as have room.
 * @param {Tick[]} ticks
 * @param {Scale} x
 * @param {number} top
 * @param {number} bottom
 */
export function uprightGrid(ticks, x, top, bottom) {
    const room = TICK.gap + TICK.character * Math.max(...ticks.map(({ label }) => label.length));
    const gaps = ticks.slice(1).map(({ value }, index) => x(value) - x(ticks[index].value));
    const stride = Math.max(Math.ceil(room / Math.min(...gaps)), 1);
    const zero = Math.max(
        ticks.findIndex(({ value }) => value === 0),
        0,
    );
    return ticks.flatMap(({ value, label }, index) => [
        svg("line", { class: "grid", x1: x(value), x2: x(value), y1: top, y2: bottom }),
        (index - zero) % stride === 0 &&
            svg("text", { x: x(value), y: bottom + 15, "text-anchor": "middle" }, label),
    ]);
}

/**
 * It is drawn anew for each size and never scaled, so that its text keeps its size.
 * @param {number | null} height null to leave it to the layout
 * @param {string} description
 * @param {(width: number, height: number) => Child[]} draw
 */
export function chart(height, description, draw) {
    const picture = svg("svg", { role: "img", "aria-label": description });
    const box = html("div", { class: "chart", style: height && `height: ${height}px` }, picture);
    new ResizeObserver(() =>
        refill(picture, box.clientWidth > 0 && draw(box.clientWidth, box.clientHeight)),
    ).observe(box);
    return box;
}
