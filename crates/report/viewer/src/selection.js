import { byId, counted, element, heading } from "./dom.js";
import { isSampled, report, rows, textColumns } from "./data.js";
import { isVisible, selectRows, state, update, watch } from "./state.js";
import { rowButtons } from "./details.js";

const MAX_LISTED_MATCHES = 24;
const RESERVED_NAMES = ["id", "cluster", "unit", "distance", "outlier_score", "x", "y", "z"];

/** @param {string} cell */
function looksLikeFormula(cell) {
  return /^'*([\t\r]|[\s"]*[=+\-@])/.test(cell) && !/^'* *[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(cell);
}

/**
 * A field as rows.csv has it: what a spreadsheet would run gets an apostrophe, but no number does.
 * A spreadsheet may also start a cell after a semicolon, a tab or a line break.
 * @param {string} text
 */
function csvField(text) {
  const inner = text.replace(/(?<=[;\t\n\r])[^;\t\n\r]+/g, (cell) =>
    looksLikeFormula(cell) ? `'${cell}` : cell,
  );
  const first = text.slice(0, text.search(/[;\t\n\r]|$/) + 1);
  const safe = looksLikeFormula(first) ? `'${inner}` : inner;
  return /[",\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** @param {number[]} selected */
function toCsv(selected) {
  /** @type {[string, ArrayLike<string | number> | null][]} */
  const results = [
    ["id", rows.ids],
    ["cluster", report.gas && rows.clusters],
    ["unit", report.gas && rows.units],
    ["x", rows.x],
    ["y", rows.y],
    ["z", rows.z],
  ];
  const columns = results.flatMap(([name, cells]) => (cells ? [{ name, cells }] : []));
  for (const { name, cells } of textColumns) {
    let free = name;
    while (RESERVED_NAMES.includes(free.toLowerCase()) || columns.some((other) => other.name === free))
      free = `input_${free}`;
    columns.push({ name: free, cells });
  }
  const lines = [
    columns.map(({ name }) => name),
    ...selected.map((row) => columns.map(({ cells }) => String(cells[row]))),
  ];
  return lines.map((fields) => `${fields.map(csvField).join(",")}\n`).join("");
}

/** The selected rows that the legend does not hide, in the input's order. */
function visibleSelection() {
  return (state.selection ?? []).filter(isVisible).sort((a, b) => a - b);
}

function exportSelection() {
  const link = element("a", "");
  link.href = URL.createObjectURL(new Blob([toCsv(visibleSelection())], { type: "text/csv" }));
  link.download = "selection.csv";
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {string} text */
function searchable(text) {
  return text.normalize("NFC").toLowerCase();
}

/**
 * Rows whose id or text holds the query, an equal id first.
 * @param {string} query
 */
function findRows(query) {
  /** @type {[number[], number[]]} */
  const [equal, similar] = [[], []];
  for (let row = 0; row < rows.count; row++) {
    const id = searchable(rows.ids[row]);
    if (id === query) equal.push(row);
    else if (id.includes(query) || textColumns.some(({ cells }) => searchable(cells[row]).includes(query)))
      similar.push(row);
  }
  return equal.concat(similar);
}

/** @param {(row: number) => void} reveal */
function startSearch(reveal) {
  const [field, panel] = [byId("search", HTMLInputElement), byId("matches", HTMLElement)];
  /** @type {number[] | null} */
  let found = null;
  field.addEventListener("input", () => {
    const query = searchable(field.value.trim());
    found = query ? findRows(query) : null;
    selectRows(found);
    update({ tab: "explore" });
  });
  field.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && found?.length) reveal(found[0]);
  });
  watch(["selection"], () => {
    if (state.selection !== found) [found, field.value] = [null, ""];
    panel.hidden = !found;
    if (!found) return;
    const title = `${counted(found.length, "row")} found${isSampled ? " in the sample" : ""}`;
    panel.replaceChildren(heading(title), rowButtons(found.slice(0, MAX_LISTED_MATCHES), reveal, true));
  });
}

/**
 * Search, and the bar that counts and exports what is selected.
 * @param {(row: number) => void} reveal
 */
export function startSelection(reveal) {
  startSearch(reveal);
  const [exporter, clearer] = [byId("export", HTMLButtonElement), byId("clear", HTMLButtonElement)];
  exporter.addEventListener("click", exportSelection);
  clearer.addEventListener("click", () => selectRows(null));
  watch(["selection", "hidden"], () => {
    const count = visibleSelection().length;
    const status = `${counted(count, isSampled ? "sampled row" : "row")} selected`;
    byId("selection-count", HTMLElement).textContent = state.selection ? status : "Nothing selected";
    clearer.disabled = !state.selection;
    exporter.disabled = count === 0;
  });
}
