// Opens reports in the browser, and fails the test of any that logs an error or asks for anything.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { SCRATCH, launchBrowser, shiftprof } from "./browser.js";

/** @import { Page } from "playwright-core" */

const browser = await launchBrowser();
after(() => browser.close());

/**
 * A test's body.
 * @param {string[]} words a command, without its --html
 * @param {(page: Page) => Promise<void>} check
 */
export function withReport(words, check) {
    return async () => {
        const path = join(SCRATCH, "report.html");
        const address = pathToFileURL(path).href;
        shiftprof(...words, "--html", path);
        const page = await browser.newPage({ viewport: { width: 1240, height: 900 } });
        /** @type {string[]} */
        const faults = [];
        page.setDefaultTimeout(120_000);
        page.on("pageerror", (error) => faults.push(error.message));
        page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
        page.on("request", (request) => request.url() === address || faults.push(request.url()));
        await page.goto(address);
        assert.deepEqual(faults, []);
        await settle(page);
        await check(page);
        assert.doesNotMatch(await textOf(page, "main"), /NaN|undefined|null|Infinity/);
        assert.deepEqual(faults, []);
        await page.close();
    };
}

/** Waits until what is pending has been drawn. @param {Page} page */
export function settle(page) {
    return page.evaluate(
        () => new Promise((done) => requestAnimationFrame(() => setTimeout(done))),
    );
}

/**
 * With each run of white space as one space.
 * @param {Page} page
 * @param {string} selector
 */
export async function textOf(page, selector) {
    return (await page.locator(selector).allInnerTexts()).join(" ").replace(/\s+/g, " ").trim();
}

/** @param {Page} page */
export function sectionIds(page) {
    return page.locator("section").evaluateAll((all) => all.map(({ id }) => id).join(" "));
}
