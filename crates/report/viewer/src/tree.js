import { button, byId, cssColor, element, field, focusOn, heading, note, refill, swatch } from "./dom.js";
import { counted, grouped, percent } from "./figures.js";
import { report } from "./report.js";
import { ancestors, isSampled, novelGroups, rowCount } from "./rows.js";
import { givenCluster, partsOf } from "./regrouping.js";
import { addEdit, editStatus } from "./edits.js";
import { clustersInUse, givenNames, nameOf } from "./names.js";
import { columns, labelColumn } from "./columns.js";
import { hasClusters, inColorsOf, openCluster, state, update, watch } from "./state.js";
import { SELECTING, currentRows, rowsOf } from "./selection.js";
import { saveCsv } from "./csv.js";
import { picturesOf } from "./thumbnails.js";
import { rowList } from "./cards.js";
import { keywordsPart, mixPart, tellingPart } from "./summary.js";
import { reveal, zoomTo } from "./map.js";
import { exportRows } from "./controls.js";
import { drawEditBar, makeEdit, mergeControl, showEdits } from "./editing.js";

// The clusters as a tree that opens into parts.

/**
 * @typedef {import("./edits.js").Member} Member
 * @typedef {Member & { same: Member[], parts: Branch[], isOpen: boolean, arePartsFirst?: boolean }} Branch
 *   a cluster, with the levels at which it stays whole
 */

/** A tree with more clusters starts closed. */
const MAX_OPEN = 150;

/** @type {(level: number, parent: number | null) => number[]} */
function partsAt(level, parent) {
  const clusters = report.levels.at(level)?.clusters ?? [];
  return [...clusters.keys()]
    .filter((at) => (parent === null || clusters[at].parent === parent) && clusters[at].size > 0)
    .sort((a, b) => clusters[b].size - clusters[a].size);
}

/** @type {(level: number, cluster: number) => Branch} */
function grow(level, cluster) {
  const [same, below] = [[{ level, cluster }], partsAt(level + 1, cluster)];
  if (below.length === 1) {
    const whole = grow(level + 1, below[0]);
    return { ...whole, ...(level >= report.level ? same[0] : {}), same: [...same, ...whole.same] };
  }
  const isOpen = level < report.level && report.levels[report.level].clusters.length <= MAX_OPEN;
  return { level, cluster, same, parts: below.map((part) => grow(level + 1, part)), isOpen };
}

/** @param {Branch} branch */
function isPicked({ same }) {
  const { picked } = state;
  return (
    picked?.kind === "cluster" &&
    same.some((own) => own.level === picked.level && own.cluster === picked.cluster)
  );
}

/**
 * Opens the way to the picked cluster, and says whether there is one.
 * @type {(branch: Branch) => boolean}
 */
function openWay(branch) {
  const holdsIt = branch.parts.some(openWay);
  branch.isOpen ||= holdsIt;
  return holdsIt || isPicked(branch);
}

/** @type {(branch: Branch, name: HTMLElement) => void} */
function startRenaming(branch, name) {
  const input = Object.assign(field("text", "The cluster's name"), {
    value: nameOf(branch.level, branch.cluster),
  });
  const before = input.value;
  /** @type {import("./edits.js").Edit | null} */
  let typed = null;
  let isDone = false;
  /** @param {boolean} isKept */
  const finish = (isKept) => {
    if (isDone) return;
    isDone = true;
    if (!isKept) addEdit(null, typed);
    showEdits();
  };
  // What is typed counts at once, so that neither saving nor closing the page loses it.
  input.addEventListener("input", () => {
    const name = input.value.trim() || (givenCluster(branch.level, branch.cluster)?.name ?? before);
    const old = typed;
    typed = name === before ? null : { action: "rename", members: branch.same, name };
    addEdit(typed, old);
    drawEditBar();
    Object.assign(byId("save-names", HTMLElement), { hidden: false, textContent: "Save names" });
  });
  input.dataset.key = name.dataset.key;
  input.addEventListener("keydown", (event) => {
    if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    event.stopPropagation();
    finish(event.key === "Enter");
  });
  // Once the click that took the focus has done its work.
  input.addEventListener("blur", () => {
    const later = () => setTimeout(() => finish(true));
    if (!document.querySelector(":active")) later();
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, later, { once: true });
  });
  name.replaceWith(input);
  input.focus();
  input.select();
}

const STANDINGS = {
  apart: { ofOne: "It stands apart.", ofAll: "On the whole they stand apart." },
  touching: {
    ofOne: "It touches another.",
    ofAll: "On the whole they touch, but the rows thin out between them.",
  },
  continuum: {
    ofOne: "It is cut from a continuum.",
    ofAll: "On the whole they are cut from a continuum, with no gap between them.",
  },
};

/** @type {(branch: Branch, name: HTMLElement) => HTMLElement} */
function card(branch, name) {
  const { level, cluster } = branch;
  const { size, keywords, telling, typical, support, standing, coverage, rule } =
    report.levels[level].clusters[cluster];
  const isFound = nameOf(level, cluster) === givenCluster(level, cluster)?.name;
  const { isJunk } = report.levels[level].clusters[cluster];
  const isEditable = report.keepsRows && level === report.level && !isJunk;
  const hasOthers = isEditable && clustersInUse().length > 1;
  const rows = rowsOf({ kind: "cluster", level, cluster });
  const novel = report.isApplied ? rows.filter((row) => novelGroups()[row] > 0).length : 0;
  const actions = [
    button("", "Zoom", () => zoomTo(rows)),
    button("", "Table", () => update({ isTableOpen: true })),
    button("", "Export", () => exportRows(rows)),
    isJunk ? "" : button("", "Rename", () => startRenaming(branch, name)),
    isEditable && partsOf(cluster) ? button("", "Split", () => makeEdit({ action: "split", cluster })) : "",
    hasOthers ? button("", "Junk", () => makeEdit({ action: "merge", cluster, into: null })) : "",
  ];
  const [separation, stability] = support?.map((value) => value.toFixed(2)) ?? [];
  const supported =
    support && standing
      ? ` ${STANDINGS[standing].ofOne} Separation ${separation} and stability ${stability}, where 1 is best.`
      : "";
  return element(
    "div",
    "cluster",
    element("div", "actions", ...actions),
    hasOthers ? mergeControl(cluster) : "",
    note(
      `Cluster ${cluster} of level ${level + 1}: ${counted(size, "row")}, ${percent(rows.length / rowCount)} of all.${supported}`,
    ),
    isSampled ? note(`This page holds ${grouped(rows.length)} of them.`) : "",
    currentRows().length < rows.length
      ? note(`The choices under the map leave ${grouped(currentRows().length)} of them. Export saves all.`)
      : "",
    coverage !== null && isFound ? note(`The name holds for ${percent(coverage)} of them.`) : "",
    novel > 0
      ? note(`${grouped(novel)} of them are unlike the fitted rows, and do not count as its growth.`)
      : "",
    ...(rule
      ? [
          element("h3", "", "Rule"),
          element("pre", "", rule[0]),
          note(
            `It picks ${percent(rule[2])} of these rows, and ${percent(rule[1])} of those that it picks are here.`,
          ),
        ]
      : []),
    ...keywordsPart(keywords),
    ...mixPart(labelColumn, rows),
    ...tellingPart(telling),
    ...(typical.length > 0 ? [element("h3", "", "Typical rows"), rowList(typical, reveal)] : []),
  );
}

/**
 * In the colours that a cluster's rows have on the map, as far as that shows clusters.
 * @param {Member} member
 */
function swatchOf({ level, cluster }) {
  const colored = columns[state.colorBy].level ?? level;
  const own = new Set(ancestors[colored].filter((_, finest) => ancestors[level][finest] === cluster));
  const parts = [...own].map((part) => report.levels[colored].clusters[part]).sort((a, b) => b.size - a.size);
  const colors = parts.slice(0, 3).map(({ color }) => color);
  const made = swatch(colors[0] ?? report.noColor);
  const stripes = colors.map((color, at) => `${cssColor(color)} 0 ${(100 * (at + 1)) / colors.length}%`);
  if (colors.length > 1) made.style.backgroundImage = `linear-gradient(90deg, ${stripes.join()})`;
  return made;
}

/** @type {(branches: Branch[]) => number} the finest level that the tree shows */
function finestOpen(branches) {
  return branches.reduce(
    (finest, own) => Math.max(finest, own.isOpen ? finestOpen(own.parts) : own.level),
    0,
  );
}

/** @type {Branch[]} */
let roots = [];

/** @type {(branches: Branch[], redraw: () => void) => HTMLElement} */
function list(branches, redraw) {
  const items = branches.map((branch) => {
    const { level, cluster, parts, isOpen } = branch;
    const [{ size }, key] = [report.levels[level].clusters[cluster], `${level} ${cluster}`];
    const toggle = () => {
      branch.isOpen = branch.arePartsFirst = !isOpen;
      const level = isOpen
        ? finestOpen(roots)
        : Math.max(finestOpen(parts), columns[state.colorBy].level ?? 0);
      if (columns[state.colorBy].level !== undefined) update(inColorsOf(level));
      redraw();
      const item = byId("tree", HTMLElement).querySelector(`[data-key="parts ${key}"]`)?.closest("li");
      for (const part of [item?.querySelector(".tree"), item?.firstElementChild])
        part?.scrollIntoView({ block: "nearest" });
    };
    const caret =
      parts.length > 0
        ? button("caret", isOpen ? "▾" : "▸", toggle, `parts ${key}`)
        : element("span", "caret");
    if (parts.length > 0)
      Object.assign(caret, { ariaExpanded: String(isOpen), ariaLabel: `Its ${parts.length} parts` });
    const pick = () => {
      branch.arePartsFirst = false;
      if (isPicked(branch)) update({ picked: null, focus: null });
      else openCluster(level, cluster);
    };
    const name = button("name", nameOf(level, cluster), pick, key);
    name.prepend(...picturesOf(level, cluster));
    const line = element(
      "div",
      "branch",
      caret,
      swatchOf(branch),
      name,
      element("span", "figure muted", grouped(size)),
    );
    line.classList.toggle("picked", isPicked(branch));
    line.classList.toggle("broad", level < report.level);
    const below = [isPicked(branch) ? card(branch, name) : "", isOpen ? list(parts, redraw) : ""];
    return element("li", "", line, ...(branch.arePartsFirst ? below.reverse() : below));
  });
  return element("ul", "tree", ...items);
}

function introduction() {
  const given = givenNames();
  const save = () => {
    const lines = givenNames();
    saveCsv("names.csv", ["level", "cluster", "name", "size"], lines.length, (line) => lines[line]);
  };
  const [{ standing }, count] = [report.levels[report.level], clustersInUse().length];
  const top = heading(
    counted(count, "cluster"),
    Object.assign(button("link", given.length > 0 ? "Save names" : "", save, "Save names"), {
      id: "save-names",
      hidden: given.length === 0,
    }),
  );
  const parts =
    report.levels.length > report.level + 1 ? " Its parts only divide the cloud; they are not groups." : "";
  const lines = [
    hasClusters || report.settings.clusters || report.settings.level
      ? ""
      : `No group stands apart from the rest: the rows form one connected cloud.${parts}`,
    standing && !editStatus().areRegrouped ? STANDINGS[standing].ofAll : "",
  ];
  return [top, ...lines.filter(Boolean).map(note)];
}

export function startTree() {
  const panel = byId("tree", HTMLElement);
  /** @type {(branches: Branch[]) => Branch[]} */
  const all = (branches) => branches.flatMap((own) => [own, ...all(own.parts)]);
  watch(["edits"], () => {
    const open = new Map(all(roots).map((own) => [`${own.level} ${own.cluster}`, own.isOpen]));
    roots = partsAt(0, null).map((cluster) => grow(0, cluster));
    for (const own of all(roots)) own.isOpen = open.get(`${own.level} ${own.cluster}`) ?? own.isOpen;
  });
  const redraw = () => refill(panel, ...introduction(), list(roots, redraw));
  watch(["theme", "colorBy", ...SELECTING], () => state.tab === "clusters" && redraw());
  watch(["picked", "tab"], () => {
    if (state.tab !== "clusters") return;
    roots.some(openWay);
    redraw();
    const line = panel.querySelector(".picked");
    const [scroller, key] = [panel.parentElement, line?.querySelector(".name")?.getAttribute("data-key")];
    if (!line || !scroller) return;
    scroller.scrollTop += line.getBoundingClientRect().top - scroller.getBoundingClientRect().top - 4;
    if (key && document.activeElement === document.body) focusOn(panel, key);
  });
}
