// The flame graph's tree and its layout. A frame's children are found only when it is wide enough
// to draw, so the cost follows the picture and not the profile.

/** @import { Tally } from "./paths.js" */
/** @import { View } from "./view.js" */

/**
 * @typedef {object} Frame
 * @property {number} name an index into the names, or −1 for a root
 * @property {string} label
 * @property {Frame | null} parent
 * @property {number} depth
 * @property {number[]} entries
 * @property {Tally} tally
 * @property {number} shape whose weight gives its width
 * @property {Frame[]} [children]
 */

/**
 * A frame as drawn. One without a frame stands for those too narrow to draw.
 * @typedef {{ frame: Frame | null, x: number, width: number, row: number }} Box
 */

export const SHAPE = { before: 0, after: 1, both: 2 };

const NARROWEST_BOX = 2;
const MOST_ROWS = 500;
const MOST_ANCESTORS = 3;
const ABSENT = { gap: 12, leastWidth: 110, mostShare: 0.3 };

export class FlameTree {
    /**
     * @param {View} view
     * @param {number} shape
     * @param {boolean} reversed
     */
    constructor(view, shape, reversed) {
        this.view = view;
        this.reversed = reversed;
        this.root = this.createRoot("all", view.entries, shape);

        // Paths that this shape lacks would have no width, so they get a root of their own.
        const absent =
            view.compares && shape !== SHAPE.both ? view.table.absentFrom(view.entries, shape) : [];
        const label = shape === SHAPE.after ? "only before" : "only after";
        this.absent = absent.length ? this.createRoot(label, absent, 1 - shape) : null;
    }

    /** @type {(label: string, entries: number[], shape: number) => Frame} */
    createRoot(label, entries, shape) {
        const tally = this.view.table.sum(entries);
        return { name: -1, label, parent: null, depth: 0, entries, tally, shape };
    }

    /**
     * @param {Frame} frame
     * @param {number} shape
     */
    weigh(frame, shape = frame.shape) {
        const [before, after] = this.view.values(frame.tally).map(Math.abs);
        return [before, after, before + after][shape];
    }

    /** In the same order in every shape, the heaviest first. @param {Frame} parent */
    childrenOf(parent) {
        if (parent.children) return parent.children;
        const { table } = this.view;
        /** @type {Map<number, number[]>} */
        const groups = new Map();
        for (const entry of parent.entries) {
            const name = table.nameAt(entry, parent.depth, this.reversed);
            const group = groups.get(name);
            if (group) group.push(entry);
            else if (name >= 0) groups.set(name, [entry]);
        }
        const { shape } = parent;
        const depth = parent.depth + 1;
        const children = Array.from(groups, ([name, entries]) => {
            return {
                name,
                label: table.names[name],
                parent,
                depth,
                entries,
                tally: table.sum(entries),
                shape,
            };
        });
        children.sort((a, b) => b.tally.before + b.tally.after - a.tally.before - a.tally.after);
        return (parent.children = children);
    }

    /**
     * This tree's frame for one of another tree, or its nearest ancestor that has a width here.
     * @param {Frame} other
     */
    counterpart(other) {
        let frame = this.root;
        for (const { name } of lineage(other).slice(1)) {
            const child = this.childrenOf(frame).find((candidate) => candidate.name === name);
            if (!child || !this.weigh(child)) break;
            frame = child;
        }
        return frame;
    }

    /** The first frame with this name on the heaviest path that has it. @param {number} name */
    find(name) {
        const { table, entries } = this.view;
        const weight = (/** @type {number} */ entry) => table.before[entry] + table.after[entry];
        const [heaviest] = table
            .passingThrough(
                entries,
                table.names.map((_, other) => other === name),
            )
            .sort((a, b) => weight(b) - weight(a));
        /** @type {Frame | undefined} */
        let frame = this.absent?.entries.includes(heaviest) ? this.absent : this.root;
        while (frame && frame.name !== name)
            frame = this.childrenOf(frame).find((child) => child.entries.includes(heaviest));
        return frame ?? this.root;
    }

    /**
     * @param {Box[]} boxes
     * @param {Frame} frame
     * @param {number} x
     * @param {number} width
     * @param {number} row
     */
    place(boxes, frame, x, width, row) {
        boxes.push({ frame, x, width, row });
        if (row + 1 >= MOST_ROWS) return;
        const children = this.childrenOf(frame);
        const weights = children.map((child) => this.weigh(child));
        // Weights of both signs, as in a profile of differences, can outweigh their sum.
        const whole = Math.max(
            this.weigh(frame),
            weights.reduce((sum, weight) => sum + weight, 0),
        );
        let narrow = 0;
        children.forEach((child, index) => {
            const childWidth = (width * weights[index]) / (whole || 1);
            if (childWidth >= NARROWEST_BOX) {
                this.place(boxes, child, x, childWidth, row + 1);
                x += childWidth;
            } else {
                narrow += childWidth;
            }
        });
        if (narrow >= 1) boxes.push({ frame: null, x, width: narrow, row: row + 1 });
    }

    /**
     * Each box comes before those under it, and after those to its left.
     * @param {Frame} zoomed
     * @param {number} width
     */
    layOut(zoomed, width) {
        /** @type {Box[]} */
        const boxes = lineage(zoomed)
            .slice(-1 - MOST_ANCESTORS, -1)
            .map((frame, row) => ({ frame, x: 0, width, row }));
        if (zoomed !== this.root || !this.absent) {
            this.place(boxes, zoomed, 0, width, boxes.length);
            return boxes;
        }
        const share =
            this.weigh(this.absent) / (this.weigh(this.absent) + this.weigh(this.root) || 1);
        const aside = Math.min(
            Math.max(width * share, ABSENT.leastWidth),
            width * ABSENT.mostShare,
        );
        this.place(boxes, this.root, 0, width - aside - ABSENT.gap, 0);
        this.place(boxes, this.absent, width - aside, aside, 0);
        return boxes;
    }
}

/** From its root down to the frame. @param {Frame} frame */
function lineage(frame) {
    const frames = [frame];
    for (let at = frame.parent; at; at = at.parent) frames.push(at);
    return frames.reverse();
}
