// How long a page with 100,000 distinct stacks takes to open and to answer: see docs/html.md.

import { statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { SCRATCH, launchBrowser, manyStacks, shiftprof, writeLines } from "./browser.js";

const STACKS = 100_000;
const ROUNDS = 7;

/** @type {Record<string, number[]>} */
const times = {};

/**
 * @param {string} name
 * @param {() => unknown} action
 */
async function measure(name, action) {
    const began = performance.now();
    await action();
    (times[name] ??= []).push(performance.now() - began);
}

const path = join(SCRATCH, "many.html");
const sides = [false, true].map((slower) =>
    writeLines(`${slower}.folded`, manyStacks(STACKS, slower)),
);
await measure("write", () => shiftprof("diff", "--html", path, ...sides));

const browser = await launchBrowser();
for (let round = 0; round < ROUNDS; round++) {
    const page = await browser.newPage({ viewport: { width: 1240, height: 900 } });
    const painted = () =>
        page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
    await measure("open", () => page.goto(pathToFileURL(path).href).then(painted));
    await measure("reverse", () => page.getByText("Reversed").click().then(painted));
    await measure("search", () => page.getByLabel("Search").fill("function12").then(painted));
    await page.close();
}
await browser.close();

console.log(`${STACKS} stacks a side, ${(statSync(path).size / 1e6).toFixed(1)} MB`);
for (const [name, all] of Object.entries(times)) {
    const sorted = all.map(Math.round).sort((a, b) => a - b);
    console.log(
        `${name.padEnd(8)} median ${sorted[sorted.length >> 1]} ms, worst ${sorted.at(-1)} ms`,
    );
}
