// The top of the page: the verdict of a comparison, or the outcome of one side.

import { html } from "./dom.js";
import { capitalised } from "./format.js";
import { intervalPlot, runPlot } from "./run_plot.js";

/** @import { Child } from "./dom.js" */

const VERDICT_SIGNS = { faster: "▼", slower: "▲", unchanged: "=", inconclusive: "?" };

/**
 * Sets the figures of "Elapsed time: 1.89 s → 1.87 s (-1.1%)." apart from its words.
 * @param {string} sentence
 */
function headline(sentence) {
    const parts = /^(.*): ([^:(]*?)( \([^(]*\))?\.$/.exec(sentence);
    if (!parts) return html("h1", {}, sentence);
    const [, metric, figures, change] = parts;
    return html(
        "h1",
        {},
        html("span", { class: "metric" }, `${metric} `),
        figures,
        change && html("span", { class: "change" }, " ", change.slice(2, -1).replace("-", "−")),
    );
}

/**
 * @param {Content} content
 * @param {Child[]} words
 * @param {Child[]} plots
 */
function opening(content, words, plots) {
    const warnings = content.warnings.map((message) =>
        html("li", {}, html("b", {}, "Warning: "), message),
    );
    return html(
        "section",
        { id: "outcome", "aria-label": "Outcome" },
        html(
            "div",
            { class: "opening" },
            html("div", {}, words),
            plots.some(Boolean) && html("div", { class: "plots" }, plots),
        ),
        warnings.length > 0 && html("ul", { class: "warnings" }, warnings),
    );
}

/** @param {(string | null)[]} sentences */
export function paragraphs(sentences) {
    return sentences.map((sentence) => sentence && html("p", { class: "prose" }, sentence));
}

/**
 * @param {Content} content
 * @param {Outcome} outcome
 */
export function verdictSection(content, outcome) {
    const { verdict, runs } = outcome;
    const sign = html("span", { "aria-hidden": true }, VERDICT_SIGNS[verdict]);
    const words = [
        html("p", { class: `verdict ${verdict}` }, sign, capitalised(verdict)),
        headline(outcome.sentence),
        ...paragraphs([outcome.evidence, outcome.noiseFloor]),
    ];
    return opening(content, words, [runs && runPlot(runs, outcome.control), intervalPlot(outcome)]);
}

/**
 * @param {Content} content
 * @param {Summary} summary
 */
export function summarySection(content, summary) {
    const [{ source, description }] = content.sides;
    const words = [
        summary.sentence ? headline(summary.sentence) : html("h1", {}, source),
        ...paragraphs([`${capitalised(description)}.`, summary.work, ...content.limit]),
    ];
    const repeated = summary.runs.values[0].length > 1;
    return opening(content, words, [repeated && runPlot(summary.runs, null)]);
}
