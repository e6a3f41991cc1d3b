import { report } from "./report.js";
import { indicesWhere, spread } from "./lists.js";
import { ancestors, forgetClusters, middleOf, places, rowCount } from "./rows.js";

// The page's clusters while the reader's edits are played on them. `gasmap edit` does the same to the model.

/** @typedef {import("./report.js").Cluster} Cluster */

const TYPICAL = 8;
const shown = report.level;
const given = {
  levels: report.levels.map(({ clusters }) => clusters),
  ancestors: ancestors.map((own) => [...own]),
  finest: places.finest,
};
/** The given clusters of the finest level and those that are added, which move between clusters as wholes. */
let leaves = [{ size: 0, share: 0 }];

/** @type {(level: number, cluster: number) => Cluster | undefined} */
export const givenCluster = (level, cluster) => given.levels[level][cluster];

export function resetClusters() {
  report.levels.forEach((own, level) => (own.clusters = given.levels[level].map((each) => ({ ...each }))));
  given.ancestors.forEach((own, level) => (ancestors[level] = [...own]));
  leaves = (given.levels.at(-1) ?? []).map(({ size, share }) => ({ size, share }));
  places.finest = given.finest;
}

/** @param {number} cluster */
const leavesOf = (cluster) => [...leaves.keys()].filter((leaf) => ancestors[shown][leaf] === cluster);

/** @param {number} cluster */
export const rowsIn = (cluster) =>
  indicesWhere(rowCount, (row) => ancestors[shown][places.finest?.[row] ?? 0] === cluster);

/** @type {(level: number, about: Cluster) => number} */
const add = (level, about) => report.levels[level].clusters.push({ ...about }) - 1;

/** What was said of a cluster's rows no longer holds. */
function unsay(/** @type {number} */ cluster) {
  Object.assign(report.levels[shown].clusters[cluster], {
    coverage: null,
    rule: null,
    support: null,
    standing: null,
  });
}

/**
 * A cluster for some rows, which are yet to be moved there.
 * @param {string} name
 * @param {Uint32Array} rows
 * @param {boolean} isJunk
 */
export function newCluster(name, rows, isJunk) {
  const used = report.levels[shown].clusters.map(({ color }) => String(color));
  const color = isJunk
    ? report.noColor
    : (report.palette.find((own) => !used.includes(String(own))) ?? report.noColor);
  const nothing = {
    coverage: null,
    rule: null,
    support: null,
    standing: null,
    parent: null,
    keywords: [],
    telling: [],
  };
  const about = {
    ...nothing,
    name,
    color,
    isJunk,
    size: 0,
    share: 0,
    anchor: middleOf(rows),
    typical: [...spread(rows, TYPICAL)],
  };
  const like = places.finest?.[rows[0]] ?? 0;
  const isApart = isJunk || report.isApplied || report.levels[shown].clusters[ancestors[shown][like]].isJunk;
  leaves.push({ size: 0, share: 0 });
  ancestors.forEach((own, level) => own.push(level < shown && !isApart ? own[like] : add(level, about)));
  return ancestors[shown][leaves.length - 1];
}

/** @type {(cluster: number, into: number) => void} */
export function joinClusters(cluster, into) {
  const [like] = leavesOf(into);
  for (const leaf of leavesOf(cluster))
    for (const own of ancestors.slice(0, shown + 1)) own[leaf] = own[like];
  unsay(into);
}

/** @type {(rows: Iterable<number>, cluster: number) => void} */
export function moveRows(rows, cluster) {
  const [leaf] = leavesOf(cluster).sort((a, b) => leaves[b].size - leaves[a].size);
  const finest =
    places.finest === given.finest ? (places.finest = given.finest?.slice() ?? null) : places.finest;
  for (const row of finest ? rows : []) {
    if (!finest || ancestors[shown][finest[row]] === cluster) continue;
    for (const [own, sign] of [
      [finest[row], -1],
      [leaf, 1],
    ]) {
      leaves[own].size += (sign * report.usedRows) / rowCount;
      leaves[own].share += sign / rowCount;
    }
    finest[row] = leaf;
  }
  unsay(cluster);
}

/**
 * The next level at which a cluster has several parts, and those; the largest first.
 * @param {number} cluster
 */
export function partsOf(cluster) {
  const own = leavesOf(cluster).filter((leaf) => leaf < given.ancestors[0].length);
  for (let level = shown + 1; level < ancestors.length; level++) {
    const { clusters } = report.levels[level];
    const parts = [...new Set(own.map((leaf) => ancestors[level][leaf]))].filter(
      (part) => clusters[part].parent !== null,
    );
    if (parts.length > 1) return { level, parts: parts.sort((a, b) => clusters[b].size - clusters[a].size) };
  }
  return null;
}

/**
 * Returns the new clusters, each with the part that it was.
 * @param {number} cluster
 */
export function splitCluster(cluster) {
  const [{ level, parts } = { level: shown, parts: [] }, own] = [
    partsOf(cluster) ?? undefined,
    leavesOf(cluster),
  ];
  return parts.map((part, rank) => {
    const about = report.levels[level].clusters[part];
    const taken = own.filter(
      (leaf) => ancestors[level][leaf] === part || (rank === 0 && !parts.includes(ancestors[level][leaf])),
    );
    for (let at = shown; at < level; at++) {
      const added = add(at, about);
      for (const leaf of taken) ancestors[at][leaf] = added;
    }
    return { cluster: ancestors[shown][taken[0]], was: { level, cluster: part } };
  });
}

/** Gives every cluster the size and the parent that its leaves have now. */
export function settleClusters() {
  report.levels.forEach(({ clusters }, level) => {
    for (const own of clusters) own.size = own.share = 0;
    leaves.forEach(({ size, share }, leaf) => {
      const own = clusters[ancestors[level][leaf]];
      if (level > 0 && (size > 0 || share > 0)) own.parent = ancestors[level - 1][leaf];
      own.size += size;
      own.share += share;
    });
    for (const [cluster, own] of clusters.entries()) {
      own.size = Math.max(0, Math.round(own.size));
      own.typical = own.typical.filter((row) => ancestors[level][places.finest?.[row] ?? 0] === cluster);
      if (own.share < 1e-9) own.anchor = null;
    }
  });
  forgetClusters();
}
