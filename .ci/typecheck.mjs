// Checks the JSDoc types of the files named, as tsc --checkJs --strict does. tsc reads no HTML, so
// a page is handed to it as its inline scripts alone, each on the lines that it has in the page.
import { resolve } from "node:path";
import ts from "typescript";

/** @type {ts.CompilerOptions} */
const options = {
  allowJs: true,
  checkJs: true,
  strict: true,
  noEmit: true,
  skipLibCheck: true,
  target: ts.ScriptTarget.ES2023,
  module: ts.ModuleKind.NodeNext,
  // Scripts that share no page must not share their top-level names.
  moduleDetection: ts.ModuleDetectionKind.Force,
  typeRoots: [resolve(import.meta.dirname, "node_modules/@types")],
};

/** @param {string} page */
const inlineScripts = (page) =>
  page
    .split(/<script(?: type="module")?>(.*?)<\/script>/s)
    .map((part, i) => (i % 2 === 1 ? part : part.replace(/[^\n]/g, " ")))
    .join("");

const host = ts.createCompilerHost(options);
host.readFile = (/** @type {string} */ name) =>
  name.endsWith(".html.js") ? inlineScripts(ts.sys.readFile(name.slice(0, -3)) ?? "") : ts.sys.readFile(name);

const names = process.argv.slice(2).map((name) => (name.endsWith(".html") ? `${name}.js` : name));
const faults = ts.getPreEmitDiagnostics(ts.createProgram(names, options, host));
process.stdout.write(ts.formatDiagnostics(faults, host));
process.exitCode = faults.length > 0 ? 1 : 0;
