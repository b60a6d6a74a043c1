// Draws the page from the content that the collector put in it, in the order of the argument.

import { html } from "./dom.js";
import { flameSection, linkToFlame, tableSection } from "./explorer.js";
import { shiftSection, spotsSection } from "./findings.js";
import { latencySection } from "./latency.js";
import { ledgerSection } from "./ledger.js";
import { summarySection, verdictSection } from "./opening.js";
import { provenanceSection } from "./provenance.js";
import { themeSwitch } from "./theme.js";
import { timelineSection } from "./timeline.js";
import { View } from "./view.js";

/**
 * By their names in the navigation bar. A section is null if the input has nothing for it.
 * @param {Content} content
 */
function pageSections(content) {
    const { outcome, shift, summary } = content;
    const view = new View(content);
    const link = linkToFlame(view);
    const hasPaths = view.entries.length > 0;
    return {
        Verdict: outcome && verdictSection(content, outcome),
        Summary: summary && summarySection(content, summary),
        Shift: shift && shiftSection(content, shift, link),
        Places: summary && spotsSection(content, summary, link),
        Ledger: ledgerSection(content),
        "Flame graph": hasPaths ? flameSection(view) : null,
        Table: hasPaths ? tableSection(view) : null,
        Timeline: timelineSection(content),
        Latency: latencySection(content),
        Provenance: provenanceSection(content),
    };
}

/** @param {Content} content */
function drawPage(content) {
    const subject = (content.commands ?? content.sides.map((side) => side.source)).join(" → ");
    const sections = pageSections(content);
    const links = Object.entries(sections).map(
        ([name, element]) => element && html("a", { href: `#${element.id}` }, name),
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
        html("main", {}, Object.values(sections)),
        html("footer", {}, `Written by shiftprof ${content.version}`),
    );
}

drawPage(JSON.parse(document.getElementById("content")?.textContent ?? ""));
