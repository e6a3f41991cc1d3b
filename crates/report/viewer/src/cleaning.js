import { button, byId, element, heading, note, refill } from "./dom.js";
import { counted, grouped } from "./figures.js";
import { report } from "./report.js";
import { indicesWhere } from "./lists.js";
import { duplicateGroups, rowCount } from "./rows.js";
import { columns, doubtColumn, rankColumn, suggestedColumn } from "./columns.js";
import { growingList, rowList } from "./cards.js";
import { update, watch } from "./state.js";
import { reveal } from "./map.js";

// The panel on what to label, labels in doubt, and rows that are the same or nearly so.

const SHOWN_ROWS = 4;
const SHOWN_DOUBTS = 5;
const DOUBTFUL = 0.5;

/** @param {number | null} number of a group, from 1, or null for all */
const picker = (number) => () => update({ picked: { kind: "duplicates", number }, focus: null });

/** @param {number} index */
function groupCard(index) {
  const { rows, isExact } = duplicateGroups()[index];
  const title = `${grouped(rows.length)} ${isExact ? "with the same values" : "nearly the same"}`;
  const line = element(
    "div",
    "branch",
    button("name link", title, picker(index + 1)),
    element("span", "figure muted", `group ${index}`),
  );
  return element("div", "group", line, rowList(rows, reveal, "", SHOWN_ROWS));
}

/** @param {number | undefined} first so many groups are listed at once */
function duplicates(first) {
  const groups = duplicateGroups();
  if (groups.length === 0) return element("section", "", heading("No near-duplicates"));
  const rows = groups.reduce((sum, group) => sum + group.rows.length, 0);
  const meaning =
    `${counted(rows, "row")} are far closer to another than neighbours usually are, or have its text. ` +
    `Keeping one of each group would drop ${grouped(rows - groups.length)}, but read them first. An export gives each row's group.`;
  const top = heading(
    `${counted(groups.length, "group")} of near-duplicates`,
    button("link", "Select all", picker(null)),
  );
  return element(
    "section",
    "duplicates",
    top,
    note(meaning),
    growingList("groups", groups.length, groupCard, first),
  );
}

/** @type {(column: import("./columns.js").Column, isFalling: boolean) => HTMLElement} */
function tableBy(column, isFalling) {
  const sort = { column: columns.indexOf(column), isFalling };
  return button("link", "Table", () => update({ sort, isTableOpen: true }), `table ${column.key}`);
}

/** @param {import("./columns.js").Column} column */
function doubts(column) {
  const values = column.numbers?.() ?? [];
  const rows = indicesWhere(rowCount, (row) => values[row] > DOUBTFUL).sort(
    (a, b) => values[b] - values[a] || a - b,
  );
  const doubted = Array.from(rows.subarray(0, SHOWN_DOUBTS), (row) =>
    element(
      "div",
      "doubt",
      rowList(Uint32Array.of(row), reveal),
      note(`Rather ${suggestedColumn?.cell(row)}`),
    ),
  );
  const pairs = (report.confusions ?? []).slice(0, SHOWN_DOUBTS).map(({ labels, size }) => {
    const pick = () => update({ picked: { kind: "confusion", labels }, focus: null, tab: "rows" });
    return element(
      "div",
      "branch",
      button("name link", labels.join(" and "), pick),
      element("span", "figure muted", counted(size, "row")),
    );
  });
  return element(
    "section",
    "doubts",
    heading(`${counted(rows.length, "label")} in doubt`, tableBy(column, true)),
    note("These are more likely wrong than right, going by the labels of the rows around them."),
    ...doubted,
    ...(pairs.length > 0 ? [element("h3", "", "Most often confused"), ...pairs] : []),
  );
}

export function startCleaning() {
  const panel = byId("clean", HTMLElement);
  watch(["edits"], () => {
    const first = panel.querySelectorAll(".group").length || undefined;
    refill(
      panel,
      rankColumn
        ? element(
            "section",
            "",
            heading("Rows to label first", tableBy(rankColumn, false)),
            note(rankColumn.note ?? ""),
          )
        : "",
      doubtColumn ? doubts(doubtColumn) : "",
      duplicates(first),
    );
  });
}
