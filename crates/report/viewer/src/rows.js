import { report } from "./report.js";
import { unpackDoubles, unpackIndices } from "./blobs.js";
import { codes, once } from "./lists.js";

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

/** For each level, each row's cluster. */
export const clustersAt = ancestors.map((ofFinest) =>
  once(() => codes(rowCount, (row) => ofFinest[places.finest?.[row] ?? 0])),
);

/** @param {import("./report.js").Blob | null} blob */
const indices = (blob) => once(() => (blob === null ? new Uint32Array(rowCount) : unpackIndices(blob)));

export const units = indices(report.rows.units);
export const novelGroups = indices(report.rows.novelGroups);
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
