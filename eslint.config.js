import js from "@eslint/js";

export default [
  { ignores: ["target"] },
  js.configs.recommended,
  {
    rules: {
      // tsc knows the browser's names, and those that the views' files share.
      "no-undef": "off",
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
      // The user's text must stay text.
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "outerHTML" },
        { property: "insertAdjacentHTML" },
      ],
    },
  },
  {
    files: ["src/views/report/page/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-unused-vars": ["error", { vars: "local" }] },
  },
];
