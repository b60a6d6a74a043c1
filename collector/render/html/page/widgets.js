// The parts that every section is made of.

import { html } from "./dom.js";

/** @import { Child } from "./dom.js" */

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
        const input = html("input", { type: "radio", name });
        input.checked = index === chosen;
        input.addEventListener("change", () => onChoose(index));
        return html("label", {}, input, html("span", {}, label));
    });
    return html("div", { class: "choice", role: "radiogroup", "aria-label": name }, options);
}

/**
 * @param {Child | Child[]} content
 * @param {string} [className]
 */
export function numberCell(content, className = "") {
    return html("td", { class: `number ${className}` }, content);
}

/**
 * @param {string[]} headings one that begins with ">" is over a column of numbers
 * @param {Child[]} rows
 */
export function plainTable(headings, rows) {
    const cells = headings.map((text) =>
        html(
            "th",
            { scope: "col", class: text[0] === ">" ? "number" : null },
            text.replace(">", ""),
        ),
    );
    const table = html(
        "table",
        {},
        html("thead", {}, html("tr", {}, cells)),
        html("tbody", {}, rows),
    );
    return html("div", { class: "scrolls" }, table);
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
