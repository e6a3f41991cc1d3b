import { byId, tooltip } from "./dom.js";
import { counted, grouped } from "./figures.js";
import { report } from "./report.js";
import { earlier, isSampled, rowCount } from "./rows.js";
import { startEditing } from "./editing.js";
import { clustersInUse } from "./names.js";
import { clusterColumn, columns } from "./columns.js";
import { state, update, watch } from "./state.js";
import { clearSelection } from "./selection.js";
import { startMap, view } from "./map.js";
import { startControls } from "./controls.js";
import { startLegend } from "./legend.js";
import { startTable } from "./table.js";
import { startDetails } from "./details.js";
import { startTree } from "./tree.js";
import { startOverview } from "./overview.js";
import { startTime } from "./time.js";
import { startCleaning } from "./cleaning.js";
import { startGas } from "./gas.js";
import { showAbout } from "./about.js";
import { startTellingHost } from "./host.js";
import { startHistory } from "./history.js";

/** Of all colourings, only that by cluster is there before the rest of the page. */
const canStartEarly = columns[state.colorBy] === clusterColumn;

function showHeader() {
  const parts = [
    counted(report.usedRows, report.isApplied ? "new row" : "row"),
    counted(report.columnCount, "column"),
  ];
  if (earlier) parts[0] += " over the fitted ones, which are pale";
  if (report.levels.length > 0) parts.push(counted(clustersInUse().length, "cluster"));
  const junk = report.junkRows > 0 ? `, ${grouped(report.junkRows)} of them as junk` : "";
  if (report.droppedRows > 0) parts.push(`${counted(report.droppedRows, "row")} left out${junk}`);
  if (report.warnings.length > 0) parts.push(`${counted(report.warnings.length, "warning")} under About`);
  if (report.places.z !== null) parts.push("seen along z");
  byId("title", HTMLElement).textContent = report.title;
  byId("overview", HTMLElement).textContent = parts.join(" · ");
  byId("names", HTMLElement).hidden = report.levels.length === 0;
  Object.assign(byId("sampling", HTMLElement), {
    hidden: !isSampled,
    textContent:
      `This page holds ${report.isApplied ? "the first" : "a sample of"} ${grouped(rowCount)} of the ${counted(report.usedRows, "row")}; ` +
      "search, neighbours and export cover only those. The table of rows in its folder has all.",
  });
}

function startTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => update({ theme: system.matches ? "dark" : "light" });
  watch(["theme"], () => (document.documentElement.dataset.theme = state.theme));
  follow();
  system.addEventListener("change", follow);
  byId("theme", HTMLButtonElement).addEventListener("click", () =>
    update({ theme: state.theme === "dark" ? "light" : "dark" }),
  );
}

/** @param {Record<string, (() => void) | null>} fillers what fills each tab when it first opens */
function startTabs(fillers) {
  const names = Object.keys(fillers).filter((name) => fillers[name]);
  document.querySelector("nav")?.addEventListener("keydown", (event) => {
    const now = names.findIndex((name) => document.activeElement?.id === `tab-${name}`);
    const next = { ArrowLeft: now - 1, ArrowRight: now + 1, Home: 0, End: -1 }[event.key];
    const tab = next === undefined || event.altKey ? undefined : names.at(next % names.length);
    if (!tab) return;
    event.preventDefault();
    update({ tab });
    byId(`tab-${tab}`, HTMLButtonElement).focus();
  });
  for (const [name, fill] of Object.entries(fillers)) {
    const [tab, panel] = [byId(`tab-${name}`, HTMLButtonElement), byId(name, HTMLElement)];
    let pending = fill;
    tab.hidden = !fill;
    tab.addEventListener("click", () => update({ tab: name }));
    watch(["tab"], () => {
      panel.hidden = state.tab !== name;
      tab.ariaSelected = String(!panel.hidden);
      tab.tabIndex = panel.hidden ? -1 : 0;
      if (panel.hidden) return;
      document.querySelector("main")?.setAttribute("data-tab", name);
      pending?.();
      pending = null;
    });
  }
}

/** The first click of two has changed the page, so the second would land on something else. */
function dropSecondClicks() {
  const REPEATABLE = "#zoom-in, #zoom-out, #earlier, #later, #theme, canvas, input, label, select";
  addEventListener(
    "click",
    (event) => {
      if (event.detail < 2 || (event.target instanceof Element && event.target.closest(REPEATABLE))) return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );
}

function startPanels() {
  const { gas, trends } = report;
  if (!canStartEarly) startMap();
  startControls();
  // It is what is printed, whichever tab is open.
  if (report.levels.length > 0) startOverview();
  if (trends) startTime(trends);
  startTabs({
    outline: report.levels.length > 0 ? () => {} : null,
    clusters: report.levels.length > 0 ? startTree : null,
    rows: startDetails,
    clean:
      report.rows.duplicates || report.rows.sampleRanks !== null || report.rows.doubts ? startCleaning : null,
    legend: () => {},
    gas: gas && (() => startGas(gas)),
    about: showAbout,
  });
  startLegend();
  startTable();
  startHistory(view);
  startTellingHost();
  dropSecondClicks();
  startEditing();
  addEventListener("pointerdown", () => tooltip([]));
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || event.target instanceof HTMLInputElement) return;
    if (state.focus === null) clearSelection();
    else update({ focus: null });
  });
  document.body.inert = false;
}

// The theme comes first, since everything else reads its colours.
startTheme();
watch(["edits"], showHeader);
if (canStartEarly) startMap();
addEventListener("DOMContentLoaded", startPanels);
