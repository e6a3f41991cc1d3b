import { download } from "./dom.js";

/** Lines that are joined at once. A browser's strings cannot hold a large table. */
const BLOCK = 10_000;

/** @param {string} cell */
function looksLikeFormula(cell) {
  return /^'*([\t\r]|[\s"]*[=+\-@])/.test(cell) && !/^ *[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(cell);
}

/**
 * A field as rows.csv has it: what a spreadsheet would run gets an apostrophe, but no number does.
 * A spreadsheet may also start a cell after a semicolon, a tab or a line break.
 * @param {string} text
 */
function csvField(text) {
  if (/^[\w.]*$/.test(text)) return text;
  const inner = text.replace(/(?<=[;\t\n\r])[^;\t\n\r]+/g, (cell) =>
    looksLikeFormula(cell) ? `'${cell}` : cell,
  );
  const first = text.slice(0, text.search(/[;\t\n\r]|$/) + 1);
  const safe = looksLikeFormula(first) ? `'${inner}` : inner;
  return /[",\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/**
 * @param {string} name
 * @param {string[]} header
 * @param {number} count of lines
 * @param {(line: number) => string[]} cells
 */
export function saveCsv(name, header, count, cells) {
  /** @param {string[]} fields */
  const line = (fields) => `${fields.map(csvField).join(",")}\n`;
  // Excel reads UTF-8 only after a byte-order mark.
  const parts = [new Blob(["\ufeff", line(header)])];
  for (let first = 0; first < count; first += BLOCK) {
    const lines = Array.from({ length: Math.min(BLOCK, count - first) }, (_, at) => line(cells(first + at)));
    parts.push(new Blob([lines.join("")]));
  }
  download(new Blob(parts, { type: "text/csv" }), name);
}
