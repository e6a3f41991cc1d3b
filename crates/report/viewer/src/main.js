import { byId, counted, tooltip } from "./dom.js";
import { isSampled, report, rows } from "./data.js";
import { selectRows, state, update, watch } from "./state.js";
import { startDetails } from "./details.js";
import { startMap } from "./map.js";
import { startLegend } from "./legend.js";
import { startSelection } from "./selection.js";
import { startGas } from "./gas.js";
import { showClusters, showScores, showSettings } from "./panels.js";

function showOverview() {
  const parts = [counted(report.usedRows, "row"), counted(report.columnCount, "column")];
  if (report.gas) parts.push(counted(report.clusters.length, "cluster"));
  if (report.droppedRows > 0) parts.push(`${counted(report.droppedRows, "row")} left out`);
  if (report.warnings.length > 0) parts.push(`${counted(report.warnings.length, "warning")} under Settings`);
  if (rows.z) parts.push("seen along z");
  byId("title", HTMLElement).textContent = report.title;
  byId("overview", HTMLElement).textContent = parts.join(" · ");
  const notice = byId("sampling", HTMLElement);
  notice.hidden = !isSampled;
  if (!isSampled) return;
  notice.textContent =
    `This page shows a sample of ${rows.count.toLocaleString("en")} of the ${counted(report.usedRows, "row")}; ` +
    "search and export cover only those. Their true neighbours are from all rows. rows.csv has every row.";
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
  for (const [name, fill] of Object.entries(fillers)) {
    const [tab, panel] = [byId(`tab-${name}`, HTMLButtonElement), byId(name, HTMLElement)];
    let pending = fill;
    tab.hidden = !fill;
    tab.addEventListener("click", () => update({ tab: name }));
    watch(["tab"], () => {
      panel.hidden = state.tab !== name;
      tab.ariaSelected = String(!panel.hidden);
      if (panel.hidden) return;
      document.querySelector("main")?.setAttribute("data-tab", name);
      pending?.();
      pending = null;
    });
  }
}

function start() {
  // The theme comes first, since everything else reads its colours.
  startTheme();
  showOverview();
  const reveal = startMap();
  startLegend();
  startSelection(reveal);
  startDetails(reveal);
  const { gas } = report;
  startTabs({
    explore: showScores,
    gas: gas && (() => startGas(gas)),
    clusters: gas && (() => showClusters(reveal)),
    about: showSettings,
  });
  addEventListener("pointerdown", () => tooltip([]));
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    selectRows(null);
    update({ focus: null });
  });
}

start();
