// The flame graph and the table, under the controls that they share.

import { html, refill } from "./dom.js";
import { Flame } from "./flame.js";
import { greyWords } from "./flame_paint.js";
import { SIDE_NAMES, capitalised, formatCounted, measureWords } from "./format.js";
import { FunctionTable } from "./function_table.js";
import { STATES } from "./view.js";
import { button, choice, note, section } from "./widgets.js";

/** @import { NameLink } from "./flow.js" */
/** @import { View } from "./view.js" */

/** @param {View} view */
function stateMenu(view) {
    const present = new Set(view.content.paths.states);
    const menu = html(
        "select",
        { "aria-label": "State", autocomplete: "off" },
        view.hasParked && html("option", { value: STATES.active }, "All but parked threads"),
        html("option", { value: STATES.all }, "All states"),
        view.content.states.map(
            ({ name }, state) => present.has(state) && html("option", { value: state }, name),
        ),
    );
    menu.addEventListener("change", () => view.setStates(Number(menu.value)));
    view.listeners.push(() => (menu.value = `${view.states}`));
    return menu;
}

/** @param {View} view */
function searchBox(view) {
    const input = html("input", {
        type: "search",
        placeholder: "Search  /",
        "aria-label": "Search",
        spellcheck: false,
        autocomplete: "off",
    });
    input.addEventListener("input", () => view.setSearch(input.value));
    input.addEventListener("keydown", (event) => {
        if (event.key !== "Escape" || !view.search) return;
        event.stopPropagation();
        view.setSearch("");
    });
    view.listeners.push(() => {
        if (input.value !== view.search) input.value = view.search;
    });
    document.addEventListener("keydown", (event) => {
        if (event.key !== "/" || event.target === input || event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        input.select();
        input.focus();
    });
    return input;
}

/** @param {View} view */
function searchResult(view) {
    const result = html("p", { class: "matches", role: "status" });
    view.listeners.push(() => {
        const { matches, table } = view;
        const entries = matches ? table.passingThrough(view.entries, matches) : [];
        const names = formatCounted(matches?.filter(Boolean).length ?? 0, "matching name");
        const found = `In and under ${names}: ${view.describe(table.sum(entries))}`;
        refill(result, matches && (entries.length ? found : "Nothing shown matches."));
    });
    return result;
}

/** Says what the choice of states leaves out. @param {View} view */
function leftOut(view) {
    const words = html("p", { class: "note left-out" });
    const update = () => {
        const { states, matches, content } = view;
        const what =
            states === STATES.active
                ? "Parked threads, which wait for work, a peer or a timer, are left out."
                : `States other than ${content.states[states]?.name} are left out.`;
        const hidden =
            matches && view.hides(matches) && html("b", {}, " Some matches are hidden there.");
        refill(words, states !== STATES.all && [what, hidden]);
    };
    view.listeners.push(update);
    update();
    return words;
}

/** @param {View} view */
export function flameSection(view) {
    const flame = new Flame(view);
    /** @param {string} key */
    const kbd = (key) => html("kbd", {}, key);
    return section(
        "flame",
        "Flame graph",
        null,
        html(
            "div",
            { class: "controls" },
            view.compares && [
                choice("Shape", [...SIDE_NAMES, "Both"], flame.shape, (shape) =>
                    flame.setShape(shape),
                ),
                choice("Scale", ["Absolute", "Relative"], 0, (index) =>
                    view.setRelative(index === 1),
                ),
            ],
            choice("Direction", ["Top-down", "Reversed"], 0, (index) =>
                flame.setReversed(index === 1),
            ),
            view.content.hasStates && stateMenu(view),
            searchBox(view),
            flame.reset,
        ),
        leftOut(view),
        searchResult(view),
        flame.element,
        note(
            "Click a frame to zoom, or move with ",
            ["←", "↑", "↓", "→"].map(kbd),
            " and press ",
            kbd("Enter"),
            ". ",
            kbd("Esc"),
            " zooms out.",
        ),
    );
}

/** @param {View} view */
export function tableSection(view) {
    const grey = view.compares ? ` Grey changes are ${greyWords(view)}, or cancel out.` : "";
    return section(
        "functions",
        `By ${view.content.frameKind}`,
        `${capitalised(measureWords(view.content))}, under the flame graph's controls.${grey}`,
        leftOut(view),
        new FunctionTable(view).element,
    );
}

/**
 * Makes a target's name a way into the flame graph.
 * @param {View} view
 * @returns {NameLink}
 */
export function linkToFlame(view) {
    return (target) => {
        const link = button(target.where, "name", () => {
            location.hash = "flame";
            document.getElementById("flame")?.scrollIntoView();
            view.seek(target.name);
        });
        link.title = `Find ${target.name} in the flame graph`;
        return link;
    };
}
