import { figure } from "./dom.js";
import { report, rows } from "./data.js";

/**
 * @typedef {{ name: string, color: number[], count: number }} Entry a line of the legend
 * @typedef {object} Coloring
 * @property {Entry[]} entries
 * @property {Uint32Array} entryOf for each row
 * @property {number[][]} colors for each row
 * @typedef {{ name: string, group: string, note?: string, make: () => Coloring }} ColorChoice
 */

const MAX_ENTRIES = 200;
const VALUE_ENTRIES = 8;

/**
 * @param {Omit<Entry, "count">[]} named
 * @param {Uint32Array} entryOf
 * @param {number[][]} [colors] by default each row has its entry's
 * @returns {Coloring}
 */
function withCounts(named, entryOf, colors) {
  const entries = named.map((entry) => ({ ...entry, count: 0 }));
  for (const entry of entryOf) entries[entry].count++;
  return { entries, entryOf, colors: colors ?? Array.from(entryOf, (entry) => entries[entry].color) };
}

/**
 * Numbers first and by value, as in the pictures.
 * @param {string} a
 * @param {string} b
 */
function compareNames(a, b) {
  const [first, second] = [a, b].map((name) =>
    name === "" || Number.isNaN(Number(name)) ? Infinity : Number(name),
  );
  return first === second ? Number(a > b) - Number(a < b) : first - second;
}

/** @param {string[]} cells */
function byCategory(cells) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const cell of cells) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  const bySize = [...counts].sort((a, b) => b[1] - a[1] || compareNames(a[0], b[0])).map(([name]) => name);
  const colored = bySize
    .filter((name) => name !== "")
    .slice(0, report.palette.length)
    .sort(compareNames);
  const listed = [...new Set([...colored, ...bySize.slice(0, MAX_ENTRIES)])];
  const entries = listed.map((name, index) => ({
    name: name || "(empty)",
    color: index < colored.length ? report.palette[index] : report.otherColor,
  }));
  entries.push({ name: `${counts.size - listed.length} more`, color: report.otherColor });
  const places = new Map(listed.map((name, index) => [name, index]));
  return withCounts(
    entries,
    Uint32Array.from(cells, (cell) => places.get(cell) ?? listed.length),
  );
}

/** @param {Float64Array} values */
function byValue(values) {
  const sorted = values.filter(Number.isFinite).sort();
  // A few extreme values must not wash out the rest.
  const tail = Math.floor(sorted.length / 100);
  const margin = sorted[tail] < sorted[sorted.length - 1 - tail] ? tail : 0;
  const low = sorted[margin];
  const span = sorted[sorted.length - 1 - margin] - low;
  /** @type {(value: number, steps: number) => number} */
  const step = (value, steps) =>
    Math.max(0, Math.min(steps - 1, Math.floor(((value - low) / span || 0) * steps)));
  /** @param {number} entry */
  const edge = (entry) => figure(low + (span * entry) / VALUE_ENTRIES, span || undefined, 2);
  const entries = Array.from({ length: VALUE_ENTRIES }, (_, entry) => {
    const first = span > 0 ? `under ${edge(1)}` : edge(0);
    const later =
      entry === VALUE_ENTRIES - 1 ? `from ${edge(entry)}` : `${edge(entry)} to ${edge(entry + 1)}`;
    const color = report.ramp[Math.floor(((entry + 0.5) * report.ramp.length) / VALUE_ENTRIES)];
    return { name: entry === 0 ? first : later, color };
  });
  entries.push({ name: "(empty)", color: report.otherColor });
  return withCounts(
    entries,
    Uint32Array.from(values, (value) =>
      Number.isFinite(value) ? step(value, VALUE_ENTRIES) : VALUE_ENTRIES,
    ),
    Array.from(values, (value) =>
      Number.isFinite(value) ? report.ramp[step(value, report.ramp.length)] : report.otherColor,
    ),
  );
}

/** Everything that the map can be coloured by; never nothing. */
export function colorChoices() {
  /** @type {ColorChoice[]} */
  const choices = [];
  const { clusterColors } = report;
  const { label } = rows;
  if (clusterColors) {
    const entries = clusterColors.map((color, cluster) => ({ name: `cluster ${cluster}`, color }));
    choices.push({ name: "cluster", group: "Results", make: () => withCounts(entries, rows.clusters) });
    const note = "A row's distance from its unit, over what is usual in its cluster. About 1 is normal.";
    choices.push({ name: "outlier score", group: "Results", note, make: () => byValue(rows.outlierScores) });
  }
  if (rows.trust.length > 0) {
    const how = rows.isTrustExact ? "" : " Estimated, to about 0.01.";
    const note = `Whether a row's neighbours on the map are also near it in the data; 1 is best.${how}`;
    choices.push({ name: "local trustworthiness", group: "Results", note, make: () => byValue(rows.trust) });
  }
  if (label) {
    const quantity = () => byValue(Float64Array.from(label.cells, (cell) => parseFloat(cell)));
    const make = rows.isLabelQuantity ? quantity : () => byCategory(label.cells);
    choices.push({ name: label.name, group: "Label", make });
  }
  for (const { name, cells } of rows.texts)
    choices.push({ name, group: "Text", make: () => byCategory(cells) });
  const group = rows.columns.length < report.columnCount ? "The most telling columns" : "Columns";
  for (const { name, values } of rows.columns) choices.push({ name, group, make: () => byValue(values) });
  if (choices.length === 0) {
    choices.push({
      name: "nothing",
      group: "Results",
      make: () => byCategory(Array(rows.count).fill("rows")),
    });
  }
  return choices;
}
