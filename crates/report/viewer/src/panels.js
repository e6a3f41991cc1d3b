import { button, byId, counted, element, facts, figure, heading, swatch } from "./dom.js";
import { report, rows } from "./data.js";
import { selectRows } from "./state.js";
import { rowButtons } from "./details.js";

// The panels that never change: scores, clusters and settings.

const MAX_LISTED_CLUSTERS = 200;

/** @param {number} share */
function percent(share) {
  return `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;
}

/** @param {import("./data.js").Score} score */
function scoreLine({ name, figure, direction, meaning }) {
  const top = element("div", "heading", element("span", "", name), element("span", "figure", figure));
  return element(
    "div",
    "score",
    top,
    element("p", "muted", `${meaning} ${direction[0].toUpperCase()}${direction.slice(1)}.`),
  );
}

export function showScores() {
  const method = report.scoreMethod ? `Over ${report.scoreMethod}.` : "A map needs three rows to be scored.";
  byId("scores", HTMLElement).append(
    heading("Scores of the map"),
    element("p", "muted", method),
    ...report.mapScores.map(scoreLine),
  );
}

/** @param {import("./data.js").Telling[]} telling */
function tellingTable(telling) {
  if (telling.length === 0) return element("p", "muted", "No column sets it apart from other rows.");
  /** @type {(tag: "th" | "td", cells: string[]) => HTMLElement} */
  const line = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  const lines = telling.map(({ name, mean, elsewhere, difference }) => {
    const means = [mean, elsewhere].map((value) =>
      figure(value, Math.min(Math.abs(value), 10 * Math.abs(mean - elsewhere)) || undefined),
    );
    return line("td", [
      name,
      ...means,
      `${difference > 0 ? "▲" : "▼"} ${Math.abs(difference).toFixed(1)} SD`,
    ]);
  });
  return element("table", "", line("th", ["column", "mean", "elsewhere", "difference"]), ...lines);
}

/** @param {(row: number) => void} reveal */
export function showClusters(reveal) {
  const cards = report.clusters
    .slice(0, MAX_LISTED_CLUSTERS)
    .map(({ size, typical, telling, label, support }, cluster) => {
      if (size === 0) return "";
      const members = () => [...rows.clusters.keys()].filter((row) => rows.clusters[row] === cluster);
      const top = heading(
        `Cluster ${cluster}`,
        button("link", "Select its rows", () => selectRows(members())),
      );
      top.prepend(swatch(report.clusterColors?.[cluster] ?? report.otherColor));
      const labelled = label ? `; ${percent(label.share)} have the label ${label.name}` : "";
      return element(
        "section",
        "cluster",
        top,
        element("p", "", `${counted(size, "row")}, ${percent(size / report.usedRows)} of all${labelled}`),
        element("p", "muted", support),
        element("h3", "", "Typical rows"),
        rowButtons(typical, reveal),
        element("h3", "", "What sets it apart"),
        tellingTable(telling),
      );
    });
  const panel = byId("clusters", HTMLElement);
  if (report.clusterScores.length > 0) {
    panel.append(
      element("section", "", heading("Clusters against labels"), ...report.clusterScores.map(scoreLine)),
    );
  }
  panel.append(...cards);
  const rest = report.clusters.length - cards.length;
  if (rest > 0)
    panel.append(element("section", "muted", `${counted(rest, "smaller cluster")} are in clusters.csv.`));
}

export function showSettings() {
  const settings = facts(
    Object.entries(report.settings).map(([name, value]) => [name, String(value ?? "not set")]),
  );
  const made = element("p", "muted", `With gasmap ${report.version}.`);
  const panel = byId("about", HTMLElement);
  panel.append(
    report.command === null
      ? element("section", "", made)
      : element("section", "", heading("Command"), element("pre", "", report.command), made),
    element("section", "", heading("Settings"), settings),
  );
  const warnings = report.warnings.map((warning) => element("p", "", warning));
  if (warnings.length > 0) panel.append(element("section", "", heading("Warnings"), ...warnings));
}
