import { report } from "./report.js";
import { codes, compareNames, spread, tally } from "./lists.js";
import { allRows, clustersAt, novelGroups, rowCount } from "./rows.js";
import { nameOf, nameOfGroup } from "./names.js";
import { categoriesOf } from "./columns.js";
import { bounds, figure } from "./figures.js";

/**
 * @typedef {import("./report.js").Color} Color
 * @typedef {import("./columns.js").Column} Column
 * @typedef {object} Coloring
 * @property {Uint32Array} entryOf each row's line of the legend
 * @property {number[]} listed the lines that have rows, in their order
 * @property {Uint32Array} counts for each line
 * @property {(entry: number) => string} name
 * @property {(entry: number, isDark: boolean) => Color} color
 * @property {Uint32Array} shadeOf each row's colour, of `shades`
 * @property {(isDark: boolean) => Color[]} shades
 * @property {boolean} isLayered whether later shades are drawn over earlier ones
 */

const RANGES = 8;
const SHADES_IN_RANGE = 5;
const SHADES = RANGES * SHADES_IN_RANGE;
/** More categories are listed by their size. */
const MAX_BY_NAME = 300;
/** From rows that need no look, close to the background, to the worst, far from it. */
const ALARMS = {
  light: [
    [214, 224, 235],
    [245, 190, 90],
    [220, 80, 40],
    [110, 0, 30],
  ],
  dark: [
    [58, 68, 84],
    [130, 80, 130],
    [240, 120, 60],
    [255, 245, 140],
  ],
};

/** @param {boolean} isDark */
const noColor = (isDark) => (isDark ? [88, 94, 104] : report.noColor);

/**
 * @param {Uint32Array} entryOf
 * @param {(Color | null)[]} colors
 * @param {Coloring["name"]} name
 * @returns {Coloring}
 */
function byEntry(entryOf, colors, name) {
  const counts = tally(entryOf, colors.length);
  return {
    entryOf,
    listed: [...colors.keys()].filter((entry) => counts[entry] > 0),
    counts,
    name,
    color: (entry, isDark) => colors[entry] ?? noColor(isDark),
    shadeOf: entryOf,
    shades: (isDark) => colors.map((color) => color ?? noColor(isDark)),
    isLayered: false,
  };
}

/** @param {number} index */
export function colorOfCategory(index) {
  return report.palette[index % report.palette.length];
}

/** @param {Column} column */
function byCategory(column) {
  const { names, of } = categoriesOf(column);
  const counts = tally(of, names.length);
  const listed = [...names.keys()].sort(
    names.length > MAX_BY_NAME
      ? (a, b) => counts[b] - counts[a]
      : (a, b) => Number(!names[a]) - Number(!names[b]) || compareNames(names[a], names[b]),
  );
  const known = new Map(column.role === "label" ? report.labelColors : []);
  /** @type {(Color | null)[]} */
  const colors = Array(names.length).fill(null);
  listed.forEach((entry, place) => {
    if (names[entry]) colors[entry] = known.get(names[entry]) ?? colorOfCategory(place);
  });
  return { ...byEntry(of, colors, (entry) => names[entry] || "(empty)"), listed };
}

function byNovelGroup() {
  const groups = report.news?.groups ?? [];
  const places = new Map(groups.map(({ number }, place) => [number + 1, place + 2]));
  const entryOf = codes(rowCount, (row) => places.get(novelGroups()[row]) ?? Math.min(1, novelGroups()[row]));
  const names = ["like the fitted rows", nameOfGroup(null), ...groups.map(({ name }) => name)];
  const colors = [null, colorOfCategory(groups.length), ...groups.map((_, place) => colorOfCategory(place))];
  return { ...byEntry(entryOf, colors, (entry) => names[entry]), isLayered: true };
}

/** @type {(column: Column, isDark: boolean) => Color[]} */
function ramp({ worst }, isDark) {
  return Array.from({ length: SHADES }, (_, shade) => {
    const share = shade / (SHADES - 1);
    // Viridis ends in colours that vanish on black and on white.
    if (!worst) return report.ramp[Math.round((isDark ? 0.22 + 0.78 * share : 0.94 * share) * (SHADES - 1))];
    const stops = ALARMS[isDark ? "dark" : "light"];
    const stop = Math.min(stops.length - 2, Math.floor(share * (stops.length - 1)));
    const part = share * (stops.length - 1) - stop;
    return stops[stop].map((from, channel) => Math.round(from + part * (stops[stop + 1][channel] - from)));
  });
}

/** @type {(column: Column, values: Float64Array) => Coloring} */
function byValue(column, values) {
  const sorted = Float64Array.from(spread(allRows(), 50_000), (row) => values[row])
    .filter(Number.isFinite)
    .sort();
  // A few extreme values must not wash out the rest.
  const tail = Math.floor(sorted.length / 100);
  const margin = sorted[tail] < sorted[sorted.length - 1 - tail] ? tail : 0;
  const [low, span] = [sorted[margin], sorted[sorted.length - 1 - margin] - sorted[margin]];
  // Shade 0 and line 0 are for rows with no value.
  const shadeOf = codes(rowCount, (row) => {
    if (!Number.isFinite(values[row])) return 0;
    const step = Math.max(0, Math.min(SHADES - 1, Math.floor(((values[row] - low) / span || 0) * SHADES)));
    return column.worst === "low" && span > 0 ? SHADES - step : step + 1;
  });
  const entryOf = codes(rowCount, (row) => Math.ceil(shadeOf[row] / SHADES_IN_RANGE));
  /** @type {[number[], number[]]} each line's rows with its least and its greatest value */
  const [least, greatest] = [[], []];
  for (let row = 0; row < rowCount; row++) {
    if (!(values[least[entryOf[row]]] <= values[row])) least[entryOf[row]] = row;
    if (!(values[greatest[entryOf[row]]] >= values[row])) greatest[entryOf[row]] = row;
  }
  const counts = tally(entryOf, RANGES + 1);
  const lines = Array.from({ length: RANGES }, (_, line) => (column.worst ? RANGES - line : line + 1));
  /** @type {Coloring["shades"]} */
  const shades = (isDark) => [noColor(isDark), ...ramp(column, isDark)];
  const none = column.fill === undefined ? "(empty)" : `missing, filled in with ${figure(column.fill)}`;
  return {
    entryOf,
    listed: [...lines, 0].filter((entry) => counts[entry] > 0),
    counts,
    name: (entry) =>
      entry === 0
        ? none
        : bounds(Number(column.cell(least[entry])), Number(column.cell(greatest[entry])), span),
    color: (entry, isDark) =>
      shades(isDark)[Math.round((shadeOf[least[entry]] + shadeOf[greatest[entry]]) / 2)],
    shadeOf,
    shades,
    isLayered: column.worst !== undefined,
  };
}

/** @param {Column} column */
function make(column) {
  const { level, numbers, role } = column;
  if (level !== undefined) {
    const colors = report.levels[level].clusters.map(({ color }) => color);
    return byEntry(clustersAt[level](), colors, (cluster) => nameOf(level, cluster));
  }
  if (role === "id") return byEntry(new Uint32Array(rowCount), [colorOfCategory(0)], () => "rows");
  if (role === "novel") return byNovelGroup();
  return numbers ? byValue(column, numbers()) : byCategory(column);
}

/** @type {WeakMap<object, Coloring>} by column, or by the rows' clusters, which an edit replaces */
const made = new WeakMap();

/** @param {Column} column */
export function coloringOf(column) {
  const key = column.level === undefined ? column : clustersAt[column.level]();
  const coloring = made.get(key) ?? make(column);
  made.set(key, coloring);
  return coloring;
}
