// The states of each thread over time.

import { chart, durationTick, linearScale, roundValues, uprightGrid } from "./axis.js";
import { html, refill, svg } from "./dom.js";
import { SIDE_NAMES, formatCounted, formatDuration } from "./format.js";
import { choice, legend, onKeys, paged, readout, section, stateChip, swatch } from "./widgets.js";

const FIRST_LANES = 8;
const PAGE_SLICES = 10;
/** The strip above a lane in which slow ops are marked, in the lane's units. */
const SLOW_STRIP = 24;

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
        const style = `fill: var(--${content.states[state].name})`;
        return columns && svg("path", { d: columns.join(""), style });
    });
    const [start, end] = [lane.start ?? 0, lane.end ?? Infinity].map((moment) =>
        Math.min(Math.max((moment - timeline.from) / timeline.sliceSeconds, 0), timeline.slices),
    );
    return [
        svg("rect", { class: "life", x: start, width: Math.max(end - start, 0), height: 100 }),
        ...areas,
        ...lane.slowOps.map(([x]) =>
            svg("rect", { class: "slow", x, y: -SLOW_STRIP, width: 1, height: SLOW_STRIP - 6 }),
        ),
    ];
}

class TimelinePanel {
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
    axis = html("div", { class: "lane" });
    foot = html("div");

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
            this.axis,
            this.foot,
        );
        this.grid.addEventListener("focus", () => this.moveBy(0, 0));
        onKeys(this.grid, {
            ArrowUp: () => this.stepLane(-1),
            ArrowDown: () => this.stepLane(1),
            ArrowLeft: () => this.moveBy(0, -1),
            ArrowRight: () => this.moveBy(0, 1),
            PageUp: () => this.moveBy(0, -PAGE_SLICES),
            PageDown: () => this.moveBy(0, PAGE_SLICES),
        });
    }

    /** @param {number} span the seconds that the full width stands for */
    draw(span) {
        const { from, lanes, threads } = this.timeline;
        const shown = Math.max(this.tracks.length, FIRST_LANES);
        this.span = span;
        this.tracks = [];
        refill(this.grid);
        const words = lanes.length < threads ? "busiest threads" : "";
        refill(
            this.foot,
            paged(this.grid, lanes, shown, (lane, index) => this.laneRow(lane, index), words),
        );
        const domain = [from, from + span];
        const ticks = roundValues(domain, 8).map((moment) => durationTick(moment, from + span));
        refill(
            this.axis,
            html("span"),
            chart(20, "Time", (width) => uprightGrid(ticks, linearScale(domain, [0, width]), 0, 2)),
        );
    }

    /**
     * @param {Lane} lane
     * @param {number} index
     */
    laneRow(lane, index) {
        const units = this.span / this.timeline.sliceSeconds;
        const viewBox = `0 ${-SLOW_STRIP} ${units} ${100 + SLOW_STRIP}`;
        const track = svg(
            "svg",
            { viewBox, preserveAspectRatio: "none" },
            laneShapes(this.content, this.timeline, lane),
        );
        track.addEventListener("pointermove", ({ clientX }) => {
            const { left, width } = track.getBoundingClientRect();
            const slice = Math.floor(((clientX - left) / width) * units);
            this.moveBy(index - this.lane, slice - this.slice);
        });
        this.tracks[index] = track;
        const label = [html("code", {}, lane.name), html("span", {}, `${lane.id}`)];
        return html("div", { class: "lane" }, html("p", { title: lane.name }, label), track);
    }

    /** @param {number} lanes */
    stepLane(lanes) {
        this.moveBy(lanes, 0);
        this.tracks[this.lane].scrollIntoView({ block: "nearest" });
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
        const [, op, least] = lane.slowOps.find(([slice]) => slice === this.slice) ?? [];
        const moment = formatDuration(timeline.from + this.slice * timeline.sliceSeconds);
        refill(
            this.status,
            html(
                "p",
                {},
                html("code", {}, `${lane.name} ${lane.id}`),
                html("b", {}, `at ${moment}`),
                states.some(Boolean) ? states : "no events",
                least !== undefined && html("b", {}, `a slow ${op}: over ${formatDuration(least)}`),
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
                lanes.some((lane) => lane.slowOps.length) && [
                    swatch("ink"),
                    "an op slower than its p99",
                ],
                [swatch("track"), "no event: between samples, waiting for a CPU, or unexplained"],
                [html("b", {}, "Height"), "share of the slice"],
            ]),
        ),
    );
}
