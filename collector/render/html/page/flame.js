// The flame graph: its canvas, its zoom, and a cursor that the pointer and the keyboard share.

import { html, refill } from "./dom.js";
import {
    FLAME_ROW,
    LEAST_LABEL_WIDTH,
    flameLegend,
    paintFlame,
    steadyWords,
} from "./flame_paint.js";
import { FlameTree, SHAPE } from "./flame_tree.js";
import { formatShare } from "./format.js";
import { button, onKeys, readout, stateChip } from "./widgets.js";

/** @import { Box, Frame } from "./flame_tree.js" */
/** @import { Tally } from "./paths.js" */
/** @import { View } from "./view.js" */

const SHAPE_WORDS = [", before", ", after", ", before and after together"];

/**
 * The part of a change that belongs to findings.
 * @param {View} view
 * @param {Tally} tally
 */
function countedWords(view, tally) {
    const { fell, rose } = view.counted(tally);
    return [
        fell > 0 && html("span", { class: "shrank" }, `▼ ${view.formatChange(-fell)}`),
        rose > 0 && html("span", { class: "grew" }, `▲ ${view.formatChange(rose)}`),
    ].filter(Boolean);
}

/**
 * @param {View} view
 * @param {Frame} frame
 */
function describeFrame(view, { label, tally }) {
    const state = view.mainState(tally);
    const share =
        Math.max(...tally.byState) / tally.byState.reduce((sum, weight) => sum + weight, 0);
    const counted = countedWords(view, tally);
    const lead = view.content.shift?.tested ? "beyond noise" : "untested";
    return [
        html("code", { title: label }, label),
        html(
            "p",
            {},
            html("b", {}, view.describe(tally)),
            view.compares &&
                html(
                    "span",
                    { class: "counted" },
                    counted.length
                        ? [lead, ...counted]
                        : tally.uncounted / (tally.after - tally.before) > 0.5
                          ? "not counted"
                          : steadyWords(view),
                ),
            state && share > 0 && html("span", {}, stateChip(state), ` ${formatShare(share)}`),
        ),
    ];
}

export class Flame {
    reversed = false;
    /** @type {Box[]} */
    boxes = [];

    canvas = html("canvas");
    outline = html("div", { class: "cursor" });
    readout = readout();
    legend = html("div");
    reset = button("Reset zoom", "", () => this.zoom(this.tree.root));
    surface = html(
        "div",
        {
            class: "flame",
            tabindex: 0,
            role: "application",
            "aria-label": "Flame graph. Arrow keys move, Enter zooms in, and Escape zooms out.",
        },
        this.canvas,
        this.outline,
    );

    /** @param {View} view */
    constructor(view) {
        this.view = view;
        this.shape = view.compares ? SHAPE.both : SHAPE.before;
        this.tree = new FlameTree(view, this.shape, this.reversed);
        this.zoomed = this.cursor = this.tree.root;
        this.element = html("div", { class: "card" }, this.readout, this.surface, this.legend);
        view.listeners.push((change) => {
            if (change === "states") this.rebuild();
            else if (change === "sought") this.reveal(view.sought);
            else this.draw();
        });
        document.addEventListener("themechange", () => this.draw());
        // Drawing changes the canvas's height, so only its width is watched.
        new ResizeObserver(() => this.draw()).observe(this.surface.appendChild(html("div")));
        this.listen();
    }

    listen() {
        this.canvas.addEventListener("pointermove", (event) => this.point(this.frameAt(event)));
        this.canvas.addEventListener("click", (event) => this.zoom(this.frameAt(event)));
        onKeys(this.surface, {
            ArrowUp: () => this.stepUp(),
            ArrowDown: () => this.step(this.boxes.find((box) => box.frame?.parent === this.cursor)),
            ArrowLeft: () => this.stepAlong(-1),
            ArrowRight: () => this.stepAlong(1),
            Enter: () => this.zoom(this.cursor),
            " ": () => this.zoom(this.cursor),
        });
        document.addEventListener(
            "keydown",
            ({ key }) => key === "Escape" && this.zoom(this.tree.root),
        );
    }

    /** @param {number} shape */
    setShape(shape) {
        this.shape = shape;
        this.rebuild();
    }

    /** @param {boolean} reversed */
    setReversed(reversed) {
        this.reversed = reversed;
        this.zoomed = this.tree.root;
        this.rebuild();
    }

    rebuild() {
        this.tree = new FlameTree(this.view, this.shape, this.reversed);
        this.zoom(this.tree.counterpart(this.zoomed));
    }

    /** @param {Frame | null | undefined} frame */
    zoom(frame) {
        if (!frame) return;
        this.zoomed = this.cursor = frame;
        this.surface.scrollTop = 0;
        if (document.activeElement === this.reset) this.surface.focus();
        this.draw();
    }

    /** Puts the cursor on a name, zooming in only if it is too narrow to read. @param {number} name */
    reveal(name) {
        const frame = this.tree.find(name);
        this.zoom(this.tree.root);
        const box = this.boxes.find((drawn) => drawn.frame === frame);
        if (!box || box.width < LEAST_LABEL_WIDTH) this.zoom(frame);
        this.surface.focus({ preventScroll: true });
        this.step(this.boxes.find((drawn) => drawn.frame === frame));
    }

    draw() {
        this.boxes = this.tree.layOut(this.zoomed, this.canvas.clientWidth);
        paintFlame(this.canvas, this.view, this.boxes);
        refill(
            this.legend,
            flameLegend(this.view, this.view.compares ? SHAPE_WORDS[this.shape] : ""),
        );
        this.reset.disabled = this.zoomed === this.tree.root;
        this.showCursor();
    }

    /** @param {MouseEvent} event */
    frameAt({ offsetX, offsetY }) {
        const row = Math.floor(offsetY / FLAME_ROW);
        return this.boxes.find(
            (box) => box.row === row && box.x <= offsetX && offsetX < box.x + box.width,
        )?.frame;
    }

    cursorBox() {
        return this.boxes.find((box) => box.frame === this.cursor) ?? this.boxes[0];
    }

    showCursor() {
        const { frame, x, width, row } = this.cursorBox();
        this.cursor = frame ?? this.zoomed;
        this.outline.style.cssText = `left: ${x}px; top: ${row * FLAME_ROW}px; width: ${width - 1}px; height: ${FLAME_ROW - 1}px`;
        refill(this.readout, describeFrame(this.view, this.cursor));
    }

    /** @param {Frame | null | undefined} frame */
    point(frame) {
        if (!frame || frame === this.cursor) return;
        this.cursor = frame;
        this.showCursor();
    }

    /** @param {Box | undefined} box */
    step(box) {
        this.point(box?.frame);
        this.outline.scrollIntoView({ block: "nearest" });
    }

    stepUp() {
        const { parent } = this.cursor;
        const box = parent && this.boxes.find(({ frame }) => frame === parent);
        if (box) this.step(box);
        else this.zoom(parent);
    }

    /** @param {number} direction */
    stepAlong(direction) {
        const here = this.cursorBox();
        const row = this.boxes.filter((box) => box.frame && box.row === here.row);
        this.step(row[row.indexOf(here) + direction]);
    }
}
