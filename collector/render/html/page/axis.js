// Scales and ticks for the charts.

import { svg } from "./dom.js";
import { durationUnit } from "./format.js";

/** @typedef {{ value: number, label: string }} Tick */
/** @typedef {(value: number) => number} Scale */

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
 * Upright grid lines, labelled below.
 * @param {Tick[]} ticks
 * @param {Scale} x
 * @param {number} top
 * @param {number} bottom
 */
export function uprightGrid(ticks, x, top, bottom) {
    return ticks.flatMap(({ value, label }) => [
        svg("line", { class: "grid", x1: x(value), x2: x(value), y1: top, y2: bottom }),
        svg("text", { x: x(value), y: bottom + 15, "text-anchor": "middle" }, label),
    ]);
}

/**
 * @param {number} width
 * @param {number} height
 * @param {string} description
 * @param {(SVGElement | SVGElement[])[]} shapes
 */
export function chart(width, height, description, ...shapes) {
    const viewBox = `0 0 ${width} ${height}`;
    return svg(
        "svg",
        { class: "chart", viewBox, role: "img", "aria-label": description },
        ...shapes,
    );
}
