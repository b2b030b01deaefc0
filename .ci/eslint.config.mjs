import js from "@eslint/js";
import html from "eslint-plugin-html";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
    rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" },
  },
  { files: ["**/*.html"], plugins: { html } },
  // A test's game runs only under replay, which defines the probe.
  { files: ["**/testdata/**"], languageOptions: { globals: { replay: "readonly" } } },
];
