import { button, byId, element, field, note, refill } from "./dom.js";
import { counted } from "./figures.js";
import { report } from "./report.js";
import { compareNames } from "./lists.js";
import { addEdit, editLines, editStatus, followOtherTabs, redo, undo } from "./edits.js";
import { clustersInUse, nameOf } from "./names.js";
import { exportedIds } from "./columns.js";
import { state, update, watch } from "./state.js";
import { saveCsv } from "./csv.js";

// The controls that make, undo and save edits.

/** @param {Partial<typeof state>} changes */
export function showEdits(changes = {}) {
  const { picked } = state;
  const isGone = picked?.kind === "cluster" && !report.levels[picked.level].clusters[picked.cluster]?.size;
  update({ edits: state.edits + 1, ...(isGone ? { picked: null } : {}), ...changes });
}

/**
 * @param {import("./edits.js").Edit} edit
 * @param {Partial<typeof state>} changes
 */
export function makeEdit(edit, changes = {}) {
  addEdit(edit);
  showEdits(changes);
}

/**
 * A list of where something can go, and a button that sends it there. The arrow keys alone must not.
 * @param {string} verb
 * @param {{ without?: number, more?: [string, string][] }} choices
 * @param {(value: string, name: string) => void} act
 */
function chooser(verb, { without, more = [] }, act) {
  const names = clustersInUse()
    .filter((own) => own !== without)
    .map((own) => new Option(nameOf(report.level, own), String(own)))
    .sort((a, b) => compareNames(a.text, b.text));
  const options = [new Option(`${verb}…`, ""), ...more.map((own) => new Option(...own)), ...names];
  const list = Object.assign(element("select", "", ...options), { ariaLabel: verb });
  const name = Object.assign(field("text", "The new cluster's name"), {
    placeholder: "Its name",
    hidden: true,
  });
  const confirm = button("", verb.split(" ")[0], () => act(list.value, name.value.trim()));
  const check = () => {
    name.hidden = list.value !== "new";
    confirm.disabled = list.value === "" || (!name.hidden && name.value.trim() === "");
  };
  for (const own of [list, name]) own.addEventListener("input", check);
  name.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && confirm.click());
  check();
  return element("div", "chooser", list, name, confirm);
}

/** @param {number} cluster */
export function mergeControl(cluster) {
  return chooser("Merge into", { without: cluster }, (value) => {
    const into = Number(value);
    makeEdit(
      { action: "merge", cluster, into },
      { picked: { kind: "cluster", level: report.level, cluster: into } },
    );
  });
}

/** @param {string} name */
export const targetNamed = (name) =>
  clustersInUse().find((own) => nameOf(report.level, own) === name) ?? name;

/** @param {Iterable<number>} rows */
export function moveControl(rows) {
  if (!report.keepsRows) return "";
  return chooser(
    "Move to",
    {
      more: [
        ["a new cluster", "new"],
        ["junk", "junk"],
      ],
    },
    (value, name) => {
      const to = value === "junk" ? null : value === "new" ? targetNamed(name) : Number(value);
      makeEdit({ action: "move", rows: [...rows], to });
    },
  );
}

function saveEdits() {
  const lines = editLines();
  saveCsv("edits.csv", ["action", "cluster", "id", "name", "level"], lines.length, (line) => {
    const { action, of, row, name } = lines[line];
    const level = of && of.level !== report.level ? String(of.level + 1) : "";
    return [
      action,
      String(of?.cluster ?? ""),
      row === undefined ? "" : exportedIds(row),
      name?.() ?? "",
      level,
    ];
  });
}

export function drawEditBar() {
  const [bar, { made, undone, areStored }] = [byId("edits", HTMLElement), editStatus()];
  /** @type {(text: string, act: () => void, count: number) => HTMLElement} */
  const step = (text, act, count) =>
    Object.assign(
      button("", text, () => {
        act();
        showEdits();
      }),
      { disabled: count === 0 },
    );
  const kept = areStored
    ? "This browser keeps them."
    : "This browser cannot keep them, so they are lost when the page closes.";
  bar.hidden = made + undone === 0;
  refill(
    bar,
    element(
      "div",
      "heading",
      element("h2", "", counted(made, "edit")),
      step("Undo", undo, made),
      step("Redo", redo, undone),
      Object.assign(button("", "Save edits", saveEdits), { disabled: made === 0 }),
    ),
    note(
      `${kept} To have them in the model and the files, save them and run: gasmap edit MODEL INPUT --edits edits.csv -o DIR`,
    ),
  );
}

export function startEditing() {
  watch(["edits"], drawEditBar);
  followOtherTabs(showEdits);
}
