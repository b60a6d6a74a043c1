// The flow picture: what shrank on the left, and on the right what became of it. Every band passes
// through one pool, because the account cannot say which saving turned into which cost.

import { chart } from "./axis.js";
import { html, svg } from "./dom.js";
import { formatCounted, formatSigned, formatWeight } from "./format.js";
import { stateChip } from "./widgets.js";

/** @import { Child } from "./dom.js" */
/** @typedef {(target: { name: string, where: string }) => Child} NameLink */

/**
 * @typedef {object} Band
 * @property {string} kind "shrank", "grew" or "net"
 * @property {number} change
 * @property {Child[]} title
 * @property {string | false} [state]
 * @property {string} details
 */

const FLOW = { pool: 130, node: 8 };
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
    /** @type {Omit<Band, "kind">[]} */
    const bands = findings.slice(0, count).map((finding) => {
        const weights = finding.weights.map((weight) => formatWeight(weight, content.unit));
        const explained = Math.abs(finding.change) >= LEAST_EXPLAINED_SHARE * pool;
        return {
            change: finding.change,
            title: [link(finding)],
            state: content.hasStates && content.states[finding.state].name,
            details: [weights.join(" → "), explained && finding.details].filter(Boolean).join("; "),
        };
    });
    const rest = findings.slice(count);
    if (rest.length) {
        const change = rest.reduce((sum, finding) => sum + finding.change, 0);
        bands.push({ change, title: [formatCounted(rest.length, "smaller change")], details: "" });
    }
    return bands.map((band) => ({ ...band, kind }));
}

/**
 * What balances the two sides, beside the outcome that was measured.
 * @param {Shift} shift
 * @param {Outcome | undefined} outcome
 * @returns {Band}
 */
function netBand({ saved, added }, outcome) {
    const band = { kind: "net", change: added - saved };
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
 * A band's label, which takes the height that its words need.
 * @param {Band} band
 * @param {number} pool
 * @param {string} unit
 */
function bandRow({ kind, change, title, state, details }, pool, unit) {
    const thickness = (FLOW.pool * Math.abs(change)) / pool;
    const amount = formatSigned(change, (size) => formatWeight(size, unit));
    const unbroken = details.replace(/(\d) (?=[nµm]?s\b)/g, "$1\u00a0");
    const label = html(
        "li",
        { style: `--thickness: ${thickness}px` },
        html("p", {}, html("b", { class: kind }, amount), " ", title),
        html(
            "p",
            { class: kind === "net" ? "strong" : "details" },
            state && stateChip(state),
            unbroken,
        ),
    );
    return { kind, thickness, label };
}

/**
 * From each label to the pool.
 * @param {ReturnType<typeof bandRow>[]} rows
 * @param {number} width of the picture
 * @param {number} height
 * @param {boolean} onLeft
 */
function ribbons(rows, width, height, onLeft) {
    const edge = onLeft ? FLOW.node : width - FLOW.node;
    const middle = width / 2 + (onLeft ? -1 : 1);
    const bend = (edge + middle) / 2;
    const top = (height - (rows[0]?.label.parentElement?.offsetHeight ?? 0)) / 2;
    let poolTop = (height - FLOW.pool) / 2;
    return rows.map(({ kind, thickness, label }) => {
        const thick = Math.max(thickness, 1.5);
        const [y, end] = [top + label.offsetTop + (label.offsetHeight - thick) / 2, poolTop];
        poolTop += thickness;
        const there = `M${edge} ${y}C${bend} ${y} ${bend} ${end} ${middle} ${end}v${thick}`;
        const back = `C${bend} ${end + thick} ${bend} ${y + thick} ${edge} ${y + thick}z`;
        return svg(
            "g",
            { class: kind },
            svg("path", { d: there + back }),
            svg("rect", { x: onLeft ? 0 : edge, y, width: FLOW.node, height: thick }),
        );
    });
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

    const sides = [sources, sinks].map((bands) =>
        bands.map((band) => bandRow(band, pool, content.unit)),
    );
    const [left, right] = sides.map((rows) => rows.map(({ label }) => label));
    const picture = chart(null, "Each change, as a band as thick as it is large", (width, height) =>
        sides.flatMap((rows, side) => ribbons(rows, width, height, side === 0)),
    );
    return html(
        "div",
        { class: "flow" },
        html("h3", { class: "from" }, shift.saved ? "Where it was saved" : "Nothing was saved"),
        html("ul", { class: "from" }, left),
        picture,
        html("h3", { class: "to" }, shift.saved ? "What became of it" : "Where the cost went"),
        html("ul", { class: "to" }, right),
    );
}
