import { fingerprint, report } from "./report.js";

// The clusters' names, with those that the reader has given. The browser keeps them if it may.

/** @typedef {{ level: number, cluster: number }} Member a cluster of a level */

/** @type {Record<string, string>} */
let given = {};
let areStored = true;

/** Another tab may have given names too. */
function load() {
  try {
    if (areStored) given = JSON.parse(localStorage.getItem(fingerprint) ?? "{}");
  } catch {
    areStored = false;
  }
}
load();

/** Whether the names outlast the page. */
export const areNamesKept = () => areStored;

/** @param {() => void} react to names that are given in another tab */
export function followOtherTabs(react) {
  addEventListener("storage", ({ key }) => {
    if (key !== fingerprint) return;
    load();
    react();
  });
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
  load();
  for (const { level, cluster } of members) {
    if (name && name !== report.levels[level].clusters[cluster].name) given[`${level} ${cluster}`] = name;
    else delete given[`${level} ${cluster}`];
  }
  try {
    localStorage.setItem(fingerprint, JSON.stringify(given));
  } catch {
    areStored = false;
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

/** @param {number | null} number null for the novel rows in no larger group */
export function nameOfGroup(number) {
  if (number === null) return "novel, in no larger group";
  return report.news?.groups.find((group) => group.number === number)?.name ?? `new group ${number}`;
}
