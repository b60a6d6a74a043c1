#!/usr/bin/env -S node --test-reporter=tap
// The pages of a real experiment, on a program whose names are all markup.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { BUILD, shiftprof, writeLines } from "./browser.js";
import { sectionIds, settle, textOf, withReport } from "./report.js";

const PROGRAM = join(BUILD, "tests/html/odd_names");
const PAIRS = 3;
const DIFF = ["diff", "saved"];
const FOREIGN_ELEMENTS = "img, u, main script, .bar script";

shiftprof(
    "ab",
    "-o",
    "saved",
    "--runs",
    `${PAIRS}`,
    "--control",
    `'${PROGRAM}' 20`,
    `'${PROGRAM}' 1`,
);
shiftprof("record", "-o", "<u>run", "--", PROGRAM, "5");

test(
    "the sections come in the order of the argument",
    withReport(DIFF, async (page) => {
        assert.match(
            await sectionIds(page),
            /^outcome shift ledger flame functions timeline .*latency .*provenance$/,
        );
        assert.equal(await page.locator("nav a").count(), 8);
    }),
);

test(
    "the verdict is the terminal's, with every run plotted",
    withReport(DIFF, async (page) => {
        const printed = shiftprof(...DIFF).replace(/\s+/g, " ");
        const { verdict } = JSON.parse(shiftprof(...DIFF, "--json"));
        assert.match(await textOf(page, ".verdict"), new RegExp(verdict, "i"));
        const sentences = await page
            .locator("#outcome .prose, #shift .headline, #shift .prose")
            .allInnerTexts();
        assert.ok(sentences.length >= 3);
        for (const sentence of sentences) assert.ok(printed.includes(sentence), sentence);
        for (const [kind, count] of Object.entries({
            before: PAIRS,
            after: PAIRS,
            control: 2 * PAIRS,
        }))
            assert.equal(await page.locator(`.run.${kind}`).count(), count);
    }),
);

test(
    "the ledger's figures are written as the terminal writes them",
    withReport(DIFF, async (page) => {
        const printed = shiftprof(...DIFF).replace(/ +/g, " ");
        const [before, after] = await page
            .locator("#ledger tr", { hasText: "in a sleep" })
            .locator(".number")
            .allInnerTexts();
        assert.ok(printed.includes(` idle ${before} ${after} `), `${before} ${after}`);
    }),
);

test(
    "the names of functions, threads, files, ops and inputs stay text",
    withReport(["report", "<u>run"], async (page) => {
        assert.equal(await page.title(), "<u>run · shiftprof");
        assert.match(await textOf(page, ".opens"), /<\/script><img src=function>/);
        assert.equal(await textOf(page, ".lanes code"), "</script><u>&lt");
        assert.equal(await textOf(page, "#latency h3"), "<!--<script><u>op");
        assert.equal(await page.locator(FOREIGN_ELEMENTS).count(), 0);
    }),
);

test(
    "a file's name stays text",
    withReport(["report", "--state", "fsync", "<u>run"], async (page) => {
        assert.match(await textOf(page, "#hotspots"), /on <\/script><u>file/);
        assert.equal(await page.locator(FOREIGN_ELEMENTS).count(), 0);
    }),
);

const NAMES = [
    "<!--<script>",
    "</SCRIPT\u2028>",
    '"><img/src=x>',
    "\\u003c",
    "]]>--><u>",
    "__proto__",
    "%s%n$&",
    "日本語",
];
const sides = [1, 9].map((weight) =>
    writeLines(
        `${weight}.folded`,
        NAMES.map((name) => `main;${name} ${weight}000`),
    ),
);

test(
    "imported names stay text",
    withReport(["diff", ...sides], async (page) => {
        const shown = await page.locator(".opens").allTextContents();
        assert.equal(shown.length, NAMES.length + 1);
        for (const name of NAMES.filter((text) => !text.includes("\u2028")))
            assert.ok(shown.includes(name), name);
        assert.equal(await page.locator(FOREIGN_ELEMENTS).count(), 0);
    }),
);

test(
    "one state narrows the flame graph and the table",
    withReport(DIFF, async (page) => {
        assert.match(await textOf(page, ".opens"), /usleep/);
        await page.getByLabel("State", { exact: true }).selectOption({ label: "fsync" });
        assert.doesNotMatch(await textOf(page, ".opens"), /usleep/);
        assert.match(await textOf(page, "#flame .readout"), /fsync 100%$/);
    }),
);

test(
    "the timeline is read by keyboard",
    withReport(DIFF, async (page) => {
        await page.locator(".lanes").first().focus();
        assert.match(await textOf(page, "#timeline .readout"), / at 0 /);
        const readings = new Set();
        for (let step = 0; step < 19; step++) {
            await page.keyboard.press("ArrowRight");
            readings.add(await textOf(page, "#timeline .readout"));
        }
        assert.equal(readings.size, 19);
        assert.match(await textOf(page, "#timeline .legend"), /idle/);
    }),
);

test(
    "an op has both sides' curves, and marks percentiles that lack instances",
    withReport(DIFF, async (page) => {
        assert.equal(await page.locator(".curve.before").count(), 2);
        assert.equal(await page.locator(".curve.after").count(), 2);
        assert.match(await textOf(page, "#latency tbody tr:first-child"), / before 10 \d.* \*\d/);
    }),
);

test(
    "a filter that leaves nothing still gives a page",
    withReport([...DIFF, "--focus", "absent"], async (page) => {
        assert.match(await textOf(page, ".warning"), /--focus absent/);
        assert.doesNotMatch(await sectionIds(page), /flame/);
    }),
);

for (const width of [390, 768])
    test(
        `nothing sticks out of a window of ${width} px`,
        withReport(DIFF, async (page) => {
            await page.setViewportSize({ width, height: 800 });
            await settle(page);
            assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
        }),
    );
