import { report } from "./data.js";
import { colorChoices } from "./colors.js";

export const choices = colorChoices();
/** A single cluster would be a map of one colour. */
const firstChoice =
  report.clusters.length > 1
    ? choices[0]
    : (choices.find(({ group }) => group !== "Results" && group !== "Text") ?? choices[0]);

/** What the reader has chosen. Change it with `update`, and follow it with `watch`. */
export const state = {
  choice: firstChoice,
  coloring: firstChoice.make(),
  /** @type {Set<number>} entries of the legend whose rows are not shown */
  hidden: new Set(),
  /** @type {number[] | null} rows */
  selection: null,
  /** @type {Set<number>} the units whose rows are the selection, if units were chosen */
  units: new Set(),
  /** @type {number | null} the row whose true neighbours are marked */
  focus: null,
  tab: "explore",
  theme: "light",
};

/** @type {{ keys: (keyof typeof state)[], react: () => void }[]} */
const watchers = [];

/**
 * Calls `react` now, and whenever one of the keys changes.
 * @param {(keyof typeof state)[]} keys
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

/** @param {number[] | null} selection */
export function selectRows(selection) {
  update({ selection, units: new Set() });
}

/** @param {number} row */
export function isVisible(row) {
  return !state.hidden.has(state.coloring.entryOf[row]);
}
