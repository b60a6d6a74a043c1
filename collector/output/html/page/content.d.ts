// What ../content*.c write into the page. Times are seconds, and weights are in `Content.unit`.
// A list by side has one member in a report, and two in a comparison: before, then after.

interface Content {
    version: string;
    unit: string;
    /** "per run" */
    basis: string;
    /** "function", or what --by made the frames stand for. */
    frameKind: string;
    /** Elsewhere a state is its index here. */
    states: { name: string; meaning: string }[];
    sides: Side[];
    warnings: string[];
    /** The minor warnings. */
    notes: string[];
    limit: string[];
    allocations: string[];
    paths: Paths;
    ops: Op[];

    /** Of a report. */
    summary?: Summary;
    /** Of a comparison. */
    outcome?: Outcome;
    shift?: Shift;
    /** Of an experiment, by side. */
    commands?: string[];
}

interface Side {
    source: string;
    description: string;
    runs: number;
    ledger: Ledger | null;
    /** This and the facts are the newest run's. */
    timeline: Timeline | null;
    facts: Record<string, string>;
}

interface Ledger {
    states: number[];
    total: number;
    running: number | null;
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
}

interface Runs {
    /** By side, then by run. */
    values: number[][];
    means: number[];
    paired: boolean;
}

interface Outcome {
    verdict: "faster" | "slower" | "unchanged" | "inconclusive";
    sentence: string;
    evidence: string;
    noiseFloor: string | null;
    measurement: string | null;
    runs: Runs | null;
    /** Pairs that ran the first command twice. */
    control: Runs | null;
    change: number | null;
    interval: number[] | null;
    minEffect: number;
}

interface Spot {
    state: number;
    name: string;
    where: string;
    details: string;
    path: string;
    weights: number[];
    samples: (number | null)[];
}

interface Finding extends Spot {
    change: number;
    interval: number[] | null;
}

interface Shift {
    headline: string | null;
    sentence: string | null;
    allocator: string | null;
    /** "thread time per run, seen once" */
    basis: string;
    /** False if an input has no sample counts, so that findings are only the largest changes. */
    tested: boolean;
    shrank: Finding[];
    grew: Finding[];
    saved: number;
    added: number;
    moves: string[];
}

interface Summary {
    sentence: string | null;
    work: string | null;
    runs: Runs;
    spots: Spot[];
    /** What the spots' shares are of. */
    total: number;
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

interface Latency {
    count: number;
    statistics: { name: string; seconds: number; settled: boolean }[];
    /** From, to and count, for each bucket that is not empty. */
    buckets: number[][];
    tail: string;
}

interface Op {
    name: string;
    latencies: (Latency | null)[];
    /** In a comparison, one for each statistic. */
    verdicts: string[];
}
