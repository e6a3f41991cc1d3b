import { button, byId, element, field, heading, note, refill, swatch } from "./dom.js";
import { grouped } from "./figures.js";
import { report } from "./report.js";
import { clustersInUse } from "./names.js";
import { columns } from "./columns.js";
import { coloringOf } from "./colors.js";
import { picturesOf } from "./thumbnails.js";
import { folded } from "./filters.js";
import { state, update, watch } from "./state.js";
import { withEntry } from "./selection.js";

// The menu of colourings, and a legend whose lines hide their rows.

const MAX_LINES = 300;
/** A longer legend can be filtered. */
const FEW_LINES = 12;
const GROUPS = {
  Clusters: ["cluster", "novel"],
  Results: ["result"],
  "Your columns": ["label", "text", "number", "value", "prose"],
  Other: ["place", "id"],
};

function startMenu() {
  const menu = byId("color-by", HTMLSelectElement);
  for (const [label, roles] of Object.entries(GROUPS)) {
    const options = columns.flatMap(({ name, role, level }, index) => {
      const count = level === undefined || level === report.level ? "" : ` (${clustersInUse(level).length})`;
      return roles.includes(role)
        ? [new Option(role === "id" ? "nothing" : name + count, String(index))]
        : [];
    });
    if (options.length > 0) menu.append(Object.assign(element("optgroup", "", ...options), { label }));
  }
  menu.addEventListener("change", () => update({ colorBy: Number(menu.value), tab: "legend" }));
  watch(["colorBy"], () => (menu.value = String(state.colorBy)));
}

/** @type {(entries: number[], isHidden: boolean) => void} */
function setHidden(entries, isHidden) {
  const hidden = new Set(state.hidden[state.colorBy]);
  for (const entry of entries) hidden[isHidden ? "add" : "delete"](entry);
  update({ hidden: withEntry(state.hidden, state.colorBy, [...hidden]) });
}

export function startLegend() {
  startMenu();
  const [top, lines, filter] = [
    element("div", ""),
    element("div", "entries"),
    field("search", "Filter the legend"),
  ];
  filter.placeholder = "Filter the legend";
  byId("legend", HTMLElement).append(element("section", "", top, filter, lines));
  const redraw = () => {
    if (state.tab !== "legend") return;
    const [column, wanted] = [columns[state.colorBy], folded(filter.value.trim())];
    const [{ listed, counts, name, color }, hidden] = [
      coloringOf(column),
      new Set(state.hidden[state.colorBy]),
    ];
    const found = wanted ? listed.filter((entry) => folded(name(entry)).includes(wanted)) : listed;
    const only = () => {
      const kept = new Set(found);
      update({
        hidden: withEntry(
          state.hidden,
          state.colorBy,
          listed.filter((entry) => !kept.has(entry)),
        ),
      });
    };
    const actions = [
      button("link", "Show all", () => setHidden(listed, false)),
      wanted ? button("link", "Only these", only) : button("link", "Hide all", () => setHidden(listed, true)),
    ];
    refill(
      top,
      heading(column.role === "id" ? "One colour" : `By ${column.name}`, ...actions),
      note(column.note ?? ""),
    );
    filter.hidden = listed.length <= FEW_LINES;
    const labels = found.slice(0, MAX_LINES).map((entry) => {
      const box = Object.assign(element("input", ""), { type: "checkbox", checked: !hidden.has(entry) });
      box.dataset.key = String(entry);
      box.addEventListener("change", () => setHidden([entry], !box.checked));
      const size = element("span", "figure muted", grouped(counts[entry]));
      return element(
        "label",
        "",
        box,
        swatch(color(entry, state.theme === "dark")),
        element(
          "span",
          "name",
          ...(column.level === undefined ? [] : picturesOf(column.level, entry)),
          name(entry),
        ),
        size,
      );
    });
    const rest = found.length - labels.length;
    refill(lines, ...labels, rest > 0 ? note(`${grouped(rest)} more; the filter finds them.`) : "");
  };
  filter.addEventListener("input", redraw);
  watch(["colorBy"], () => (filter.value = ""));
  watch(["colorBy", "hidden", "tab", "theme", "edits"], redraw);
}
