import { fingerprint, report } from "./report.js";

// The clusters' names, with those that the reader has given. The browser keeps them if it may.

/** @typedef {{ level: number, cluster: number }} Member a cluster of a level */

/** @type {Record<string, string>} */
let given = {};
try {
  given = JSON.parse(localStorage.getItem(fingerprint) ?? "{}");
} catch {
  // The page has no storage.
}

/** @type {(level: number, cluster: number) => string} */
export function nameOf(level, cluster) {
  return given[`${level} ${cluster}`] ?? report.levels[level].clusters[cluster].name;
}

/** @type {(level: number, cluster: number) => boolean} */
export function isOnlyNumbered(level, cluster) {
  return /^cluster \d+( of level \d+)?$/.test(nameOf(level, cluster));
}

/**
 * @param {Member[]} members
 * @param {string} name an empty one brings back their own
 */
export function rename(members, name) {
  for (const { level, cluster } of members) {
    if (name) given[`${level} ${cluster}`] = name;
    else delete given[`${level} ${cluster}`];
  }
  try {
    localStorage.setItem(fingerprint, JSON.stringify(given));
  } catch {
    // The names last until the page is closed.
  }
}

/** The lines of a file for `--names`. */
export function givenNames() {
  return Object.entries(given).map(([key, name]) => {
    const [level, cluster] = key.split(" ").map(Number);
    const size = report.isApplied ? "" : String(report.levels[level].clusters[cluster].size);
    return [String(level + 1), String(cluster), name, size];
  });
}

/** @param {number} number */
export function nameOfGroup(number) {
  return report.news?.groups.find((group) => group.number === number)?.name ?? `new group ${number}`;
}
