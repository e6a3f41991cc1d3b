import { button, byId, element, facts, focusOn, heading, note, refill } from "./dom.js";
import { counted, percent } from "./figures.js";
import { report } from "./report.js";
import { spread } from "./lists.js";
import { clustersAt, neighborsOf, rowCount } from "./rows.js";
import { clusterColumn, columns, labelColumn } from "./columns.js";
import { derived, hasClusters, openCluster, state, update, watch } from "./state.js";
import { SELECTING, matchCount, selectedRows } from "./selection.js";
import { largePicture, rowList } from "./cards.js";
import { keywordsOf } from "./keywords.js";
import { tellingOf } from "./telling.js";
import { keywordsPart, mixPart, tellingPart } from "./summary.js";
import { reveal, zoomTo } from "./map.js";
import { moveControl } from "./editing.js";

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
    moveControl([row]),
    element("h3", "", `Its ${counted(neighborCount, "neighbour")} in the data${among}, nearest first`),
    ...(areNeighborsByAllColumns ? [] : [note("Ranked on the principal components.")]),
    rowList(neighborsOf(row), reveal),
  ];
}

/** @type {(count: number, areMore: boolean) => HTMLElement} */
function hiddenMatches(count, areMore) {
  const causes = [
    state.picked && (state.picked.kind === "lasso" ? "the lasso" : "the chosen group"),
    state.span && "the time axis",
    Object.keys(state.hidden).length > 0 && "the legend",
    Object.keys(state.filters).length > 0 && "the table's filters",
  ].filter(Boolean);
  const said = note(
    `${counted(count, areMore ? "more row" : "row")} with these words ${count === 1 ? "is" : "are"} hidden by ${causes.join(" and ")}. `,
  );
  said.append(
    button("link", "Search all rows", () => update({ picked: null, span: null, hidden: {}, filters: {} })),
  );
  return said;
}

/** @param {Uint32Array} rows */
function ofSelection(rows) {
  const isSought = state.query.trim() !== "";
  const title = `${counted(rows.length, "row")} ${isSought ? "found" : "selected"}`;
  const withheld = isSought ? matchCount() - rows.length : 0;
  const others = withheld > 0 ? hiddenMatches(withheld, rows.length > 0) : "";
  if (rows.length === 0) {
    const hint =
      "Search finds whole words in ids and texts. End a word with * to find its start, as in refund*.";
    return [
      heading(title),
      others || note(isSought ? hint : "Nothing passes all of the choices under the map."),
    ];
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
    return [
      top,
      others,
      moveControl(rows),
      summary.length > 0 ? folded : "",
      rowList(rows, reveal, state.query),
    ];
  }
  const share = note(`${percent(rows.length / rowCount)} of all rows.`);
  return [
    top,
    share,
    moveControl(rows),
    ...summary,
    element("h3", "", "Examples"),
    rowList(spread(rows, EXAMPLES), reveal),
  ];
}

function hints() {
  return [
    heading("Nothing is selected"),
    note("Click a row to read it, and to mark its true nearest neighbours, wherever they landed."),
    note("Draw a lasso, search, or filter the table to see what some rows have in common."),
  ];
}

/** It outlasts the reading of its rows, as far as it was grown and scrolled. */
const listing = derived(["theme", ...SELECTING], () => {
  const rows = selectedRows();
  return { content: rows ? ofSelection(rows) : hints(), top: 0, key: "" };
});

export function startDetails() {
  const panel = byId("details", HTMLElement);
  const scroller = byId("rows", HTMLElement);
  /** @type {ReturnType<typeof listing> | null} */
  let shown = null;
  scroller.addEventListener(
    "click",
    ({ target }) => {
      const key = target instanceof Element ? target.closest("button")?.dataset.key : "";
      if (shown) Object.assign(shown, { top: scroller.scrollTop, key });
    },
    { capture: true },
  );
  watch(["focus", "tab", "theme", ...SELECTING], () => {
    if (state.tab !== "rows") return;
    const hadFocus = panel.contains(document.activeElement);
    shown = state.focus === null ? listing() : null;
    refill(panel, ...(state.focus === null ? listing().content : ofRow(state.focus)));
    if (hadFocus && shown?.key) focusOn(panel, shown.key);
    if (hadFocus && !panel.contains(document.activeElement)) panel.querySelector("button")?.focus();
    scroller.scrollTo(0, shown?.top ?? 0);
  });
}
