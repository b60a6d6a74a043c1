// The call paths, and sums over them. Which changes count was decided by the collector: each entry
// comes with its standing, and this only adds entries up.

/** As in ../content_paths.c. */
export const STANDING = { steady: 0, shrank: 1, grew: 2, notCounted: 3, parked: 4 };

export class PathTable {
    /** @param {Paths} paths */
    constructor(paths) {
        const { nodes, nodeNames, callerGaps } = paths;
        this.paths = paths;
        this.names = paths.names;
        this.before = paths.weights[0];
        this.after = paths.weights[1] ?? paths.weights[0];

        const depths = new Int32Array(nodeNames.length);
        callerGaps.forEach((gap, node) => (depths[node] = gap ? depths[node - gap] + 1 : 1));
        /** Where each entry's names begin in `frames`, root first. */
        this.starts = new Int32Array(nodes.length + 1);
        nodes.forEach(
            (node, entry) => (this.starts[entry + 1] = this.starts[entry] + depths[node]),
        );
        this.frames = new Int32Array(this.starts[nodes.length]);
        for (let entry = 0; entry < nodes.length; entry++) {
            let node = nodes[entry];
            for (
                let at = this.starts[entry + 1];
                at-- > this.starts[entry];
                node -= callerGaps[node]
            )
                this.frames[at] = nodeNames[node];
        }
    }

    /** @param {(entry: number) => boolean} wanted */
    select(wanted) {
        return [...this.paths.nodes.keys()].filter(wanted);
    }

    /**
     * The name at a depth from the root, or from the innermost frame. −1 past the end.
     * @param {number} entry
     * @param {number} depth
     * @param {boolean} reversed
     */
    nameAt(entry, depth, reversed) {
        const start = this.starts[entry];
        const end = this.starts[entry + 1];
        return depth < end - start ? this.frames[reversed ? end - 1 - depth : start + depth] : -1;
    }

    /**
     * Those entries whose path has a name that is marked.
     * @param {number[]} entries
     * @param {boolean[]} marked by name
     */
    passingThrough(entries, marked) {
        return entries.filter((entry) => {
            for (let at = this.starts[entry]; at < this.starts[entry + 1]; at++)
                if (marked[this.frames[at]]) return true;
            return false;
        });
    }

    /**
     * Those entries whose path has no weight at all on one side.
     * @param {number[]} entries
     * @param {number} side
     */
    absentFrom(entries, side) {
        const { nodes, weights, nodeNames } = this.paths;
        const present = new Uint8Array(nodeNames.length);
        for (const entry of entries) if (weights[side][entry]) present[nodes[entry]] = 1;
        return entries.filter((entry) => !present[nodes[entry]]);
    }

    /** @param {number[]} entries */
    sum(entries) {
        const tally = new Tally();
        for (const entry of entries) tally.add(this, entry);
        return tally;
    }
}

/** The weight of some entries. With one side, `after` is `before`. */
export class Tally {
    before = 0;
    after = 0;
    // The parts that belong to findings.
    shrankBefore = 0;
    shrankAfter = 0;
    grewBefore = 0;
    grewAfter = 0;
    /** The change in what `diff` does not count. */
    uncounted = 0;
    /** Both sides together. @type {number[]} */
    byState = [];
    lastEntry = -1;

    /**
     * An entry added twice in a row, as recursion does, counts once.
     * @param {PathTable} table
     * @param {number} entry
     */
    add(table, entry) {
        if (entry === this.lastEntry) return;
        this.lastEntry = entry;
        const before = table.before[entry];
        const after = table.after[entry];
        const state = table.paths.states[entry];
        const standing = table.paths.standings[entry];
        this.before += before;
        this.after += after;
        while (this.byState.length <= state) this.byState.push(0);
        this.byState[state] += Math.abs(before) + Math.abs(after);
        if (standing === STANDING.shrank) {
            this.shrankBefore += before;
            this.shrankAfter += after;
        } else if (standing === STANDING.grew) {
            this.grewBefore += before;
            this.grewAfter += after;
        } else if (standing !== STANDING.steady) {
            this.uncounted += after - before;
        }
    }

    mainState() {
        return Math.max(this.byState.indexOf(Math.max(...this.byState)), 0);
    }
}
