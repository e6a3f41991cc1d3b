import { byId, element, facts, heading, note } from "./dom.js";
import { counted, grouped } from "./figures.js";
import { report } from "./report.js";

// How the results were made and how good they are.

/** @type {Record<string, [string, Record<string, string>?]>} each setting's name, and words for some of its values */
const SETTINGS = {
  method: [
    "Method",
    {
      atlas: "a neural gas finds the clusters and starts the map",
      elmvis: "ELMVIS+ alone, with no clusters",
    },
  ],
  kind: ["Kind of input"],
  metric: [
    "Distance between rows",
    { euclidean: "in a straight line (Euclidean)", cosine: "by their angle (cosine)" },
  ],
  scale: [
    "Columns",
    {
      none: "used as they are",
      center: "moved to a mean of 0",
      range: "long tails shortened, and put on like scales",
      standard: "scaled to a mean of 0 and a deviation of 1",
    },
  ],
  missing: [
    "Missing values",
    {
      fill: "taken from similar rows",
      error: "none are allowed",
      drop: "their rows are left out",
      mean: "filled in with the column's mean",
    },
  ],
  seed: ["Random seed"],
  quality: ["Effort"],
  clusters: ["Number of clusters", { null: "chosen from the data" }],
  level: ["Level of the clusters", { null: "chosen from the data" }],
  units: ["Most units in the gas"],
  steps: ["Training steps"],
  insert_every: ["Steps between new units"],
  pca: ["Principal components", { 0: "none; all columns are used" }],
  layout: ["Layout"],
  points: ["Places on the map"],
  dimensions: ["Axes of the map"],
  from: ["Started from an earlier map", { true: "yes" }],
  pins: ["Pinned rows"],
  neurons: ["Neurons"],
  search: ["Search for swaps"],
};

/** @type {(setting: [string, string | number | null]) => [string, string]} */
function inWords([key, value]) {
  const [name, words] = SETTINGS[key] ?? [key];
  const plain = typeof value === "number" && key !== "seed" ? grouped(value) : String(value ?? "not set");
  return [name, words?.[String(value)] ?? plain];
}

/** @param {import("./report.js").Score} score */
function scoreLine({ name, figure, direction, meaning }) {
  const top = element("div", "heading", element("span", "", name), element("span", "figure", figure));
  return element("div", "score", top, note(`${meaning} ${direction[0].toUpperCase()}${direction.slice(1)}.`));
}

/** @type {(own: import("./report.js").Treatment) => [string, string]} */
function treated({ column, steps, filled, codes, unit, weight }) {
  const more = [
    unit === undefined ? "" : `in ${unit}`,
    weight === undefined ? "" : `weight ${weight}`,
    codes.length > 0 ? `${codes.join(" and ")} taken for missing` : "",
    filled > 0 ? `${counted(filled, "missing value")} filled in` : "",
  ];
  return [column, [...steps, ...more].filter(Boolean).join("; ")];
}

export function showAbout() {
  const { valuesLeftOut, textLength } = report.rows;
  const isScored = report.scoreMethod !== null;
  /** @type {[string, string, Node[]][]} */
  const sections = [
    ["warnings", "Warnings", report.warnings.map((warning) => element("p", "", warning))],
    [
      "scores",
      "Scores of the map",
      isScored ? [note(`Over ${report.scoreMethod}.`), ...report.mapScores.map(scoreLine)] : [],
    ],
    ["agreement", "Clusters against labels", report.clusterScores.map(scoreLine)],
    [
      "limits",
      "Not in this page",
      [
        valuesLeftOut > 0
          ? `The ${counted(valuesLeftOut, "column")} that differ least between the clusters.`
          : "",
        textLength === null ? "" : `What follows the first ${counted(textLength, "character")} of a text.`,
      ]
        .filter(Boolean)
        .map(note),
    ],
    [
      "preparation",
      "Preparation",
      [note(`${report.preparation.verdict}.`), facts(report.preparation.columns.map(treated))],
    ],
    ["settings", "Settings", [facts(Object.entries(report.settings).map(inWords))]],
    [
      "command",
      `Made with gasmap ${report.version}`,
      [
        report.command === null
          ? note("By a program, through the library.")
          : element("pre", "", report.command),
      ],
    ],
  ];
  for (const [id, title, content] of sections.filter(([, , content]) => content.length > 0))
    byId("about", HTMLElement).append(
      Object.assign(element("section", "", heading(title), ...content), { id }),
    );
}
