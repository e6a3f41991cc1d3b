import { button, element, facts } from "./dom.js";
import { grouped } from "./figures.js";
import { report } from "./report.js";
import { clustersAt } from "./rows.js";
import { clusterColumn, columns, idColumn, labelColumn, novelColumn, ownColumns } from "./columns.js";
import { rowThumbnails } from "./thumbnails.js";
import { snippets } from "./search.js";
import { state } from "./state.js";

// A row in brief: beside the pointer, or as a line of a list.

const BRIEF_TEXT = 200;
const BRIEF_COLUMNS = 4;
const PAGE = 20;

/** @param {string} text */
export function brief(text) {
  return text.length > BRIEF_TEXT ? `${text.slice(0, BRIEF_TEXT).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

/** @param {number} row */
export function largePicture(row) {
  return rowThumbnails ? [rowThumbnails.picture(row, "large")] : [];
}

/** @param {number} row */
export function describeRow(row) {
  const wanted = [
    idColumn,
    ...ownColumns("prose").slice(0, 2),
    labelColumn,
    clusterColumn,
    novelColumn,
    ...ownColumns("text").slice(0, BRIEF_COLUMNS),
    columns[state.colorBy],
  ];
  const shown = [...new Set(wanted)].filter((column) => column !== null).filter((column) => column.text(row));
  return [facts(shown.map((column) => [column.name, brief(column.text(row))])), ...largePicture(row)];
}

/** @type {(row: number, open: (row: number) => void, query: string) => HTMLElement} */
function rowCard(row, open, query) {
  const [found, prose] = [snippets(row, query), ownColumns("prose").filter((column) => column.cell(row))];
  const lines = [...found]
    .filter(([column]) => column !== idColumn)
    .map(([{ name }, snippet]) =>
      element("span", "line", element("span", "field muted", `${name}: `), snippet),
    );
  if (!prose.some((column) => found.has(column)))
    lines.unshift(...prose.slice(0, 2).map((column) => element("span", "line", brief(column.cell(row)))));
  if (lines.length === 0 && !rowThumbnails) {
    const telling = report.levels.at(report.level)?.clusters[clustersAt[report.level]()[row]].telling ?? [];
    const all = ownColumns("text", "value", "number");
    const first = telling.flatMap(({ name }) => all.find((column) => column.name === name) ?? []);
    const some = [...new Set([...first, ...all.slice(0, BRIEF_COLUMNS)])].slice(0, BRIEF_COLUMNS);
    lines.push(
      element("span", "line", some.map(({ name, text }) => `${name} ${brief(text(row))}`).join(", ")),
    );
  }
  const belongs = [labelColumn, clusterColumn].map((column) => column?.text(row)).filter(Boolean);
  const id = element("span", "id", found.get(idColumn) ?? idColumn.cell(row));
  const words = element(
    "span",
    "",
    ...lines,
    element("span", "line muted", id, ...belongs.map((text) => ` · ${text}`)),
  );
  const card = button("card", words, () => open(row), `row ${row}`);
  if (rowThumbnails) card.prepend(rowThumbnails.picture(row));
  return card;
}

/**
 * A list that grows on request.
 * @param {string} className
 * @param {number} count
 * @param {(index: number) => HTMLElement} entry
 */
export function growingList(className, count, entry, first = PAGE) {
  const list = element("div", className);
  const grow = () => {
    const shown = list.childElementCount;
    const end = Math.min(count, Math.max(first, Math.min(3 * shown, shown + 500)));
    for (let index = shown; index < end; index++) list.append(entry(index));
    more.hidden = end === count;
    more.textContent = `Show more of the other ${grouped(count - end)}${className === "rows" ? "" : ` ${className}`}`;
  };
  const more = button("link more", "", grow);
  grow();
  return element("div", "", list, more);
}

/**
 * Rows to read and to open.
 * @param {ArrayLike<number>} rows
 * @param {(row: number) => void} open
 */
export function rowList(rows, open, query = "", first = PAGE) {
  return growingList("rows", rows.length, (index) => rowCard(rows[index], open, query), first);
}
