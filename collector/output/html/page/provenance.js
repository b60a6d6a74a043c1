// What was recorded, where and how.

import { html } from "./dom.js";
import { SIDE_NAMES } from "./format.js";
import { note, plainTable, section } from "./widgets.js";

/**
 * @param {string} key
 * @param {(string | undefined)[]} values by side
 */
function factRow(key, values) {
    const same = values.every((value) => value === values[0]);
    const cells = same
        ? html("td", { colspan: values.length }, values[0])
        : values.map((value) => html("td", { class: "differs" }, value ?? "none"));
    return html("tr", {}, html("th", { scope: "row" }, key.replaceAll("_", " ")), cells);
}

/** @param {Content} content */
export function provenanceSection({ sides, commands, outcome, notes }) {
    const keys = new Set(sides.flatMap((side) => Object.keys(side.facts)));
    const rows = [
        factRow(
            "input",
            sides.map((side) => side.source),
        ),
        factRow(
            "recorded",
            sides.map((side) => side.description),
        ),
        commands && factRow("asked to run", commands),
        ...Array.from(keys, (key) =>
            factRow(
                key,
                sides.map((side) => side.facts[key]),
            ),
        ),
    ];
    return section(
        "provenance",
        "Provenance",
        sides.length > 1 ? "A row with one value is the same on both sides" : null,
        plainTable(["", ...(sides.length > 1 ? SIDE_NAMES : [""])], rows),
        [outcome?.measurement, ...notes].map((sentence) => sentence && note(sentence)),
    );
}
