import { button, byId, element, field, refill } from "./dom.js";
import { grouped } from "./figures.js";
import { byRank, compareNames } from "./lists.js";
import { categoriesOf, columns, outlierColumn, trustColumn } from "./columns.js";
import { NUMBER_HINT, TEXT_HINT, filterOf } from "./filters.js";
import { snippets } from "./search.js";
import { derived, state, update, watch } from "./state.js";
import { SELECTING, currentRows, withEntry } from "./selection.js";
import { rowThumbnails } from "./thumbnails.js";
import { brief } from "./cards.js";
import { reveal, ring } from "./map.js";
import { onTyping } from "./controls.js";

// The selected rows, or all that are shown, a page at a time.

const PAGE = 50;
/** Further columns come on request. */
const FIRST_COLUMNS = 30;
/** A dictionary's order would take many seconds for more different texts. */
const MAX_COLLATED = 50_000;

/** Rows with no value come last either way. */
const sortedRows = derived(["sort", ...SELECTING], () => {
  const rows = currentRows();
  if (!state.sort) return rows;
  const [column, sign] = [columns[state.sort.column], state.sort.isFalling ? -1 : 1];
  if (column.numbers) {
    const keys = column.numbers().map((value) => (Number.isNaN(value) ? Infinity : sign * value));
    return rows.slice().sort((a, b) => keys[a] - keys[b] || a - b);
  }
  const { names, of } = categoriesOf(column);
  /** @type {(a: string, b: string) => number} */
  const compare =
    names.length <= MAX_COLLATED ? compareNames : (a, b) => Number(a) - Number(b) || (a < b ? -1 : 1);
  const ranks = new Uint32Array(names.length);
  [...names.keys()]
    .sort((a, b) => Number(!names[a]) - Number(!names[b]) || sign * compare(names[a], names[b]))
    .forEach((code, rank) => (ranks[code] = rank));
  return byRank(rows, names.length, (row) => ranks[of[row]]);
});

/** @param {number} index of a column */
function headOf(index) {
  const column = columns[index];
  const sort = () =>
    update({ sort: { column: index, isFalling: state.sort?.column === index && !state.sort.isFalling } });
  const input = field("text", `Filter by ${column.name}`);
  [input.title, input.placeholder] = column.numbers ? [NUMBER_HINT, ">3, 1..5"] : [TEXT_HINT, "filter"];
  onTyping(input, () =>
    update({ filters: withEntry(state.filters, index, input.value.trim() && input.value) }),
  );
  const head = element("th", column.numbers ? "number" : column.role, button("", column.name, sort), input);
  watch(["sort", "filters"], () => {
    const filter = state.filters[index] ?? "";
    head.ariaSort = state.sort?.column !== index ? null : state.sort.isFalling ? "descending" : "ascending";
    if (input.value.trim() !== filter.trim()) input.value = filter;
    input.ariaInvalid = String(filter !== "" && !filterOf(column, filter));
  });
  return head;
}

/** @type {(row: number, shown: number[]) => HTMLElement} */
function lineOf(row, shown) {
  const found = snippets(row, state.query);
  const cells = shown.map((index) => {
    const column = columns[index];
    const content = found.get(column) ?? brief(column.text(row));
    // The line's own click does the work.
    const cell = element(
      "td",
      column.numbers ? "number" : column.role,
      index > 0 ? content : button("link", content, () => {}, `row ${row}`),
    );
    if (index === 0 && rowThumbnails) cell.prepend(rowThumbnails.picture(row));
    return cell;
  });
  const line = element("tr", row === state.focus ? "picked" : "", ...cells);
  line.addEventListener("click", ({ target }) => {
    const marked = getSelection();
    // A drag that marks a cell's text is no click on its row.
    const isMarking = marked?.isCollapsed === false && line.contains(marked.anchorNode);
    if (!isMarking || (target instanceof Element && target.closest("button"))) reveal(row);
  });
  return line;
}

class Table {
  /** @type {number[]} */
  shown = [];
  page = 0;

  constructor() {
    for (const index of [...columns.keys()].slice(0, FIRST_COLUMNS)) this.add(index);
    const menu = byId("more-columns", HTMLSelectElement);
    menu.hidden = columns.length <= FIRST_COLUMNS;
    menu.append(...columns.map(({ name }, index) => new Option(name, String(index))).slice(FIRST_COLUMNS));
    menu.addEventListener("change", () => {
      this.add(Number(menu.value));
      menu.selectedIndex = 0;
      this.turnTo(this.page);
      byId("heads", HTMLElement).lastElementChild?.querySelector("input")?.focus();
    });
    byId("earlier", HTMLButtonElement).addEventListener("click", () => this.turnTo(this.page - 1));
    byId("later", HTMLButtonElement).addEventListener("click", () => this.turnTo(this.page + 1));
  }

  /** @param {number} index of a column */
  add(index) {
    if (this.shown.includes(index)) return;
    this.shown.push(index);
    byId("heads", HTMLElement).append(headOf(index));
  }

  /** @param {number} index of a column, which moves next to the ids and into view */
  lead(index) {
    this.add(index);
    const [heads, place] = [byId("heads", HTMLElement), this.shown.indexOf(index)];
    this.shown.splice(1, 0, ...this.shown.splice(place, 1));
    heads.children[0].after(heads.children[place]);
    byId("sheet", HTMLElement).scrollLeft = 0;
  }

  /** @param {number} page */
  turnTo(page) {
    const rows = sortedRows();
    const listed = rows.subarray(page * PAGE, (page + 1) * PAGE);
    if (page !== this.page) byId("sheet", HTMLElement).scrollTop = 0;
    this.page = page;
    refill(byId("lines", HTMLElement), ...Array.from(listed, (row) => lineOf(row, this.shown)));
    const range = `${grouped(page * PAGE + 1)} to ${grouped(page * PAGE + listed.length)} of ${grouped(rows.length)}`;
    byId("page", HTMLElement).textContent = rows.length > 0 ? range : "No rows";
    byId("earlier", HTMLButtonElement).disabled = page === 0;
    byId("later", HTMLButtonElement).disabled = (page + 1) * PAGE >= rows.length;
    ring(state.sort ? listed : []);
  }
}

/** @type {(id: string, column: import("./columns.js").Column | null) => void} */
function offerWorst(id, column) {
  byId(id, HTMLButtonElement).hidden = !column;
  if (!column) return;
  const index = columns.indexOf(column);
  byId(id, HTMLButtonElement).addEventListener("click", () =>
    update({
      sort: { column: index, isFalling: column.worst === "high" },
      colorBy: index,
      isTableOpen: true,
      focus: null,
    }),
  );
}

export function startTable() {
  /** @type {Table | undefined} */
  let table;
  const toggle = byId("show-table", HTMLButtonElement);
  toggle.addEventListener("click", () => update({ isTableOpen: !byId("table", HTMLElement).offsetParent }));
  offerWorst("outliers", outlierColumn);
  offerWorst("least-trusted", trustColumn);
  watch(["isTableOpen", "sort", ...SELECTING], () => {
    toggle.ariaPressed = String(state.isTableOpen);
    byId("table", HTMLElement).hidden = !state.isTableOpen;
    if (!state.isTableOpen) return ring([]);
    table ??= new Table();
    for (const index of [state.sort?.column ?? 0, ...Object.keys(state.filters)]) table.add(Number(index));
    const sorted = state.sort?.column;
    if (sorted === state.colorBy && columns[sorted].worst && table.shown[1] !== sorted) table.lead(sorted);
    table.turnTo(0);
    byId("sheet", HTMLElement).scrollTop = 0;
  });
  // A small screen has room for the table or for the open row, and shows what was asked for last.
  watch(["isTableOpen", "sort"], () => document.body.classList.remove("reading"));
  watch(["focus"], () => {
    document.body.classList.toggle("reading", state.focus !== null);
    if (!table || !state.isTableOpen) return;
    const place = state.focus === null ? -1 : sortedRows().indexOf(state.focus);
    table.turnTo(place < 0 ? table.page : Math.floor(place / PAGE));
    byId("lines", HTMLElement).querySelector(".picked td")?.scrollIntoView({ block: "nearest" });
  });
}
