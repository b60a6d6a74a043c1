// Light or dark: as the system has it, until the reader chooses.

import { button } from "./widgets.js";

/** Applies the theme, and gives the button that switches it. A change sends "themechange". */
export function themeSwitch() {
    const system = matchMedia("(prefers-color-scheme: dark)");
    const root = document.documentElement;
    const toggle = button("", "", () => apply(root.dataset.theme !== "dark"));

    /** @param {boolean} dark */
    function apply(dark) {
        root.dataset.theme = dark ? "dark" : "light";
        toggle.textContent = dark ? "Light" : "Dark";
        toggle.setAttribute("aria-label", `${toggle.textContent} theme`);
        document.dispatchEvent(new Event("themechange"));
    }

    system.addEventListener("change", () => apply(system.matches));
    apply(system.matches);
    return toggle;
}
