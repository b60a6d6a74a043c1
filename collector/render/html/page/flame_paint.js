// The flame graph's colours, their legend, and the drawing of its boxes.

import { html } from "./dom.js";
import { measureWords } from "./format.js";
import { STANDING } from "./paths.js";
import { legend, stateChip, swatch } from "./widgets.js";

/** @import { Box } from "./flame_tree.js" */
/** @import { Tally } from "./paths.js" */
/** @import { View } from "./view.js" */

export const FLAME_ROW = 21;

/** The shares of a frame that must have changed for the second and third shade. */
const SHADE_STEPS = [0.15, 0.5];
const MIXED_RATIO = 0.25;
export const LEAST_LABEL_WIDTH = 28;
const LABEL_PADDING = 5;
const UNDERLINE = 3;
/** @type {Record<string, string>} */
const LABEL_SIGNS = { shrank: "▼ ", grew: "▲ ", mixed: "▼▲ " };

/**
 * "steady", "mixed", "shrank-1" to "grew-3", or with one side a state: each is a CSS variable.
 * @param {View} view
 * @param {Tally} tally
 */
function frameColour(view, tally) {
    if (!view.compares) return view.mainState(tally) ?? "plain";
    const { fell, rose, size } = view.counted(tally);
    const larger = Math.max(fell, rose);
    if (!larger) return "steady";
    if (Math.min(fell, rose) > MIXED_RATIO * larger) return "mixed";
    const shade = 1 + SHADE_STEPS.filter((step) => larger >= step * size).length;
    return `${fell > rose ? "shrank" : "grew"}-${shade}`;
}

/** What a change that is no finding is called. @param {View} view */
export function steadyWords(view) {
    return view.content.shift?.tested ? "within noise" : "small change";
}

/** What grey means. @param {View} view */
export function greyWords(view) {
    const some = view.content.paths.standings.some((standing) => standing >= STANDING.notCounted);
    return `${steadyWords(view)}${some ? ", or not counted" : ""}`;
}

/**
 * @param {View} view
 * @param {string} widths whose weight they are
 */
export function flameLegend(view, widths) {
    const { content, whole } = view;
    const measure = `${view.relative ? "share of " : ""}${measureWords(content)}`;
    const width = html("span", {}, html("b", {}, "Width "), `${measure}${widths}`);
    if (!view.compares) {
        const states = content.states.filter((_, state) => whole.byState[state] > 0);
        const key = [html("b", {}, "Main state"), ...states.map(({ name }) => stateChip(name))];
        return legend([width, ...(content.hasStates ? key : [])]);
    }
    /** @param {string} kind */
    const shades = (kind) =>
        html(
            "span",
            { class: "shades" },
            [1, 2, 3].map((shade) => swatch(`${kind}-${shade}`)),
        );
    const [first, second] = SHADE_STEPS.map((step) => `${100 * step}%`);
    return legend([
        [shades("shrank"), view.relative ? "▼ share fell" : "▼ shrank"],
        [shades("grew"), view.relative ? "▲ share rose" : "▲ grew"],
        [swatch("mixed"), "▼▲ both, within it"],
        [swatch("steady"), greyWords(view)],
        [html("b", {}, "Shade"), `changed by under ${first}, under ${second}, more`],
        width,
        !content.shift?.tested && "Without sample counts, no change was tested against noise.",
    ]);
}

/**
 * Underlines a box in which time shifted, in proportion to what fell and what rose.
 * @param {CanvasRenderingContext2D} context
 * @param {Box} box
 * @param {{ fell: number, rose: number }} counted
 * @param {(name: string) => string} colour
 */
function underlineShift(context, { x, width, row }, { fell, rose }, colour) {
    const y = (row + 1) * FLAME_ROW - 1 - UNDERLINE;
    const split = ((width - 1) * fell) / (fell + rose);
    context.fillStyle = colour("shrank-3");
    context.fillRect(x, y, split, UNDERLINE);
    context.fillStyle = colour("grew-3");
    context.fillRect(x + split, y, width - 1 - split, UNDERLINE);
}

/**
 * The end of a name says most, so a long one loses its namespaces before its tail.
 * @param {string} name
 * @param {number} columns
 */
function fitLabel(name, columns) {
    if (name.length <= columns) return name;
    const parts = name.replace(/<.*>/, "<…>").split("::");
    while (parts.length > 1 && parts.join("::").length > columns) parts.shift();
    const short = parts.join("::");
    return short.length <= columns ? short : `${short.slice(0, Math.max(columns - 1, 1))}…`;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {View} view
 * @param {Box[]} boxes
 */
export function paintFlame(canvas, view, boxes) {
    const height = FLAME_ROW * (1 + boxes.reduce((deepest, box) => Math.max(deepest, box.row), 0));
    canvas.style.height = `${height}px`;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const context = canvas.getContext("2d");
    if (!context) return;
    const style = getComputedStyle(canvas);
    /** @type {Record<string, string>} */
    const known = {};
    /** @param {string} name */
    const colour = (name) => (known[name] ??= style.getPropertyValue(`--${name}`));
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = `${style.fontSize} ${style.fontFamily}`;
    context.textBaseline = "middle";
    const columnWidth = context.measureText("m").width;

    for (const box of boxes) {
        const { frame, x, width, row } = box;
        const kind = frame ? frameColour(view, frame.tally) : "track";
        const y = row * FLAME_ROW;
        context.globalAlpha = view.matches && !view.matches[frame?.name ?? -1] ? 0.3 : 1;
        context.fillStyle = colour(kind === "mixed" ? "steady" : kind);
        context.fillRect(x, y, Math.max(width - 1, 1), FLAME_ROW - 1);
        if (frame && kind === "mixed")
            underlineShift(context, box, view.counted(frame.tally), colour);
        if (!frame || width < LEAST_LABEL_WIDTH) continue;

        const room = width - 2 * LABEL_PADDING;
        const columns = Math.floor(room / columnWidth);
        const sign = (columns > 10 && LABEL_SIGNS[kind.split("-")[0]]) || "";
        const label = sign + fitLabel(frame.label, columns - sign.length);
        const faded = context.globalAlpha < 1;
        context.globalAlpha = faded ? 0.55 : 1;
        context.fillStyle = (!faded && colour(`on-${kind}`)) || colour("ink");
        context.fillText(label, x + LABEL_PADDING, y + FLAME_ROW / 2, room);
    }
}
