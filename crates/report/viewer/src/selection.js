import { report } from "./report.js";
import { codes, indicesWhere } from "./lists.js";
import {
  allRows,
  clustersAt,
  duplicateNumbers,
  novelGroups,
  places,
  rowCount,
  spans,
  units,
} from "./rows.js";
import { columns, labelColumn, suggestedColumn } from "./columns.js";
import { coloringOf } from "./colors.js";
import { placesWithin } from "./geometry.js";
import { matcher } from "./search.js";
import { filterOf } from "./filters.js";
import { derived, state, update } from "./state.js";

// One set of rows is counted, listed, summed up and exported: those that are not hidden, and that pass
// what was picked, the search, every filter and the time axis.

/** @type {import("./state.js").Key[]} */
export const SELECTING = ["hidden", "picked", "span", "query", "filters", "edits"];

function isLoneNovel() {
  const named = new Set([0, ...(report.news?.groups ?? []).map(({ number }) => number + 1)]);
  return (/** @type {number} */ row) => !named.has(novelGroups()[row]);
}

/** @param {import("./state.js").Picked} picked */
function testOf(picked) {
  /** @type {(of: ArrayLike<number>, wanted: number[]) => (row: number) => boolean} */
  const among = (of, wanted) => {
    const set = new Set(wanted);
    return (row) => set.has(of[row]);
  };
  switch (picked.kind) {
    case "lasso":
      return among(placesWithin(places, picked.polygon), [1]);
    case "cluster":
      return among(clustersAt[picked.level](), [picked.cluster]);
    case "units":
      return among(units(), picked.units);
    case "group":
      return picked.number === null ? isLoneNovel() : among(novelGroups(), [picked.number + 1]);
    case "confusion":
      return (/** @type {number} */ row) =>
        [labelColumn, suggestedColumn]
          .map((own) => picked.labels.indexOf(own?.cell(row) ?? ""))
          .sort()
          .join() === "0,1";
    case "duplicates":
      return picked.number === null
        ? (/** @type {number} */ row) => duplicateNumbers()[row] > 0
        : among(duplicateNumbers(), [picked.number]);
  }
}

/** @param {import("./state.js").Picked} picked */
export function rowsOf(picked) {
  return indicesWhere(rowCount, testOf(picked));
}

/** 1 for each row that a legend hides. */
const hiddenMarks = derived(["hidden", "edits"], () => {
  const marks = new Uint8Array(rowCount);
  for (const [column, entries] of Object.entries(state.hidden)) {
    const [{ entryOf }, hidden] = [coloringOf(columns[Number(column)]), new Set(entries)];
    for (let row = 0; row < rowCount; row++) if (hidden.has(entryOf[row])) marks[row] = 1;
  }
  return marks;
});

export const visibleRows = derived(["hidden", "edits"], () => {
  const marks = hiddenMarks();
  return Object.keys(state.hidden).length > 0 ? indicesWhere(rowCount, (row) => !marks[row]) : allRows();
});

export function visibility() {
  const marks = hiddenMarks();
  return (/** @type {number} */ row) => !marks[row];
}

const matchMarks = derived(["query"], () => {
  const matches = matcher(state.query);
  return matches && codes(rowCount, (row) => Number(matches(row)));
});

/** Null while nothing is picked, sought or filtered. */
export const rowsAtAnyTime = derived(SELECTING, () => {
  const found = matchMarks();
  const tests = [
    state.picked && testOf(state.picked),
    found && ((/** @type {number} */ row) => found[row] > 0),
    ...Object.entries(state.filters).map(([column, filter]) => filterOf(columns[Number(column)], filter)),
  ].filter((test) => test !== null);
  if (tests.length === 0) return null;
  const isVisible = visibility();
  return indicesWhere(rowCount, (row) => isVisible(row) && tests.every((test) => test(row)));
});

/** Those in the chosen periods; null while nothing at all is chosen. */
export const selectedRows = derived(SELECTING, () => {
  const { span } = state;
  if (!span) return rowsAtAnyTime();
  const all = spans();
  return (rowsAtAnyTime() ?? visibleRows()).filter((row) => all[row] > span[0] && all[row] <= span[1] + 1);
});

/** The rows that the search finds, whatever else narrows them. */
export function matchCount() {
  return matchMarks()?.reduce((sum, mark) => sum + mark, 0) ?? 0;
}

export function currentRows() {
  return selectedRows() ?? visibleRows();
}

export function clearSelection() {
  update({ picked: null, span: null, query: "", filters: {}, focus: null });
}

/**
 * A copy in which a column has another value, or none if that is empty.
 * @template {string | number[]} T
 * @param {Record<number, T>} all
 * @param {number} column
 * @param {T} value
 */
export function withEntry(all, column, value) {
  const copy = { ...all, [column]: value };
  if (value.length === 0) delete copy[column];
  return copy;
}
