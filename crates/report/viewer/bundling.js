// Writes bundle.js, which is committed so that the crates build without Node.js. With --check, only compares.

import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

process.chdir(import.meta.dirname);
const licence = readFileSync("node_modules/fflate/LICENSE", "utf8");
const [{ text }] = buildSync({
  entryPoints: ["src/main.js"],
  bundle: true,
  minify: true,
  lineLimit: 200,
  target: "es2022",
  banner: {
    js: `/* Built from src/ by \`npm run build\`. It holds a part of fflate:\n\n${licence.trim()}\n*/`,
  },
  write: false,
}).outputFiles;

if (!process.argv.includes("--check")) writeFileSync("bundle.js", text);
else if (readFileSync("bundle.js", "utf8") !== text)
  throw new Error("bundle.js is stale; run `npm run build`");
