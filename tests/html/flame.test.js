#!/usr/bin/env -S node --test-reporter=tap
// The flame graph and the table, on imported profiles with known answers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { manyStacks, writeLines } from "./browser.js";
import { sectionIds, settle, textOf, withReport } from "./report.js";

/** @import { Page } from "playwright-core" */

const STEADY = ["main;check 3000", "main;log;copy 1000", "main;walk;walk;walk 900"];
const before = writeLines("before.folded", [
    ...STEADY,
    "main;parse;copy 8000",
    "main;store 1000",
    "main;hash 2000",
    "main;legacy 1500",
]);
const after = writeLines("after.folded", [
    ...STEADY,
    "main;parse;copy 1000",
    "main;store 6000",
    "main;hash 2030",
]);
const DIFF = ["diff", "--unit", "samples", before, after];

/**
 * Presses keys in the flame graph, and describes the frame that the cursor ends on.
 * @param {Page} page
 * @param {string[]} keys
 */
async function press(page, ...keys) {
    await page.locator(".flame").focus();
    for (const key of keys) await page.keyboard.press(key);
    const drawn = await page.locator(".flame canvas").evaluate((canvas) => {
        const cursor = document.querySelector(".cursor");
        if (!(canvas instanceof HTMLCanvasElement && cursor instanceof HTMLElement))
            throw new Error("no graph");
        const pixel = canvas
            .getContext("2d")
            ?.getImageData(cursor.offsetLeft + 2, cursor.offsetTop + 1, 1, 1);
        const [red, green, blue, alpha] = pixel?.data ?? [];
        const hue = blue - red > 30 ? "blue" : red - blue > 30 ? "orange" : "grey";
        return {
            hue,
            faded: alpha < 255,
            light: green > 128,
            share: (cursor.offsetWidth + 1) / canvas.clientWidth,
        };
    });
    return {
        ...drawn,
        name: await textOf(page, "#flame .readout code"),
        words: await textOf(page, "#flame .readout p"),
    };
}

/** The frames in the row of main's callees, by name. @param {Page} page */
async function calleeRow(page) {
    /** @type {Record<string, Awaited<ReturnType<typeof press>>>} */
    const frames = {};
    let frame = await press(page, "Escape", "ArrowDown", "ArrowDown");
    for (; !frames[frame.name]; frame = await press(page, "ArrowRight")) frames[frame.name] = frame;
    return frames;
}

/** @type {(page: Page, label: string) => Promise<void>} */
const choose = (page, label) => page.locator(".controls").getByText(label, { exact: true }).click();

/** @type {(actual: number, expected: number) => void} */
const assertNear = (actual, expected) =>
    assert.ok(Math.abs(actual - expected) < 0.005, `${actual} is not ${expected}`);

test(
    "an imported pair has no ledger, timeline or runs to plot",
    withReport(DIFF, async (page) => {
        assert.equal(
            await sectionIds(page),
            "outcome shift flame functions shrank grew provenance",
        );
        assert.equal(await page.locator(".run").count(), 0);
    }),
);

test(
    "the flow picture balances what shrank against what grew",
    withReport(DIFF, async (page) => {
        assert.match(
            await textOf(page, ".flow ul.from"),
            /^−7,000 copy under parse .* −1,500 legacy /,
        );
        assert.match(
            await textOf(page, ".flow ul.to"),
            /^\+5,000 store .* −3,500 did not come back$/,
        );
        const heights = await page
            .locator(".flow g rect")
            .evaluateAll((all) => all.map((bar) => Number(bar.getAttribute("height"))));
        [7000, 1500, 5000, 3500].forEach((size, index) =>
            assertNear(heights[index] / heights[0], size / 7000),
        );
    }),
);

test(
    "findings have colour, and changes within noise are grey",
    withReport(DIFF, async (page) => {
        const { parse, store, hash } = await calleeRow(page);
        assert.deepEqual([parse.hue, store.hue, hash.hue], ["blue", "orange", "grey"]);
        assert.match(parse.words, /^8,000 → 1,000 \(−7,000\) beyond noise ▼ −7,000/);
        assert.match(hash.words, /^2,000 → 2,030 \(\+30\) within noise/);
        assert.match(
            await textOf(page, "#flame .legend"),
            /shrank.*grew.*within noise.*samples per run/,
        );
    }),
);

test(
    "without counts, no change is said to be within or beyond noise",
    withReport(["diff", "--unit", "ms", before, after], async (page) => {
        assert.match((await calleeRow(page)).parse.words, /untested/);
        assert.doesNotMatch(await textOf(page, "#flame, #functions"), /(within|beyond) noise/);
    }),
);

test(
    "each shape has its own widths, and keeps removed code in sight",
    withReport(DIFF, async (page) => {
        assertNear((await calleeRow(page)).parse.share, 9000 / 31330);
        await choose(page, "Before");
        assertNear((await calleeRow(page)).parse.share, 8000 / 17400);
        await choose(page, "After");
        const { parse, store, legacy } = await calleeRow(page);
        assertNear(parse.share / store.share, 1 / 6);
        assert.ok(legacy.share > 0.05);
        assert.equal((await press(page, "ArrowUp", "ArrowUp")).name, "only before");
    }),
);

test(
    "the relative scale compares shares",
    withReport(DIFF, async (page) => {
        await choose(page, "Relative");
        const { parse, check } = await calleeRow(page);
        assert.match(parse.words, /^46% → 7% \(−39 pt\)/);
        assert.equal(check.hue, "grey");
        assert.match(await textOf(page, "#flame .legend"), /share of samples/);
    }),
);

test(
    "reversed, a function's callers lie under it",
    withReport(DIFF, async (page) => {
        await choose(page, "Reversed");
        assert.match((await press(page, "ArrowDown")).words, /^9,000 → 2,000/);
        assert.equal((await press(page, "ArrowDown")).name, "parse");
        assert.equal((await press(page, "ArrowRight")).name, "log");
    }),
);

test(
    "zoom works by key and by click, and outlasts a change of shape",
    withReport(DIFF, async (page) => {
        assertNear((await press(page, "ArrowDown", "ArrowDown", "Enter")).share, 1);
        await choose(page, "After");
        assert.equal((await press(page)).name, "parse");
        await page.getByText("Reset zoom").click();
        await page.locator(".flame canvas").click({ position: { x: 200, y: 52 } });
        const clicked = await press(page);
        assert.equal(clicked.name, "store");
        assertNear(clicked.share, 1);
    }),
);

test(
    "search adds up its matches, fades the rest and narrows the table",
    withReport(DIFF, async (page) => {
        await page.keyboard.press("/");
        await page.keyboard.type("COP");
        assert.equal(
            await textOf(page, ".matches"),
            "In and under 1 matching name: 9,000 → 2,000 (−7,000)",
        );
        assert.equal(await textOf(page, ".opens"), "copy");
        assert.equal((await press(page, "ArrowDown", "ArrowDown")).faded, true);
        assert.equal((await press(page, "ArrowDown")).faded, false);
        await page.locator(".flow").getByText("store").click();
        assert.equal(await textOf(page, ".opens"), "store");
    }),
);

test(
    "the table sorts by key, and counts recursion once",
    withReport(DIFF, async (page) => {
        assert.match(await textOf(page, ".opens"), /^copy store legacy hash /);
        await page.getByRole("button", { name: "Function" }).press("Enter");
        assert.equal(
            await textOf(page, ".opens"),
            "check copy hash legacy log main parse store walk",
        );
        await page.keyboard.press("Enter");
        assert.equal(
            await textOf(page, ".functions tbody:first-of-type tr:first-child"),
            "walk 900 900 0 900 900 0",
        );
        assert.equal(await textOf(page, ".functions td.grew"), "▲ +5,000 ▲ +5,000");
    }),
);

test(
    "a row opens to its callers and callees, which can be followed",
    withReport(DIFF, async (page) => {
        await page.locator(".opens", { hasText: "copy" }).press("Enter");
        assert.equal(
            await textOf(page, "[aria-label=Callers] tbody"),
            "parse 8,000 1,000 ▼ −7,000 log 1,000 1,000 0",
        );
        await page.locator("[aria-label=Callers]").getByText("log").press("Enter");
        assert.equal(await textOf(page, ":focus"), "log");
        assert.equal(await textOf(page, "[aria-label=Callees] tbody"), "copy 1,000 1,000 0");
    }),
);

test(
    "the theme follows the system, and then the reader",
    withReport(DIFF, async (page) => {
        assert.equal((await calleeRow(page)).hash.light, true);
        await page.emulateMedia({ colorScheme: "dark" });
        await page.getByLabel("Light theme").waitFor();
        assert.equal((await calleeRow(page)).hash.light, false);
        await page.getByLabel("Light theme").press("Enter");
        assert.equal((await calleeRow(page)).hash.light, true);
    }),
);

test(
    "a narrow window needs no sideways scrolling",
    withReport(DIFF, async (page) => {
        await page.setViewportSize({ width: 420, height: 800 });
        await settle(page);
        assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 420);
        assertNear((await press(page)).share, 1);
    }),
);

const deep = writeLines("deep.folded", [
    `${Array.from({ length: 900 }, (_, i) => `f${i}`).join(";")} 5`,
]);

test(
    "one side, with a very deep stack",
    withReport(["report", deep], async (page) => {
        assert.equal(await sectionIds(page), "outcome hotspots flame functions");
        await choose(page, "Reversed");
        assert.equal((await press(page, "ArrowDown")).name, "f899");
    }),
);

const many = manyStacks(100_000, false);

test(
    "100,000 distinct stacks all count",
    withReport(["report", writeLines("many.folded", many)], async (page) => {
        const total = many.reduce((sum, line) => sum + Number(line.split(" ")[1]), 0);
        assert.match(
            (await press(page)).words,
            new RegExp(`^${total.toLocaleString("en-US")}, 100%`),
        );
    }),
);
