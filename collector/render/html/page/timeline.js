// The states of each thread over time.

import { durationTick, roundValues } from "./axis.js";
import { cssPercent, html, refill, svg } from "./dom.js";
import { SIDE_NAMES, formatCount, formatCounted, formatDuration } from "./format.js";
import {
    button,
    choice,
    legend,
    note,
    onKeys,
    readout,
    section,
    stateChip,
    swatch,
} from "./widgets.js";

const FIRST_LANES = 8;
const PAGE_SLICES = 10;

/** @param {Timeline} timeline */
function timelineSpan(timeline) {
    return timeline.slices * timeline.sliceSeconds;
}

/**
 * A slice is one unit wide and 100 high, and its states are stacked from the bottom.
 * @param {Content} content
 * @param {Timeline} timeline
 * @param {Lane} lane
 */
function laneShapes(content, timeline, lane) {
    const filled = new Array(timeline.slices).fill(0);
    const areas = lane.percents.map((percents, state) => {
        const columns = percents?.map((percent, slice) => {
            filled[slice] += percent;
            return percent ? `M${slice} ${100 - filled[slice]}h1v${percent}h-1z` : "";
        });
        return (
            columns &&
            svg("path", {
                d: columns.join(""),
                style: `fill: var(--${content.states[state].name})`,
            })
        );
    });
    const [start, end] = [lane.start ?? 0, lane.end ?? Infinity].map((moment) =>
        Math.min(Math.max((moment - timeline.from) / timeline.sliceSeconds, 0), timeline.slices),
    );
    return [
        svg("rect", { class: "life", x: start, width: Math.max(end - start, 0), height: 100 }),
        ...areas,
    ];
}

class TimelinePanel {
    shown = FIRST_LANES;
    lane = 0;
    slice = 0;
    /** @type {SVGSVGElement[]} */
    tracks = [];

    marker = svg("rect", { class: "marker", width: 1, height: 100 });
    grid = html("div", {
        class: "lanes",
        tabindex: 0,
        role: "application",
        "aria-label": "Timeline. Arrow keys move between threads and through time.",
    });
    foot = html("div", { class: "table-foot" });

    /**
     * @param {Content} content
     * @param {Timeline} timeline
     * @param {string} title
     * @param {HTMLElement} status
     */
    constructor(content, timeline, title, status) {
        this.content = content;
        this.timeline = timeline;
        this.status = status;
        this.span = timelineSpan(timeline);
        const lost =
            timeline.from > 0
                ? `; detail before ${formatDuration(timeline.from)} was overwritten`
                : "";
        const facts = `${formatCounted(timeline.threads, "thread")}, in slices of ${formatDuration(timeline.sliceSeconds)}${lost}`;
        this.element = html(
            "div",
            { class: "timeline" },
            html("h3", {}, title, html("span", {}, facts)),
            this.grid,
            this.foot,
        );
        this.grid.addEventListener("focus", () => this.moveBy(0, 0));
        onKeys(this.grid, {
            ArrowUp: () => this.moveBy(-1, 0),
            ArrowDown: () => this.moveBy(1, 0),
            ArrowLeft: () => this.moveBy(0, -1),
            ArrowRight: () => this.moveBy(0, 1),
            PageUp: () => this.moveBy(0, -PAGE_SLICES),
            PageDown: () => this.moveBy(0, PAGE_SLICES),
        });
    }

    /** @param {number} span the seconds that the full width stands for */
    draw(span = this.span) {
        const { timeline } = this;
        const lanes = timeline.lanes.slice(0, this.shown);
        const units = span / timeline.sliceSeconds;
        this.span = span;
        this.tracks = lanes.map((lane, index) => {
            const box = { viewBox: `0 0 ${units} 100`, preserveAspectRatio: "none" };
            const track = svg("svg", box, laneShapes(this.content, timeline, lane));
            track.addEventListener("pointermove", ({ clientX }) => {
                const { left, width } = track.getBoundingClientRect();
                this.moveBy(
                    index - this.lane,
                    Math.floor(((clientX - left) / width) * units) - this.slice,
                );
            });
            return track;
        });
        const rows = lanes.flatMap((lane, index) => [
            html(
                "p",
                { title: lane.name },
                html("code", {}, lane.name),
                html("span", {}, `${lane.id}`),
            ),
            this.tracks[index],
        ]);
        refill(this.grid, rows, this.axis());

        const showAll = () => {
            this.shown = timeline.lanes.length;
            this.draw();
            this.grid.focus();
        };
        refill(
            this.foot,
            lanes.length < timeline.threads &&
                note(`The ${lanes.length} busiest of ${formatCount(timeline.threads)} threads`),
            lanes.length < timeline.lanes.length && button("Show more", "", showAll),
        );
    }

    axis() {
        const { from } = this.timeline;
        const ticks = roundValues([from, from + this.span], 8).map((moment) =>
            html(
                "span",
                { style: `left: ${cssPercent((moment - from) / this.span)}` },
                durationTick(moment, from + this.span).label,
            ),
        );
        return html("div", { class: "ticks" }, ticks);
    }

    /**
     * @param {number} lanes
     * @param {number} slices
     */
    moveBy(lanes, slices) {
        const { timeline, content } = this;
        this.lane = Math.max(Math.min(this.lane + lanes, this.tracks.length - 1), 0);
        this.slice = Math.max(Math.min(this.slice + slices, timeline.slices - 1), 0);
        this.marker.setAttribute("x", `${this.slice}`);
        if (this.marker.parentNode !== this.tracks[this.lane])
            this.tracks[this.lane].append(this.marker);

        const lane = timeline.lanes[this.lane];
        const states = lane.percents.map((percents, state) => {
            const percent = percents?.[this.slice];
            return percent
                ? html("span", {}, stateChip(content.states[state].name), ` ${percent}%`)
                : null;
        });
        const moment = formatDuration(timeline.from + this.slice * timeline.sliceSeconds);
        refill(
            this.status,
            html(
                "p",
                {},
                html("code", {}, `${lane.name} ${lane.id}`),
                html("b", {}, `at ${moment}`),
                states.some(Boolean) ? states : "no events",
            ),
        );
    }
}

/** @param {Content} content */
export function timelineSection(content) {
    const status = readout();
    const panels = content.sides.flatMap(({ timeline }, side) => {
        const title = content.sides.length > 1 ? SIDE_NAMES[side] : "";
        return timeline ? new TimelinePanel(content, timeline, title, status) : [];
    });
    if (!panels.length) return null;
    const longest = Math.max(...panels.map((panel) => panel.span));
    /** @param {number} fitted */
    const drawAll = (fitted) =>
        panels.forEach((panel) => panel.draw(fitted ? timelineSpan(panel.timeline) : longest));
    drawAll(0);
    refill(status, html("p", {}, "Point at a thread, or use the arrow keys."));

    const lanes = panels.flatMap((panel) => panel.timeline.lanes);
    const seen = content.states.filter((_, state) => lanes.some((lane) => lane.percents[state]));
    const newest = content.sides.some((side) => side.runs > 1) ? " in the newest run" : "";
    return section(
        "timeline",
        "Timeline",
        `What each thread did${newest}, busiest first`,
        html(
            "div",
            { class: "card" },
            html(
                "div",
                { class: "card-head" },
                status,
                panels.length > 1 && choice("Time axis", ["Same scale", "Fit each"], 0, drawAll),
            ),
            panels.map((panel) => panel.element),
            legend([
                ...seen.map(({ name }) => stateChip(name)),
                [swatch("track"), "no event: between samples, waiting for a CPU, or unexplained"],
                [html("b", {}, "Height"), "share of the slice"],
            ]),
        ),
    );
}
