// The flow picture: what shrank on the left, and on the right what became of it. Every band passes
// through one pool, because the account cannot say which saving turned into which cost.

import { html, svg } from "./dom.js";
import { formatCounted, formatSigned, formatWeight } from "./format.js";
import { stateChip } from "./widgets.js";

/** @import { Child } from "./dom.js" */
/** @typedef {(target: { name: string, where: string }) => Child} NameLink */

/**
 * @typedef {object} Band
 * @property {string} kind "shrank", "grew" or "net"
 * @property {number} change
 * @property {number} size
 * @property {Child[]} title
 * @property {string} [state]
 * @property {string} details
 */

const FLOW = { width: 300, pool: 130, node: 8, row: 78, gap: 6 };
const MOST_BANDS = 4;
const LEAST_BAND_SHARE = 0.02;
const LEAST_EXPLAINED_SHARE = 0.1;

/**
 * @param {Content} content
 * @param {Finding[]} findings
 * @param {number} pool
 * @param {NameLink} link
 * @returns {Band[]}
 */
function findingBands(content, findings, pool, link) {
    const large = findings.filter(({ change }) => Math.abs(change) >= LEAST_BAND_SHARE * pool);
    let count = Math.min(large.length, MOST_BANDS);
    if (count + 1 === findings.length) count++;
    const kind = findings[0]?.change < 0 ? "shrank" : "grew";
    /** @type {Omit<Band, "kind" | "size">[]} */
    const bands = findings.slice(0, count).map((finding) => {
        const weights = finding.weights.map((weight) => formatWeight(weight, content.unit));
        const explained = Math.abs(finding.change) >= LEAST_EXPLAINED_SHARE * pool;
        return {
            change: finding.change,
            title: [link(finding)],
            state: content.states[finding.state].name,
            details: [weights.join(" → "), explained && finding.details].filter(Boolean).join("; "),
        };
    });
    const rest = findings.slice(count);
    if (rest.length) {
        const change = rest.reduce((sum, finding) => sum + finding.change, 0);
        bands.push({ change, title: [formatCounted(rest.length, "smaller change")], details: "" });
    }
    return bands.map((band) => ({ ...band, kind, size: Math.abs(band.change) }));
}

/**
 * What balances the two sides, beside the outcome that was measured.
 * @param {Shift} shift
 * @param {Outcome | undefined} outcome
 * @returns {Band}
 */
function netBand({ saved, added }, outcome) {
    const band = { size: Math.abs(saved - added), kind: "net", change: added - saved };
    const title = [
        saved > added ? "did not come back" : saved ? "more than was saved" : "of new cost",
    ];
    if (!outcome?.runs) return { ...band, title, details: "" };
    const {
        unit,
        means: [before, after],
    } = outcome.runs;
    const reached = `What reached the outcome: ${formatSigned(after - before, (size) => formatWeight(size, unit))}`;
    const doubt =
        outcome.verdict === "faster" || outcome.verdict === "slower" ? "" : ` (${outcome.verdict})`;
    return { ...band, title, details: `${reached}${doubt}.` };
}

/**
 * @param {Band[]} bands
 * @param {number} pool
 */
function bandRows(bands, pool) {
    return bands.map((band) => {
        const thickness = (FLOW.pool * band.size) / pool;
        return { band, thickness, height: Math.max(thickness, FLOW.row) + FLOW.gap };
    });
}

/** @typedef {ReturnType<typeof bandRows>} BandRows */

/** @param {BandRows} rows */
function rowsHeight(rows) {
    return rows.reduce((sum, row) => sum + row.height, 0);
}

/**
 * @param {BandRows} rows
 * @param {number} height of the picture
 * @param {boolean} onLeft
 */
function ribbons(rows, height, onLeft) {
    const edge = onLeft ? FLOW.node : FLOW.width - FLOW.node;
    const middle = FLOW.width / 2;
    const bend = (edge + middle) / 2;
    let rowTop = (height - rowsHeight(rows)) / 2;
    let poolTop = (height - FLOW.pool) / 2;
    return rows.map((row) => {
        const thick = Math.max(row.thickness, 1.5);
        const [y, end] = [rowTop + (row.height - thick) / 2, poolTop];
        rowTop += row.height;
        poolTop += row.thickness;
        const there = `M${edge} ${y}C${bend} ${y} ${bend} ${end} ${middle} ${end}v${thick}`;
        const back = `C${bend} ${end + thick} ${bend} ${y + thick} ${edge} ${y + thick}z`;
        return svg(
            "g",
            { class: row.band.kind },
            svg("path", { d: there + back }),
            svg("rect", { x: onLeft ? 0 : edge, y, width: FLOW.node, height: thick }),
        );
    });
}

/** Keeps each duration on one line. @param {string} text */
function unbroken(text) {
    return text.replace(/(\d) (?=[nµm]?s\b)/g, "$1\u00a0");
}

/**
 * @param {BandRows} rows
 * @param {string} side
 * @param {string} unit
 */
function bandLabels(rows, side, unit) {
    const items = rows.map(({ band, height }) => {
        const amount = formatSigned(band.change, (size) => formatWeight(size, unit));
        return html(
            "li",
            { class: band.kind === "net" ? "net" : null, style: `height: ${height}px` },
            html("p", {}, html("b", { class: band.kind }, amount), band.title),
            html(
                "p",
                { class: "details", title: band.details },
                band.state && stateChip(band.state),
                unbroken(band.details),
            ),
        );
    });
    return html("ul", { class: side }, items);
}

/**
 * @param {Content} content
 * @param {Shift} shift
 * @param {NameLink} link
 */
export function flowPicture(content, shift, link) {
    const pool = Math.max(shift.saved, shift.added);
    const sources = findingBands(content, shift.shrank, pool, link);
    const sinks = findingBands(content, shift.grew, pool, link);
    (shift.saved > shift.added ? sinks : sources).push(netBand(shift, content.outcome));

    const [left, right] = [bandRows(sources, pool), bandRows(sinks, pool)];
    const height = Math.max(rowsHeight(left), rowsHeight(right));
    const poolBar = { x: FLOW.width / 2 - 1, y: (height - FLOW.pool) / 2, width: 2 };
    const picture = svg(
        "svg",
        {
            viewBox: `0 0 ${FLOW.width} ${height}`,
            height,
            preserveAspectRatio: "none",
            "aria-hidden": true,
        },
        ribbons(left, height, true),
        ribbons(right, height, false),
        svg("rect", { class: "pool", ...poolBar, height: FLOW.pool }),
    );
    return html(
        "div",
        { class: "flow" },
        html("h3", { class: "from" }, shift.saved ? "Where it was saved" : "Nothing was saved"),
        bandLabels(left, "from", content.unit),
        picture,
        html("h3", { class: "to" }, shift.saved ? "What became of it" : "Where the cost went"),
        bandLabels(right, "to", content.unit),
    );
}
