import { report } from "./report.js";
import { givenCluster } from "./regrouping.js";

// The clusters' names, with those that the reader has given.

/** @type {(level: number, cluster: number) => string} */
export function nameOf(level, cluster) {
  return report.levels[level].clusters[cluster]?.name ?? "";
}

/** @type {(level: number, cluster: number) => boolean} */
export function isOnlyNumbered(level, cluster) {
  return /^cluster \d+( of level \d+)?$/.test(nameOf(level, cluster));
}

/**
 * The numbers of a level's clusters that have rows and are no junk, the largest first.
 * @param {number} level
 */
export function clustersInUse(level = report.level) {
  const clusters = report.levels.at(level)?.clusters ?? [];
  return [...clusters.keys()]
    .filter((own) => clusters[own].size > 0 && !clusters[own].isJunk)
    .sort((a, b) => clusters[b].size - clusters[a].size);
}

/** The lines of a file for `--names`. */
export function givenNames() {
  return report.levels.flatMap(({ clusters }, level) =>
    clusters.flatMap(({ name }, cluster) => {
      const given = givenCluster(level, cluster);
      const size = report.isApplied ? "" : String(given?.size);
      return given && given.name !== name ? [[String(level + 1), String(cluster), name, size]] : [];
    }),
  );
}

/** @param {number | null} number null for the novel rows in no larger group */
export function nameOfGroup(number) {
  if (number === null) return "(novel, in no larger group)";
  return report.news?.groups.find((group) => group.number === number)?.name ?? `new group ${number}`;
}
