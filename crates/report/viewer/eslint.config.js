import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["bundle.js"] },
  js.configs.recommended,
  { files: ["src/**", "python/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests/**", "bundling.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
