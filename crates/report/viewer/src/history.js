import { fingerprint, report } from "./report.js";
import { state, update, watch } from "./state.js";

// Back undoes a step, and a page that is come back to is as it was left.

/** @type {import("./state.js").Key[]} */
const STEPS = ["colorBy", "hidden", "picked", "span"];
/** @type {import("./state.js").Key[]} */
const DETAILS = ["query", "filters", "sort", "focus", "tab", "isTableOpen", "areNamesShown"];
/** Browsers refuse more than a few entries a second. */
const PAUSE = 250;

/** @param {import("./viewport.js").Viewport} view */
export function startHistory(view) {
  let [isRestoring, timer] = [true, 0];
  const entry = () => ({
    fingerprint,
    pose: view.pose,
    /** @type {Partial<typeof state>} */
    chosen: Object.fromEntries([...STEPS, ...DETAILS].map((key) => [key, state[key]])),
  });
  let latest = entry();
  const keep = () => history.replaceState(latest, "");
  const keepSoon = () => {
    if (isRestoring) return;
    latest = entry();
    clearTimeout(timer);
    timer = setTimeout(keep, PAUSE);
  };
  const restore = () => {
    if (history.state?.fingerprint !== fingerprint) return keep();
    clearTimeout(timer);
    [isRestoring, latest] = [true, history.state];
    const { picked } = latest.chosen;
    // An edit that made the cluster may have been undone since.
    const isGone = picked?.kind === "cluster" && !report.levels[picked.level].clusters[picked.cluster];
    update({ ...latest.chosen, ...(isGone ? { picked: null } : {}) });
    if (latest.pose) view.show(latest.pose.center, latest.pose.scale);
    else view.showAll();
    isRestoring = false;
  };
  // Starting a search or a filter, and opening a row, are steps too, but not each letter or further row.
  const step = (/** @type {Record<string, any>} */ chosen) =>
    JSON.stringify([
      STEPS.map((key) => chosen[key]),
      [chosen.query !== "", Object.keys(chosen.filters), chosen.focus !== null],
    ]);
  watch([...STEPS, ...DETAILS], () => {
    if (isRestoring || step(state) === step(latest.chosen)) return keepSoon();
    keep();
    latest = entry();
    // In a frame, the history is another page's.
    if (window.top === window) history.pushState(latest, "");
    else keep();
  });
  view.scene.onMove = () => queueMicrotask(keepSoon);
  addEventListener("popstate", restore);
  addEventListener("beforeunload", keep);
  restore();
  isRestoring = false;
}
