import { themeColor } from "./dom.js";
import { report } from "./report.js";
import { codes, once, tally } from "./lists.js";
import { ancestors, earlier, places, rowCount } from "./rows.js";
import { isOnlyNumbered, nameOf } from "./names.js";
import { columns, novelColumn } from "./columns.js";
import { derived, state } from "./state.js";
import { SELECTING, currentRows, rowsOf } from "./selection.js";
import { originOf, showsThumbnails } from "./painter.js";

// The clusters' names on the map, from broad to fine as it grows.

/** The square CSS pixels of map that a name wants. */
const ROOM = 9000;
const LINE_LENGTH = 16;
const MAX_LINES = 3;
const MARGIN = 3;

/** For each level, whether each cluster has a row that is selected, or else shown. */
const presence = derived(SELECTING, () => {
  const rows = currentRows();
  if (rows.length === rowCount || earlier) return null;
  const counts = tally(
    codes(rows.length, (index) => places.finest?.[rows[index]] ?? 0),
    ancestors[0].length,
  );
  return ancestors.map((ofFinest) => new Set(ofFinest.filter((_, finest) => counts[finest] > 0)));
});

const bySize = report.levels.map(({ clusters }) =>
  [...clusters.keys()]
    .filter((at) => clusters[at].anchor)
    .sort((a, b) => clusters[b].share - clusters[a].share),
);

/** @param {string} name */
function linesOf(name) {
  /** @type {string[]} */
  const lines = [];
  const parts = name
    .split(/(?<=,) /)
    .flatMap((part) => (part.length > 1.5 * LINE_LENGTH ? part.split(" ") : part));
  for (const part of parts) {
    if (lines.length > 0 && lines[lines.length - 1].length + part.length < LINE_LENGTH)
      lines[lines.length - 1] += ` ${part}`;
    else lines.push(part);
  }
  // The end of a long name is what tells it from another.
  return lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES - 1), `… ${lines.at(-1)}`] : lines;
}

/**
 * The finest level whose names have room, or that of a picked cluster.
 * @param {number} area of the whole map, in CSS pixels
 * @param {boolean} isZoomed
 */
function levelFor(area, isZoomed) {
  const broadest = bySize.findIndex((clusters) => clusters.length > 1);
  if (broadest < 0) return -1;
  // Where there is room for the parts of a cluster, it is still the clusters that a reader asks about first.
  const fits = bySize.map((clusters, level) =>
    level > report.level
      ? isZoomed && clusters.length * ROOM * 8 <= area
      : (presence()?.[level].size ?? clusters.length) * ROOM <= area,
  );
  return Math.max(
    broadest,
    fits.lastIndexOf(true),
    state.picked?.kind === "cluster" ? state.picked.level : 0,
  );
}

/** @typedef {{ name: string, anchor: [number, number] | null, share: number, isAbove?: boolean }} Title */

/** Each new group's name, at its middle row. */
const groupTitles = once(() =>
  (report.news?.groups ?? []).map(({ number, name }) => {
    const rows = rowsOf({ kind: "group", number });
    const [x, y] = [places.x, places.y].map(
      (axis) => Float64Array.from(rows, (row) => axis[row]).sort()[rows.length >> 1],
    );
    const gap = (/** @type {number} */ row) => Math.hypot(places.x[row] - x, places.y[row] - y);
    const middle = rows.reduce((best, row) => (gap(row) < gap(best) ? row : best), rows[0]);
    /** @type {Title} */
    const title = {
      name: `new: ${name}`,
      anchor: rows.length > 0 ? [places.x[middle], places.y[middle]] : null,
      share: 0.05,
      isAbove: true,
    };
    return { number, title };
  }),
);

/** @type {(frame: import("./painter.js").Frame, level: number) => Title[]} */
function titlesAt(frame, level) {
  const { picked } = state;
  const groups = (columns[state.colorBy] === novelColumn ? groupTitles() : []).filter(
    ({ number }) => picked?.kind !== "group" || picked.number === number,
  );
  const clusters = (bySize[level] ?? [])
    .filter((cluster) => presence()?.[level].has(cluster) !== false)
    .filter((cluster) => !showsThumbnails(frame) || !isOnlyNumbered(level, cluster))
    .map((cluster) => ({ ...report.levels[level].clusters[cluster], name: nameOf(level, cluster) }));
  // Among the clusters' names, those of new groups would be lost.
  return groups.length > 0 ? groups.map(({ title }) => title) : clusters;
}

/**
 * Draws the names that do not cover one another, those of large clusters first, and returns them.
 * @param {CanvasRenderingContext2D} context
 * @param {import("./painter.js").Frame} frame
 * @param {number} area of the whole map, in CSS pixels
 * @param {boolean} isZoomed
 */
export function drawNames(context, frame, area, isZoomed) {
  const [originX, originY] = originOf(frame);
  /** @type {{ name: string, x: number, y: number, wide: number, high: number }[]} */
  const drawn = [];
  context.save();
  Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 3.5 });
  [context.fillStyle, context.strokeStyle] = [themeColor("ink"), `${themeColor("card")}e6`];
  for (const { name, anchor, share, isAbove } of titlesAt(frame, levelFor(area, isZoomed))) {
    if (!anchor) continue;
    const [across, middle] = [originX + anchor[0] * frame.scale, originY - anchor[1] * frame.scale];
    if (across < 0 || middle < 0 || across > frame.width || middle > frame.height) continue;
    const size = Math.round(Math.max(11, Math.min(17, Math.sqrt(share * area) / 10)));
    context.font = `600 ${size}px system-ui, sans-serif`;
    const lines = linesOf(name);
    const wide = Math.max(...lines.map((line) => context.measureText(line).width)) / 2 + MARGIN;
    const [x, high] = [Math.max(wide, Math.min(frame.width - wide, across)), 0.58 * size * lines.length];
    const y = isAbove ? Math.max(high, middle - high - 8) : middle;
    if (drawn.some((old) => Math.abs(old.x - x) < old.wide + wide && Math.abs(old.y - y) < old.high + high))
      continue;
    drawn.push({ name, x, y, wide, high });
    /** @param {number} line */
    const down = (line) => y + (line - (lines.length - 1) / 2) * 1.16 * size;
    lines.forEach((line, at) => context.strokeText(line, x, down(at)));
    lines.forEach((line, at) => context.fillText(line, x, down(at)));
  }
  context.restore();
  return drawn.map(({ name }) => name);
}
