import { report } from "./report.js";
import { clusterColumn, columns, labelColumn, levelColumns, novelColumn, ownColumns } from "./columns.js";

/**
 * @typedef {{ kind: "lasso", polygon: import("./geometry.js").Point[] }
 *   | { kind: "cluster", level: number, cluster: number }
 *   | { kind: "units", units: number[] }
 *   | { kind: "group", number: number | null }
 *   | { kind: "confusion", labels: string[] }
 *   | { kind: "duplicates", number: number | null }} Picked
 */

export const hasClusters = (report.levels.at(report.level)?.clusters.length ?? 0) > 1;
/** A single cluster would be a map of one colour. */
const usualColumn = hasClusters ? clusterColumn : (labelColumn ?? ownColumns("value", "number").at(0));
const firstColumn = report.news?.groups.length ? novelColumn : usualColumn;

/**
 * What the reader has chosen, as plain values that the browser's history can hold. A column is known by
 * its place in `columns`. Change it with `update`, and follow it with `watch`.
 */
export const state = {
  colorBy: firstColumn ? columns.indexOf(firstColumn) : 0,
  /** @type {Record<number, number[]>} for some columns, the lines of their legends whose rows are not shown */
  hidden: {},
  /** @type {Picked | null} */
  picked: null,
  /** @type {[number, number] | null} the first and the last period */
  span: null,
  query: "",
  /** @type {Record<number, string>} */
  filters: {},
  /** @type {{ column: number, isFalling: boolean } | null} */
  sort: null,
  /** @type {number | null} the row whose neighbours in the data are marked */
  focus: null,
  tab: report.levels.length > 0 ? "outline" : "legend",
  isTableOpen: false,
  areNamesShown: true,
  theme: "light",
  /** Rises whenever an edit is made or undone. */
  edits: 0,
};

/** @typedef {keyof typeof state} Key */

/** @type {{ keys: Key[], react: () => void }[]} */
const watchers = [];

/**
 * Calls `react` now, and whenever one of the keys changes.
 * @param {Key[]} keys
 * @param {() => void} react
 */
export function watch(keys, react) {
  watchers.push({ keys, react });
  react();
}

/** @param {Partial<typeof state>} changes */
export function update(changes) {
  Object.assign(state, changes);
  for (const { keys, react } of watchers) if (keys.some((key) => key in changes)) react();
}

/**
 * A value that is worked out when it is asked for, and again only after one of the keys has changed.
 * @template T
 * @param {Key[]} keys
 * @param {() => T} work
 * @returns {() => T}
 */
export function derived(keys, work) {
  /** @type {{ from: unknown[], value: T } | undefined} */
  let last;
  return () => {
    if (!last || keys.some((key, index) => state[key] !== last?.from[index]))
      last = { from: keys.map((key) => state[key]), value: work() };
    return last.value;
  };
}

/**
 * The change that shows a level's colours, unless the reader has chosen those of a column. In the colours of
 * new groups, a cluster's rows would be grey.
 * @param {number} level
 */
export function inColorsOf(level) {
  const { role } = columns[state.colorBy];
  const colorBy = columns.indexOf(levelColumns[Math.max(level, report.level)]);
  return (role === "cluster" || role === "novel") && colorBy !== state.colorBy ? { colorBy } : {};
}

/** @type {(level: number, cluster: number) => void} */
export function openCluster(level, cluster) {
  update({ picked: { kind: "cluster", level, cluster }, focus: null, tab: "clusters", ...inColorsOf(level) });
}
