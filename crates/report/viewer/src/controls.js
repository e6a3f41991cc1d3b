import { button, byId } from "./dom.js";
import { counted, grouped } from "./figures.js";
import { report } from "./report.js";
import { isSampled, rowCount } from "./rows.js";
import { nameOf, nameOfGroup } from "./names.js";
import { columns, exportedColumns, idColumn } from "./columns.js";
import { filterOf } from "./filters.js";
import { state, update, watch } from "./state.js";
import { SELECTING, clearSelection, currentRows, selectedRows, visibleRows, withEntry } from "./selection.js";
import { saveCsv } from "./csv.js";
import { reveal } from "./map.js";

// The search field, and the bar that says what the selection is made of.

/** With more rows, typing would wait for each letter's search. */
const MAX_INSTANT_ROWS = 50_000;
const PAUSE = 350;

/**
 * @param {HTMLInputElement} input
 * @param {() => void} act
 */
export function onTyping(input, act) {
  let timer = 0;
  input.addEventListener("input", () => {
    clearTimeout(timer);
    if (rowCount <= MAX_INSTANT_ROWS) act();
    else timer = setTimeout(act, PAUSE);
  });
}

function startSearch() {
  const input = byId("search", HTMLInputElement);
  const search = () =>
    input.value !== state.query && update({ query: input.value, focus: null, tab: "rows" });
  onTyping(input, search);
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (input.value.trim() && (event.key === "ArrowDown" || (event.key === "Tab" && !event.shiftKey))) {
      search();
      if (state.tab !== "rows" || state.focus !== null) update({ tab: "rows", focus: null });
      const first = document.querySelector("#details > div > .rows .card");
      if (!(first instanceof HTMLElement) || !first.offsetParent) return;
      event.preventDefault();
      first.focus();
    }
    if (event.key !== "Enter") return;
    search();
    const found = selectedRows();
    if (found?.length) reveal(found.find((row) => idColumn.cell(row) === state.query.trim()) ?? found[0]);
  });
  watch(["query"], () => input.value !== state.query && (input.value = state.query));
}

/** @param {Uint32Array} rows */
export function exportRows(rows) {
  const exported = exportedColumns();
  const header = exported.map(({ key }) => key);
  saveCsv("selection.csv", header, rows.length, (line) => exported.map(({ cell }) => cell(rows[line])));
}

/** @param {import("./state.js").Picked} picked */
function describePicked(picked) {
  switch (picked.kind) {
    case "lasso":
      return "lasso";
    case "cluster":
      return nameOf(picked.level, picked.cluster);
    case "units":
      return counted(picked.units.length, "unit");
    case "group":
      return nameOfGroup(picked.number);
    case "confusion":
      return picked.labels.join(" or ");
    case "duplicates":
      return picked.number === null ? "near-duplicates" : `near-duplicates, group ${picked.number - 1}`;
  }
}

/** Each thing that narrows the rows, as a button that undoes it. */
function chips() {
  /** @type {(text: string, undo: Partial<typeof state>) => HTMLElement} */
  const chip = (text, undo) =>
    Object.assign(
      button("chip", text, () => update(undo)),
      { title: `Undo: ${text}` },
    );
  const filters = Object.entries(state.filters).map(([key, filter]) => {
    const column = columns[Number(key)];
    const text = `${column.name}: ${filter}${filterOf(column, filter) ? "" : " (not understood)"}`;
    return chip(text, { filters: withEntry(state.filters, Number(key), "") });
  });
  const hidden = Object.entries(state.hidden).map(([key, entries]) =>
    chip(`${columns[Number(key)].name}: ${grouped(entries.length)} hidden`, {
      hidden: withEntry(state.hidden, Number(key), []),
    }),
  );
  const periods = new Set(state.span?.map((span) => report.trends?.spans[span].name));
  return [
    ...(state.span ? [chip([...periods].join(" to "), { span: null })] : []),
    ...(state.picked ? [chip(describePicked(state.picked), { picked: null })] : []),
    ...(state.query.trim() ? [chip(`search: ${state.query}`, { query: "" })] : []),
    ...filters,
    ...hidden,
  ];
}

export function startControls() {
  startSearch();
  const [exporter, clearer] = [byId("export", HTMLButtonElement), byId("clear", HTMLButtonElement)];
  exporter.addEventListener("click", () => exportRows(currentRows()));
  clearer.addEventListener("click", clearSelection);
  watch(SELECTING, () => {
    const [count, isSelected] = [currentRows().length, selectedRows() !== null];
    const kind = isSelected ? " selected" : visibleRows().length < rowCount ? " shown" : "";
    byId("selection-count", HTMLElement).textContent =
      counted(count, isSampled ? "sampled row" : "row") + kind;
    byId("chips", HTMLElement).replaceChildren(...chips());
    clearer.disabled = !isSelected;
    exporter.disabled = count === 0;
  });
}
