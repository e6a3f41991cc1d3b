import { button, byId, element, facts, heading, note, refill } from "./dom.js";
import { counted, percent } from "./figures.js";
import { report } from "./report.js";
import { spread } from "./lists.js";
import { clustersAt, neighborsOf, rowCount } from "./rows.js";
import { clusterColumn, columns, labelColumn } from "./columns.js";
import { hasClusters, openCluster, state, update, watch } from "./state.js";
import { SELECTING, selectedRows } from "./selection.js";
import { largePicture, rowList } from "./cards.js";
import { keywordsOf } from "./keywords.js";
import { tellingOf } from "./telling.js";
import { keywordsPart, mixPart, tellingPart } from "./summary.js";
import { reveal, zoomTo } from "./map.js";

// The panel on the open row, or else on the selection.

const EXAMPLES = 5;
const MAX_OPEN_FACTS = 12;

/** @param {number} row */
function ofRow(row) {
  /** @type {(column: import("./columns.js").Column) => [string, Node | string]} */
  const fact = ({ name, text, level }) => {
    if (level === undefined) return [name, text(row)];
    return [name, button("link", text(row), () => openCluster(level, clustersAt[level]()[row]))];
  };
  const isMain = (/** @type {import("./columns.js").Column} */ column) =>
    column === clusterColumn ||
    column.worst ||
    ["id", "prose", "label", "novel", "text"].includes(column.role);
  const main = columns.filter((column) => isMain(column) && column.text(row)).slice(0, MAX_OPEN_FACTS);
  const more = element("details", "", element("summary", "", "All its values"));
  const fill = () => more.append(facts(columns.filter((column) => !main.includes(column)).map(fact)));
  more.addEventListener("toggle", fill, { once: true });
  const { neighborCount, areNeighborsByAllColumns } = report.rows;
  const among = report.isApplied ? ", among the new rows" : "";
  return [
    heading(
      "Row",
      button("link", "Close", () => update({ focus: null })),
    ),
    ...largePicture(row),
    facts(main.map(fact)),
    more,
    element("h3", "", `Its ${counted(neighborCount, "neighbour")} in the data${among}, nearest first`),
    ...(areNeighborsByAllColumns ? [] : [note("Ranked on the principal components.")]),
    rowList(neighborsOf(row), reveal),
  ];
}

/** @param {Uint32Array} rows */
function ofSelection(rows) {
  const isSought = state.query.trim() !== "";
  const title = `${counted(rows.length, "row")} ${isSought ? "found" : "selected"}`;
  if (rows.length === 0) {
    const hint =
      "Search finds whole words in ids and texts. End a word with * to find its start, as in refund*.";
    return [heading(title), note(isSought ? hint : "Nothing passes all of the choices under the map.")];
  }
  const summary = [
    ...keywordsPart(keywordsOf(rows)),
    ...tellingPart(tellingOf(rows)),
    ...mixPart(labelColumn, rows),
    ...mixPart(hasClusters ? clusterColumn : null, rows),
  ];
  const top = heading(
    title,
    button("link", "Zoom", () => zoomTo(rows)),
    button("link", "Table", () => update({ isTableOpen: true })),
  );
  // Whoever searches wants the rows first.
  if (isSought) {
    const folded = element("details", "", element("summary", "", "What they have in common"), ...summary);
    return [top, summary.length > 0 ? folded : "", rowList(rows, reveal, state.query)];
  }
  const share = note(`${percent(rows.length / rowCount)} of all rows.`);
  return [top, share, ...summary, element("h3", "", "Examples"), rowList(spread(rows, EXAMPLES), reveal)];
}

function hints() {
  return [
    heading("Nothing is selected"),
    note("Click a row to read it, and to mark its true nearest neighbours, wherever they landed."),
    note("Draw a lasso, search, or filter the table to see what some rows have in common."),
  ];
}

export function startDetails() {
  const panel = byId("details", HTMLElement);
  watch(["focus", "tab", "theme", ...SELECTING], () => {
    if (state.tab !== "rows") return;
    const [rows, hadFocus] = [selectedRows(), panel.contains(document.activeElement)];
    refill(panel, ...(state.focus !== null ? ofRow(state.focus) : rows ? ofSelection(rows) : hints()));
    if (hadFocus && !panel.contains(document.activeElement)) panel.querySelector("button")?.focus();
    panel.parentElement?.scrollTo(0, 0);
  });
}
