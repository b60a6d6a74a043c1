// Where the time went: the shift of a comparison, or the largest spots of one side.

import { cssPercent, html } from "./dom.js";
import { flowPicture } from "./flow.js";
import {
    capitalised,
    formatCount,
    formatCounted,
    formatShare,
    formatSigned,
    formatWeight,
    measureWords,
} from "./format.js";
import { paragraphs } from "./opening.js";
import { note, numberCell, plainTable, section, stateChip } from "./widgets.js";

/** @import { SpotLink } from "./flow.js" */

const LEAST_SPOT_SHARE = 0.005;
const MOST_SPOTS = 10;

/**
 * @param {Content} content
 * @param {Spot} spot
 * @param {SpotLink} link
 */
function spotCells(content, spot, link) {
    const notes = [spot.path === spot.name ? "" : spot.path, spot.details].filter(Boolean);
    return [
        html("td", {}, stateChip(content.states[spot.state].name)),
        html(
            "td",
            { class: "wide" },
            link(spot),
            notes.map((text) => html("p", { class: "details" }, text)),
        ),
    ];
}

/**
 * @param {Content} content
 * @param {Finding[]} findings
 * @param {SpotLink} link
 */
function findingsTable(content, findings, link) {
    /** @param {number} weight */
    const size = (weight) => formatWeight(weight, content.unit);
    const rows = findings.map((finding) =>
        html(
            "tr",
            {},
            spotCells(content, finding, link),
            finding.weights.map((weight) => numberCell(size(weight))),
            numberCell(formatSigned(finding.change, size), finding.change < 0 ? "shrank" : "grew"),
            numberCell(finding.interval?.map((end) => formatSigned(end, size)).join(" to ")),
            numberCell(
                finding.samples.some(Boolean) &&
                    finding.samples.map((count) => formatCount(count ?? 0)).join(" / "),
            ),
        ),
    );
    return html(
        "details",
        {},
        html("summary", {}, `The ${formatCounted(findings.length, "finding")} in full`),
        plainTable(
            ["State", "Where", ">Before", ">After", ">Change", ">Interval", ">Samples"],
            rows,
        ),
    );
}

/**
 * @param {Content} content
 * @param {Shift} shift
 * @param {SpotLink} link
 */
export function shiftSection(content, shift, link) {
    const findings = [...shift.shrank, ...shift.grew];
    const caveat = content.outcome?.runs
        ? " Threads overlap, so their time is not elapsed time. This is an account, and the outcome is the proof."
        : "";
    const picture =
        findings.length > 0 &&
        html(
            "figure",
            { class: "card" },
            flowPicture(content, shift, link),
            html("figcaption", {}, `Thickness is ${shift.basis}.${caveat}`),
        );
    const moves = shift.moves.length ? `Moved, not saved: ${shift.moves.join("; ")}.` : null;
    return section(
        "shift",
        shift.headline?.replace(/\.$/, "") ??
            (content.unit === "seconds" ? "Where the time went" : "What changed"),
        null,
        shift.sentence && html("p", { class: "lead" }, shift.sentence),
        picture,
        paragraphs([shift.allocator, moves, ...content.limit]),
        findings.length > 0 && findingsTable(content, findings, link),
    );
}

/**
 * @param {Content} content
 * @param {Summary} summary
 * @param {SpotLink} link
 */
export function spotsSection(content, { spots, total }, link) {
    if (!spots.length || !(total > 0)) return null;
    const shown = spots.filter(
        (spot, index) => !index || spot.weights[0] >= LEAST_SPOT_SHARE * total,
    );
    const rows = shown.slice(0, MOST_SPOTS).map((spot) => {
        const share = spot.weights[0] / total;
        const style = `width: ${cssPercent(share)}; background: var(--${content.states[spot.state].name})`;
        return html(
            "tr",
            {},
            spotCells(content, spot, link),
            numberCell(formatWeight(spot.weights[0], content.unit)),
            numberCell(formatShare(share)),
            html("td", { class: "meter" }, html("span", { style })),
        );
    });
    return section(
        "spots",
        content.unit === "seconds"
            ? "Where threads worked or were held up"
            : `Where the ${content.unit} went`,
        capitalised(measureWords(content)),
        plainTable(["State", capitalised(content.frameKind), ">Self", ">Share", ""], rows),
        note(`Shares are of ${formatWeight(total, content.unit)}.`),
    );
}
