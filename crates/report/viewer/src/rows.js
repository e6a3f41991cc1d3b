import { report } from "./report.js";
import { unpackDoubles, unpackIndices } from "./blobs.js";
import { codes, once, spread } from "./lists.js";

// Where the rows lie, and what they belong to.

/** @param {import("./report.js").PackedPlaces} packed */
function unpackPlaces({ count, x, y, clusters }) {
  const finest = clusters === null ? null : unpackIndices(clusters);
  return { count, x: unpackDoubles(x), y: unpackDoubles(y), finest };
}

export const places = unpackPlaces(report.places);
export const earlier = report.earlier && unpackPlaces(report.earlier);
export const rowCount = places.count;
export const allRows = once(() => codes(rowCount, (row) => row));
export const isSampled = rowCount < report.usedRows;

/** For each level, each finest cluster's cluster there. */
export const ancestors = report.levels.map((_, level) =>
  report.levels[report.levels.length - 1].clusters.map((_, cluster) => {
    for (let at = report.levels.length - 1; at > level; at--)
      cluster = report.levels[at].clusters[cluster].parent ?? 0;
    return cluster;
  }),
);

/** @type {Uint32Array[]} */
let known = [];

/** For each level, each row's cluster. Call `forgetClusters` when `ancestors` or the finest clusters change. */
export const clustersAt = ancestors.map(
  (_, level) => () =>
    (known[level] ??= codes(rowCount, (row) => ancestors[level][places.finest?.[row] ?? 0])),
);
export const forgetClusters = () => void (known = []);

const MIDDLE_SAMPLE = 60;

/**
 * The place of one of the rows, amid the half of them that lie closest together.
 * @param {Uint32Array} rows
 * @returns {[number, number] | null}
 */
export function middleOf(rows) {
  const some = Array.from(spread(rows, MIDDLE_SAMPLE), (row) => [places.x[row], places.y[row]]);
  const reaches = some.map(
    ([x, y]) =>
      Float64Array.from(some, (other) => Math.hypot(other[0] - x, other[1] - y)).sort()[some.length >> 1],
  );
  const best = some[reaches.indexOf(Math.min(...reaches))];
  return best ? [best[0], best[1]] : null;
}

/** @param {import("./report.js").Blob | null} blob */
const indices = (blob) => once(() => (blob === null ? new Uint32Array(rowCount) : unpackIndices(blob)));

export const units = indices(report.rows.units);
export const novelGroups = indices(report.rows.novelGroups);
export const sampleRanks = indices(report.rows.sampleRanks);

/** Each row's period, from 1, or else 0. */
export const spans = once(() => {
  const [days, starts] = [
    indices(report.rows.days)(),
    report.trends?.spans.map(({ firstDay }) => firstDay) ?? [],
  ];
  const ofDays = new Map(
    [...new Set(days)].map((day) => [day, starts.findLastIndex((own) => own <= day) + 1]),
  );
  return days.map((day) => ofDays.get(day) ?? 0);
});

const neighbors = indices(report.rows.neighbors);

/** @param {number} row */
export function neighborsOf(row) {
  const count = report.rows.neighborCount;
  return neighbors().slice(row * count, (row + 1) * count);
}

/** The groups of near-duplicates, the largest first. */
export const duplicateGroups = once(() => {
  const packed = report.rows.duplicates;
  if (!packed) return [];
  const [rows, areExact] = [unpackIndices(packed.rows), unpackIndices(packed.areExact)];
  let end = 0;
  return Array.from(unpackIndices(packed.sizes), (size, number) => {
    end += size;
    return { rows: rows.subarray(end - size, end), isExact: areExact[number] > 0 };
  });
});

/** Each row's group of near-duplicates, from 1, or else 0. */
export const duplicateNumbers = once(() => {
  const numbers = new Uint32Array(rowCount);
  duplicateGroups().forEach(({ rows }, number) => rows.forEach((row) => (numbers[row] = number + 1)));
  return numbers;
});
