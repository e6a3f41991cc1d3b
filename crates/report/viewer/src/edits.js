import { fingerprint, report } from "./report.js";
import {
  joinClusters,
  moveRows,
  newCluster,
  resetClusters,
  rowsIn,
  settleClusters,
  splitCluster,
} from "./regrouping.js";

// The reader's edits, in order. The browser keeps them if it may, and they are saved for `gasmap edit`.

/**
 * @typedef {{ level: number, cluster: number }} Member a cluster of a level
 * @typedef {number | string | null} Target a cluster of the level that is `cluster`, a new one's name, or junk
 * @typedef {{ action: "rename", members: Member[], name: string }
 *   | { action: "merge", cluster: number, into: number | null }
 *   | { action: "split", cluster: number }
 *   | { action: "move", rows: number[], to: Target }} Edit
 * @typedef {{ action: string, of?: Member, row?: number, name?: () => string }} Line of edits.csv, on the given clusters
 */

const JUNK_NAME = "(junk or no answer)";
const shown = report.level;
const counts = report.levels.map(({ clusters }) => clusters.length);

/** @type {Edit[]} */
let edits = [];
/** @type {Edit[]} the last first */
let undone = [];
/** @type {Line[]} */
let lines = [];
/** @type {Map<number, Member>} the given cluster that each part of a split one was */
const parts = new Map();
let areStored = true;

/** @param {number} cluster */
const about = (cluster) => report.levels[shown].clusters[cluster];

/**
 * What the model calls a cluster, if it has it.
 * @param {Member} member
 */
function asGiven(member) {
  if (member.cluster < counts[member.level]) return member;
  return member.level === shown ? parts.get(member.cluster) : undefined;
}

/** @type {(to: Target, rows: Uint32Array) => number} */
function clusterFor(to, rows) {
  if (typeof to === "number") return to;
  const junk = report.levels[shown].clusters.findIndex(({ isJunk }) => isJunk);
  return to === null && junk >= 0 ? junk : newCluster(to ?? JUNK_NAME, rows, to === null);
}

/** @type {(rows: Iterable<number>, cluster: number) => void} */
function writeMoves(rows, cluster) {
  const [of, own] = [asGiven({ level: shown, cluster }), about(cluster)];
  // A cluster that the model lacks goes by the name that it has in the end.
  const to = own.isJunk
    ? { action: "junk" }
    : { action: "move", ...(of ? { of } : { name: () => own.name }) };
  for (const row of rows) lines.push({ ...to, row });
}

/** @type {(cluster: number, to: number | null) => void} */
function merge(cluster, to) {
  const rows = rowsIn(cluster);
  const into = clusterFor(to, rows);
  const [of, other] = [cluster, into].map((own) => asGiven({ level: shown, cluster: own }));
  const [target, { name }] = [about(into), about(into)];
  if (!of) writeMoves(rows, into);
  else if (target.isJunk) lines.push({ action: "junk", of });
  else if (!other) lines.push({ action: "merge", of, name: () => target.name });
  else lines.push(...[other, of].map((own) => ({ action: "merge", of: own, name: () => name })));
  joinClusters(cluster, into);
}

/** @param {Edit} edit */
function play(edit) {
  switch (edit.action) {
    case "rename":
      for (const member of edit.members) {
        const of = asGiven(member);
        report.levels[member.level].clusters[member.cluster].name = edit.name;
        // In the file, a part of a split cluster stands for the cluster that it has become.
        const isPart = [...parts.values()].some(
          (own) => own.level === member.level && own.cluster === member.cluster,
        );
        if (of && !isPart) lines.push({ action: "rename", of, name: () => edit.name });
      }
      return;
    case "merge":
      return merge(edit.cluster, edit.into);
    case "split":
      lines.push({ action: "split", of: asGiven({ level: shown, cluster: edit.cluster }) });
      for (const { cluster, was } of splitCluster(edit.cluster)) parts.set(cluster, was);
      return;
    case "move": {
      const cluster = clusterFor(edit.to, Uint32Array.from(edit.rows));
      writeMoves(edit.rows, cluster);
      return moveRows(edit.rows, cluster);
    }
  }
}

function replay() {
  lines = [];
  parts.clear();
  resetClusters();
  edits.forEach(play);
  settleClusters();
}

/** Another tab may have made edits too. */
function load() {
  try {
    if (areStored) edits = JSON.parse(localStorage.getItem(fingerprint) ?? "[]");
  } catch {
    areStored = false;
  }
}
load();
if (edits.length > 0) replay();

/** @param {() => void} alter */
function change(alter) {
  load();
  alter();
  try {
    localStorage.setItem(fingerprint, JSON.stringify(edits));
  } catch {
    areStored = false;
  }
  replay();
}

/**
 * @param {Edit | null} edit
 * @param {Edit | null} instead an edit that this one takes the place of, such as a name that is still being typed
 */
export function addEdit(edit, instead = null) {
  change(() => {
    const old = edits.findLastIndex((own) => JSON.stringify(own) === JSON.stringify(instead));
    edits.splice(old < 0 ? edits.length : old, 1, ...(edit ? [edit] : []));
    undone = [];
  });
}

export const undo = () => change(() => undone.push(...edits.splice(-1)));
export const redo = () => change(() => edits.push(...undone.splice(-1)));

/** The edits that are made and undone, whether they outlast the page, and whether any is more than a name. */
export function editStatus() {
  const areRegrouped = edits.some(({ action }) => action !== "rename");
  return { made: edits.length, undone: undone.length, areStored, areRegrouped };
}

export const editLines = () => lines;

/** @param {() => void} react to edits that are made in another tab */
export function followOtherTabs(react) {
  addEventListener("storage", ({ key }) => {
    if (key !== fingerprint) return;
    load();
    undone = [];
    replay();
    react();
  });
}
