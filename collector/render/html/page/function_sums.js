// Weight by function, and by a function's callers and callees.

import { Tally } from "./paths.js";

/** @import { PathTable } from "./paths.js" */
/** @typedef {{ name: number, self: Tally, total: Tally }} FunctionSum */

/**
 * @param {PathTable} table
 * @param {number[]} entries
 */
export function sumFunctions(table, entries) {
    const { frames, starts } = table;
    /** @type {(FunctionSum | null)[]} */
    const byName = table.names.map(() => null);
    for (const entry of entries) {
        for (let at = starts[entry]; at < starts[entry + 1]; at++) {
            const name = frames[at];
            const sum = (byName[name] ??= { name, self: new Tally(), total: new Tally() });
            sum.total.add(table, entry);
            if (at + 1 === starts[entry + 1]) sum.self.add(table, entry);
        }
    }
    return byName.filter((sum) => sum !== null);
}

/**
 * The weight that passes between a function and each of its neighbours, the heaviest first.
 * @param {PathTable} table
 * @param {number[]} entries
 * @param {number} name
 * @param {number} step −1 for callers, 1 for callees
 */
export function sumNeighbours(table, entries, name, step) {
    const { frames, starts } = table;
    /** @type {Map<number, Tally>} */
    const tallies = new Map();
    for (const entry of entries) {
        for (let at = starts[entry]; at < starts[entry + 1]; at++) {
            const other = at + step;
            if (frames[at] !== name || other < starts[entry] || other >= starts[entry + 1])
                continue;
            const tally = tallies.get(frames[other]) ?? new Tally();
            tallies.set(frames[other], tally);
            tally.add(table, entry);
        }
    }
    return [...tallies].sort(([, a], [, b]) => b.before + b.after - a.before - a.after);
}
