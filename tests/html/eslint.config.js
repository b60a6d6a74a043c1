// Paths are from the project's root, where `make lint-page` runs it.

import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe"];

export default [
    js.configs.recommended,
    {
        languageOptions: { ecmaVersion: 2022, globals: globals.browser },
        rules: {
            eqeqeq: "error",
            "max-lines-per-function": ["error", 60],
            "no-eval": "error",
            "no-shadow": "error",
            "no-var": "error",
            "prefer-const": "error",
            "no-restricted-properties": [
                "error",
                ...markup.map((property) => ({ property, message: "Names must stay text." })),
            ],
        },
    },
    { files: ["tests/html/**"], languageOptions: { globals: globals.node } },
];
