// What the flame graph and the table both show: the states chosen, the scale and the search.

import { formatShare, formatSigned, formatWeight } from "./format.js";
import { PathTable, STANDING } from "./paths.js";

/** @import { Tally } from "./paths.js" */
/** @typedef {"states" | "scale" | "search" | "sought"} Change */

/** Choices besides a single state. */
export const STATES = { active: -1, all: -2 };

/** A counted change below this share of a frame is too faint to show. */
const LEAST_CHANGE = 0.005;

export class View {
    relative = false;
    search = "";
    states = STATES.all;
    /** @type {number[]} */
    entries = [];
    /** By name; null without a search. @type {boolean[] | null} */
    matches = null;
    /** The name that a link has just asked for. */
    sought = -1;
    /** @type {((change: Change) => void)[]} */
    listeners = [];

    /** @param {Content} content */
    constructor(content) {
        this.content = content;
        this.compares = content.sides.length > 1;
        this.table = new PathTable(content.paths);
        this.whole = this.table.sum([]);
        const parked = content.paths.standings.filter((standing) => standing === STANDING.parked);
        this.hasParked = parked.length > 0 && parked.length < content.paths.standings.length;
        this.setStates(this.hasParked ? STATES.active : STATES.all);
    }

    /** @param {Change} change */
    announce(change) {
        for (const listener of this.listeners) listener(change);
    }

    /** @param {number} chosen a state, or one of STATES */
    setStates(chosen) {
        const { states, standings } = this.content.paths;
        this.states = chosen;
        this.entries = this.table.select((entry) =>
            chosen === STATES.active
                ? standings[entry] !== STANDING.parked
                : chosen === STATES.all || states[entry] === chosen,
        );
        this.whole = this.table.sum(this.entries);
        this.announce("states");
    }

    /** @param {boolean} relative */
    setRelative(relative) {
        this.relative = relative;
        this.announce("scale");
    }

    /** @param {string} search part of a name, in either case */
    setSearch(search) {
        const wanted = search.toLowerCase();
        this.search = search;
        this.matches = search
            ? this.table.names.map((name) => name.toLowerCase().includes(wanted))
            : null;
        this.announce("search");
    }

    /** Searches for a name, in all states if those chosen hide some of it. @param {string} name */
    seek(name) {
        this.setSearch(name);
        this.sought = this.table.names.indexOf(name);
        if (this.hides(this.table.names.map((other) => other === name))) this.setStates(STATES.all);
        this.announce("sought");
    }

    /** Whether the states left out hold any of these names. @param {boolean[]} marked by name */
    hides(marked) {
        const { table, entries } = this;
        const all = table.select(() => true);
        return (
            entries.length < all.length &&
            table.passingThrough(entries, marked).length < table.passingThrough(all, marked).length
        );
    }

    /** Null if the inputs give no states. @param {Tally} tally */
    mainState(tally) {
        return this.content.hasStates ? this.content.states[tally.mainState()].name : null;
    }

    /**
     * On the chosen scale: as they are, or as shares of each side's whole.
     * @param {number} before
     * @param {number} after
     */
    scaled(before, after) {
        if (!this.relative) return [before, after];
        return [before / (this.whole.before || 1), after / (this.whole.after || 1)];
    }

    /** @param {Tally} tally */
    values(tally) {
        return this.scaled(tally.before, tally.after);
    }

    /**
     * How much fell and how much rose, within findings alone. Both are sizes.
     * @param {Tally} tally
     */
    counted(tally) {
        const [shrank, grew] = [
            this.scaled(tally.shrankBefore, tally.shrankAfter),
            this.scaled(tally.grewBefore, tally.grewAfter),
        ].map(([before, after]) => after - before);
        // A share can rise while its time falls. A time that runs against its finding is noise.
        const changes = this.relative ? [shrank, grew] : [Math.min(shrank, 0), Math.max(grew, 0)];
        const size = Math.max(...this.values(tally).map(Math.abs));
        const [fell, rose] = [-1, 1].map((sign) => {
            const sum = Math.max(sign * changes[0], 0) + Math.max(sign * changes[1], 0);
            return sum > LEAST_CHANGE * size ? sum : 0;
        });
        return { fell, rose, size };
    }

    /** @param {number} value on the chosen scale */
    format(value) {
        return this.relative ? formatShare(value) : formatWeight(value, this.content.unit);
    }

    /** @param {number} change on the chosen scale */
    formatChange(change) {
        return formatSigned(change, (size) => this.format(size).replace("%", " pt"));
    }

    /** "1.60 s → 160 ms", or for one side "1.60 s, 42% of all shown". @param {Tally} tally */
    describe(tally) {
        const [before, after] = this.values(tally);
        if (this.compares)
            return `${this.format(before)} → ${this.format(after)} (${this.formatChange(after - before)})`;
        return `${this.format(before)}, ${formatShare(before / (this.whole.before || 1))} of all shown`;
    }
}
