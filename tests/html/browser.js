// What the tests and the benchmark share: the collector, a scratch directory and a browser.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const DEFAULT_BUILD = fileURLToPath(new URL("../../build", import.meta.url));
const COLLECTOR = process.env.TEST_COLLECTOR ?? join(DEFAULT_BUILD, "shiftprof");
const PATIENCE_MS = 120_000;

export const BUILD = process.env.TEST_BUILD ?? DEFAULT_BUILD;
export const SCRATCH = mkdtempSync(join(tmpdir(), "shiftprof-html-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));

export function launchBrowser() {
    const executablePath = (process.env.PATH ?? "")
        .split(delimiter)
        .flatMap((directory) =>
            ["chromium", "chromium-browser"].map((name) => join(directory, name)),
        )
        .find((path) => existsSync(path));
    if (!executablePath)
        throw new Error("chromium is not on PATH. On Debian: apt-get install chromium");
    return chromium.launch({
        executablePath,
        // Chromium's sandbox refuses to run as root.
        chromiumSandbox: process.getuid?.() !== 0,
        args: [
            "--disable-gpu",
            "--disable-quic",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ],
        timeout: PATIENCE_MS,
    });
}

/** Runs the collector in the scratch directory, and gives its output. @param {string[]} words */
export function shiftprof(...words) {
    return execFileSync(COLLECTOR, words, {
        cwd: SCRATCH,
        encoding: "utf8",
        stdio: "pipe",
        maxBuffer: Infinity,
        timeout: PATIENCE_MS,
        killSignal: "SIGKILL",
    });
}

/**
 * @param {string} name
 * @param {string[]} lines
 */
export function writeLines(name, lines) {
    writeFileSync(join(SCRATCH, name), `${lines.join("\n")}\n`);
    return name;
}

/**
 * Folded stacks, all distinct, like those of a large program: 10 to 40 frames deep, sharing their
 * outer calls, among 20,000 functions. A `slower` side spends twice the time in a tenth of them.
 * @param {number} count
 * @param {boolean} slower
 */
export function manyStacks(count, slower) {
    let seed = 1;
    /** @param {number} below */
    const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
    return Array.from({ length: count }, (_, index) => {
        const frames = ["main"];
        const depth = 9 + random(31);
        for (let callee = 0; frames.length < depth;) {
            const branches = random(4) === 0;
            callee = (callee * 31 + 1 + (branches ? random(6) : 0)) % 19_000;
            frames.push(`module${callee % 50}::function${callee}`);
        }
        frames.push(`leaf${index % 1000}`, `part${Math.floor(index / 1000)}`);
        const weight = 1 + random(20);
        return `${frames.join(";")} ${slower && index < count / 10 ? 2 * weight : weight}`;
    });
}
