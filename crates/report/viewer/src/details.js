import { button, byId, counted, element, facts, figure, heading } from "./dom.js";
import { neighborsOf, report, rows, textColumns } from "./data.js";
import { rowThumbnails } from "./thumbnails.js";
import { state, update, watch } from "./state.js";

/** A tooltip shows no more of a text. */
const BRIEF_TEXT = 160;

/** @type {(row: number, length: number) => [string, string][]} */
function rowFacts(row, length) {
  /** @type {[string, string][]} */
  const pairs = textColumns.map(({ name, cells }) => [
    name,
    cells[row].length > length ? `${cells[row].slice(0, length)}…` : cells[row],
  ]);
  if (report.gas) pairs.splice(rows.label ? 1 : 0, 0, ["cluster", String(rows.clusters[row])]);
  return [["id", rows.ids[row]], ...pairs];
}

/** @param {number} row */
function largePicture(row) {
  return rowThumbnails ? [rowThumbnails.picture(row, "large")] : [];
}

/** @type {(row: number) => [string, string][]} */
function rowResults(row) {
  /** @type {[string, Float64Array][]} */
  const results = [
    ["outlier score", rows.outlierScores],
    ["local trustworthiness", rows.trust],
  ];
  return results
    .filter(([, values]) => values.length > 0)
    .map(([name, values]) => [name, figure(values[row])]);
}

/** @type {(row: number) => [string, string][]} */
function rowValues(row) {
  return rows.columns.map(({ name, values, span }) => [name, figure(values[row], span || undefined)]);
}

/**
 * A row's tooltip, with the value that it is coloured by.
 * @param {number} row
 */
export function describeRow(row) {
  const colored = [...rowResults(row), ...rowValues(row)].filter(([name]) => name === state.choice.name);
  return [facts([...rowFacts(row, BRIEF_TEXT), ...colored]), ...largePicture(row)];
}

/**
 * Buttons that open rows, with their pictures if they have any.
 * @param {number[]} listed
 * @param {(row: number) => void} open
 */
export function rowButtons(listed, open, asText = false) {
  const buttons = listed.map((row) => {
    const isShown = row < rows.count;
    const made = button(
      "",
      rowThumbnails && isShown && !asText ? rowThumbnails.picture(row) : rows.ids[row],
      () => open(row),
    );
    made.title = isShown ? rows.ids[row] : `${rows.ids[row]} (not in this page's sample)`;
    made.disabled = !isShown;
    return made;
  });
  return element("div", "rows", ...buttons);
}

/**
 * Keeps the panel on the clicked row up to date.
 * @param {(row: number) => void} reveal
 */
export function startDetails(reveal) {
  const panel = byId("details", HTMLElement);
  watch(["focus"], () => {
    const row = state.focus;
    if (row === null) {
      const hint = "Click a row to mark its true nearest neighbours in the data, wherever they landed.";
      return panel.replaceChildren(heading("Can I trust this map?"), element("p", "muted", hint));
    }
    const values = element("details", "", element("summary", "", "Values"), facts(rowValues(row)));
    panel.replaceChildren(
      heading(
        "Row",
        button("link", "Close", () => update({ focus: null })),
      ),
      ...largePicture(row),
      facts([...rowFacts(row, Infinity), ...rowResults(row)]),
      values,
      element("h3", "", `Its ${counted(rows.neighborCount, "true neighbour")}, nearest first`),
      rowButtons(neighborsOf(row), reveal),
    );
    panel.parentElement?.scrollTo(0, 0);
  });
}
