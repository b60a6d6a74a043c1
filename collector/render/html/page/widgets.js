// The parts that every section is made of.

import { html, refill } from "./dom.js";
import { formatCount } from "./format.js";

/** @import { Child } from "./dom.js" */

const MORE_ITEMS = 100;

/**
 * @param {string} id
 * @param {string} title
 * @param {string | null} subtitle
 * @param {(Child | Child[])[]} children
 */
export function section(id, title, subtitle, ...children) {
    return html(
        "section",
        { id, "aria-label": title },
        html("header", {}, html("h2", {}, title), subtitle && html("p", {}, subtitle)),
        ...children,
    );
}

/** @param {(Child | Child[])[]} children */
export function note(...children) {
    return html("p", { class: "note" }, ...children);
}

/** @param {string} colour the name of a CSS variable */
export function swatch(colour) {
    return html("span", { class: "swatch", style: `background: var(--${colour})` });
}

/** @param {string} state */
export function stateChip(state) {
    return html("span", { class: "chip" }, swatch(state), state);
}

/** @param {(Child | Child[])[]} items */
export function legend(items) {
    return html(
        "ul",
        { class: "legend" },
        items.map((item) => item && html("li", {}, item)),
    );
}

/**
 * @param {Child} label
 * @param {string} className
 * @param {() => void} onPress
 */
export function button(label, className, onPress) {
    const element = html("button", { type: "button", class: className }, label);
    element.addEventListener("click", onPress);
    return element;
}

/**
 * Radio buttons in a row.
 * @param {string} name unique in the page
 * @param {string[]} labels
 * @param {number} chosen
 * @param {(index: number) => void} onChoose
 */
export function choice(name, labels, chosen, onChoose) {
    const options = labels.map((label, index) => {
        // Without autocomplete, going Back cannot restore a control to what is no longer drawn.
        const input = html("input", { type: "radio", name, autocomplete: "off" });
        input.checked = index === chosen;
        input.addEventListener("change", () => onChoose(index));
        return html("label", {}, input, html("span", {}, label));
    });
    return html("div", { class: "choice", role: "radiogroup", "aria-label": name }, options);
}

/**
 * @param {Child[]} head rows
 * @param {Child[]} bodies
 */
export function tableOf(head, ...bodies) {
    return html("table", {}, html("thead", {}, head), bodies);
}

/**
 * Draws the first items into `parent`, and gives a line that counts them and offers more.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {number} first how many
 * @param {(item: T, index: number) => HTMLElement} draw
 * @param {string} [words] to follow the count
 */
export function paged(parent, items, first, draw, words = "") {
    const foot = html("div", { class: "list-foot" });
    /** @type {(from: number, to: number) => HTMLElement} */
    const show = (from, to) => {
        const drawn = items.slice(from, to).map((item, index) => draw(item, from + index));
        const more = button("Show more", "", () => {
            const next = show(to, to + MORE_ITEMS);
            next.tabIndex = -1;
            next.focus();
        });
        const count = `${formatCount(from + drawn.length)} of ${formatCount(items.length)}`;
        parent.append(...drawn);
        refill(
            foot,
            (words || to < items.length) && note(`${count} ${words}`),
            to < items.length && more,
        );
        return drawn[0];
    };
    show(0, first);
    return foot;
}

/** Says what is under the pointer or the keyboard's cursor, to screen readers too. */
export function readout() {
    return html("div", { class: "readout", role: "status" });
}

/**
 * @param {HTMLElement} element
 * @param {Record<string, () => void>} actions by KeyboardEvent.key
 */
export function onKeys(element, actions) {
    element.addEventListener("keydown", (event) => {
        if (event.altKey || event.ctrlKey || event.metaKey || !actions[event.key]) return;
        event.preventDefault();
        actions[event.key]();
    });
}
