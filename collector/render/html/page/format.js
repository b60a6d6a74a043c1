// Numbers as base/format.c writes them, for the sums that only the page knows.

export const SIDE_NAMES = ["Before", "After"];

const WHOLE_NUMBERS = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/** @param {number} count */
export function formatCount(count) {
    return Math.abs(count) < 9.95 ? `${Number(count.toPrecision(2))}` : WHOLE_NUMBERS.format(count);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function formatCounted(count, noun) {
    return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} value */
function threeDigits(value) {
    const size = Math.abs(value);
    if (size >= 999.5) return formatCount(value);
    return value.toFixed(size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2);
}

/**
 * @param {number} seconds
 * @returns {[number, string]} how many of the unit that suits make a second, and its name
 */
export function durationUnit(seconds) {
    const units = ["s", "ms", "µs", "ns"];
    let unit = 0;
    while (unit + 1 < units.length && Math.abs(seconds) * 1000 ** unit < 0.9995) unit++;
    return [1000 ** unit, units[unit]];
}

/** @param {number} seconds */
export function formatDuration(seconds) {
    const [factor, unit] = durationUnit(seconds);
    return seconds === 0 ? "0" : `${threeDigits(seconds * factor)} ${unit}`;
}

/** @param {number} bytes */
function formatBytes(bytes) {
    const units = ["B", "KiB", "MiB", "GiB", "TiB"];
    let unit = 0;
    while (unit + 1 < units.length && Math.abs(bytes) >= 1024 ** (unit + 1)) unit++;
    return `${unit ? threeDigits(bytes / 1024 ** unit) : formatCount(bytes)} ${units[unit]}`;
}

/**
 * @param {number} weight
 * @param {string} unit
 */
export function formatWeight(weight, unit) {
    if (unit === "seconds") return formatDuration(weight);
    return unit === "bytes" ? formatBytes(weight) : formatCount(weight);
}

/** Only exactly none and all are "0%" and "100%". @param {number} share */
export function formatShare(share) {
    const percent = 100 * share;
    if (percent > 0 && percent < 0.05) return "<0.1%";
    if (percent >= 99.5 && percent < 100 - 1e-4) return `${Math.min(percent, 99.9).toFixed(1)}%`;
    return `${percent.toFixed(percent !== 0 && Math.abs(percent) < 0.95 ? 1 : 0)}%`;
}

/**
 * @param {number} change
 * @param {(size: number) => string} format
 */
export function formatSigned(change, format) {
    return `${change > 0 ? "+" : change < 0 ? "−" : ""}${format(Math.abs(change))}`;
}

/** −0.02 is "−2.0%". @param {number} change */
export function formatChange(change) {
    return formatSigned(change, (size) =>
        size < 0.0995 ? `${(100 * size).toFixed(1)}%` : formatShare(size),
    );
}

/** @param {string} text */
export function capitalised(text) {
    return text.charAt(0).toUpperCase() + text.slice(1);
}

/** What weights are: "thread time per run". @param {Content} content */
export function measureWords(content) {
    return `${content.weightNoun} ${content.basis}`;
}
