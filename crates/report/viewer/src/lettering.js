import { themeColor } from "./dom.js";
import { report } from "./report.js";
import { tally, codes } from "./lists.js";
import { ancestors, earlier, places, rowCount } from "./rows.js";
import { isOnlyNumbered, nameOf } from "./names.js";
import { derived, state } from "./state.js";
import { SELECTING, currentRows } from "./selection.js";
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
  return lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES - 1), `${lines[MAX_LINES - 1]}…`] : lines;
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

/**
 * Draws the names that do not cover one another, those of large clusters first, and returns them.
 * @param {CanvasRenderingContext2D} context
 * @param {import("./painter.js").Frame} frame
 * @param {number} area of the whole map, in CSS pixels
 * @param {boolean} isZoomed
 */
export function drawNames(context, frame, area, isZoomed) {
  const level = levelFor(area, isZoomed);
  if (level < 0) return [];
  const [[originX, originY], present] = [originOf(frame), presence()?.[level]];
  /** @type {{ name: string, x: number, y: number, wide: number, high: number }[]} */
  const drawn = [];
  context.save();
  Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 3.5 });
  [context.fillStyle, context.strokeStyle] = [themeColor("ink"), `${themeColor("card")}e6`];
  for (const cluster of bySize[level]) {
    const { anchor, share } = report.levels[level].clusters[cluster];
    if (!anchor || present?.has(cluster) === false) continue;
    if (showsThumbnails(frame) && isOnlyNumbered(level, cluster)) continue;
    const [across, y] = [originX + anchor[0] * frame.scale, originY - anchor[1] * frame.scale];
    if (across < 0 || y < 0 || across > frame.width || y > frame.height) continue;
    const size = Math.round(Math.max(11, Math.min(17, Math.sqrt(share * area) / 10)));
    context.font = `600 ${size}px system-ui, sans-serif`;
    const [name, lines] = [nameOf(level, cluster), linesOf(nameOf(level, cluster))];
    const wide = Math.max(...lines.map((line) => context.measureText(line).width)) / 2 + MARGIN;
    const [x, high] = [Math.max(wide, Math.min(frame.width - wide, across)), 0.58 * size * lines.length];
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
