// What ../content*.c write into the page. Times are seconds, and weights are in `Content.unit`.
// A list by side has one member in a report, and two in a comparison: before, then after.

interface Content {
    version: string;
    unit: string;
    /** "thread time" */
    weightNoun: string;
    /** "per run" */
    basis: string;
    /** "function", or what --by made the frames stand for. */
    frameKind: string;
    /** Elsewhere a state is its index here. */
    states: { name: string; meaning: string }[];
    /** False if an input does not give them. */
    hasStates: boolean;
    sides: Side[];
    sections: Section[];
    paths: Paths;
    ops: Op[];

    /** Of a report. */
    runs?: Runs;
    /** Of a comparison. */
    outcome?: Outcome;
    shift?: Shift;
    /** Of an experiment, by side. */
    commands?: string[];
}

/** See report/document.h. */
interface Section {
    id: string;
    title: string | null;
    subtitle: string | null;
    blocks: Block[];
}

/** Text, and perhaps its style. */
type Span = [string, string?];

interface Block {
    kind: "outcome" | "verdict" | "headline" | "paragraph" | "warning" | "note" | "table";
    spans: Span[];
    columns: string;
    rows: Row[];
}

interface Row {
    cells: Span[];
    notes: string[];
    bar: number;
    name?: string;
    isHeading: boolean;
}

interface Side {
    source: string;
    runs: number;
    /** Seconds by state. */
    ledger: number[] | null;
    /** The newest run's. */
    timeline: Timeline | null;
}

interface Timeline {
    from: number;
    sliceSeconds: number;
    slices: number;
    /** How many the run had. The busiest have lanes. */
    threads: number;
    lanes: Lane[];
}

interface Lane {
    name: string;
    id: number;
    start: number | null;
    end: number | null;
    /** By state, then by slice. Null for a state that the thread was never in. */
    percents: (number[] | null)[];
    /** A slice, an op that was slow in it, and the least that the op took. */
    slowOps: [number, string, number][];
}

interface Runs {
    /** By side, then by run. */
    values: number[][];
    means: number[];
    paired: boolean;
    unit: string;
}

interface Outcome {
    verdict: "faster" | "slower" | "unchanged" | "inconclusive";
    runs: Runs | null;
    /** Pairs that ran the first command twice. */
    control: Runs | null;
    change: number | null;
    interval: number[] | null;
    minEffect: number;
}

interface Finding {
    state: number;
    name: string;
    where: string;
    details: string;
    weights: number[];
    change: number;
}

interface Shift {
    /** False if an input has no sample counts, so that findings are only the largest changes. */
    tested: boolean;
    shrank: Finding[];
    grew: Finding[];
    saved: number;
    added: number;
}

/** A tree of calls, and entries that each give a weight to one of its nodes. */
interface Paths {
    names: string[];
    /** By node: an index into `names`, and how far back its caller is, or 0 at a root. */
    nodeNames: number[];
    callerGaps: number[];
    /** By entry. */
    nodes: number[];
    states: number[];
    standings: number[];
    /** By side, then by entry. */
    weights: number[][];
}

interface Op {
    name: string;
    /** By side: from, to and count, for each bucket that is not empty. */
    buckets: number[][][];
    /** One, with its figures. */
    sections: Section[];
}
