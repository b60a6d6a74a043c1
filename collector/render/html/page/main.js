// Draws the page: the report's sections, with charts for some and the explorers after the ledger.
import { drawBlock, drawSection } from "./document.js";
import { html } from "./dom.js";
import { flameSection, linkToFlame, tableSection } from "./explorer.js";
import { flowPicture } from "./flow.js";
import { capitalised, measureWords } from "./format.js";
import { opCards } from "./latency.js";
import { ledgerBars } from "./ledger.js";
import { intervalPlot, runPlot } from "./run_plot.js";
import { themeSwitch } from "./theme.js";
import { timelineSection } from "./timeline.js";
import { View } from "./view.js";

/** @import { Child } from "./dom.js" */
/** @import { NameLink } from "./flow.js" */

/** The sections that the navigation bar leads to. @type {Record<string, string>} */
const NAVIGATION = {
    outcome: "Outcome",
    shift: "Shift",
    hotspots: "Hotspots",
    ledger: "Ledger",
    flame: "Flame graph",
    functions: "Table",
    timeline: "Timeline",
    latency: "Latency",
    provenance: "Provenance",
};

/** @param {Content} content */
function outcomePlots({ outcome, runs }) {
    if (outcome)
        return [outcome.runs && runPlot(outcome.runs, outcome.control), intervalPlot(outcome)];
    return [runs && runs.values[0].length > 1 && runPlot(runs, null)];
}

/**
 * A chart takes the place of a section's table, or stands beside it.
 * @param {Content} content
 * @param {Section} part
 * @param {NameLink} link
 * @returns {Child[]}
 */
function sectionBody(content, { id, blocks }, link) {
    const draw = (/** @type {Block} */ block) => drawBlock(content, block, link);
    const drawn = blocks.map(draw);
    const table = blocks.findIndex((block) => block.kind === "table");
    if (id === "outcome") {
        const plots = outcomePlots(content).filter(Boolean);
        return [
            html(
                "div",
                { class: "opening" },
                html("div", {}, drawn),
                plots.length > 0 && html("div", { class: "plots" }, plots),
            ),
        ];
    }
    if (id === "shift" && content.shift && table >= 0) {
        const caption = capitalised(measureWords(content));
        drawn[table] = html(
            "figure",
            { class: "card" },
            flowPicture(content, content.shift, link),
            html("figcaption", {}, caption),
        );
    }
    if (id === "latency") return opCards(content.ops, draw);
    return id === "ledger" ? [ledgerBars(content), ...drawn] : drawn;
}

/** @param {Content} content */
function pageSections(content) {
    const view = new View(content);
    const link = linkToFlame(view);
    const sections = content.sections.map((part) =>
        drawSection(part, sectionBody(content, part, link)),
    );
    const explorers = view.entries.length > 0 ? [flameSection(view), tableSection(view)] : [];
    const timeline = timelineSection(content);
    const opening = Math.max(
        ...["outcome", "shift", "hotspots", "ledger"].map((id) =>
            sections.findIndex((part) => part.id === id),
        ),
    );
    sections.splice(opening + 1, 0, ...explorers, ...(timeline ? [timeline] : []));
    return sections;
}

/** @param {Content} content */
function drawPage(content) {
    const subject = (content.commands ?? content.sides.map((side) => side.source)).join(" → ");
    const sections = pageSections(content);
    const links = sections.map(
        ({ id }) => NAVIGATION[id] && html("a", { href: `#${id}` }, NAVIGATION[id]),
    );
    document.title = `${subject} · shiftprof`;
    document.body.append(
        html(
            "header",
            { class: "bar" },
            html("b", {}, "shiftprof"),
            html("code", { title: subject }, subject),
            html("nav", { "aria-label": "Sections" }, links),
            themeSwitch(),
        ),
        html("main", {}, sections),
        html("footer", {}, `Written by shiftprof ${content.version}`),
    );
}

drawPage(JSON.parse(document.getElementById("content")?.textContent ?? ""));
