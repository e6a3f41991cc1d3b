import { themeColor } from "./dom.js";
import { areAllBlobsThere } from "./blobs.js";
import { report } from "./report.js";
import { byRank, once, tally } from "./lists.js";
import { clustersAt, earlier, middleOf, rowCount } from "./rows.js";
import { isOnlyNumbered, nameOf } from "./names.js";
import { rowThumbnails, typicalPictures } from "./thumbnails.js";
import { columns, novelColumn } from "./columns.js";
import { derived, state } from "./state.js";
import { SELECTING, currentRows, rowsOf } from "./selection.js";
import { originOf, showsThumbnails } from "./painter.js";

// The clusters' names on the map, from broad to fine as it grows.

/** The square CSS pixels of map that a name wants. */
const ROOM = 9000;
const LINE_LENGTH = 18;
const MARGIN = 3;

/** The side of the picture that stands for a cluster of photos, in the heights of a name's letters. */
const PICTURE = 3;

/** @typedef {{ cluster: number, anchor: [number, number] | null, share: number }} Stand */

/** For each level, where its clusters stand among the rows that are selected, or else shown; the fullest first. */
const stands = derived(SELECTING, () => {
  const rows = currentRows();
  /** @type {(level: number) => Stand[]} */
  const atLevel = (level) => {
    const { clusters } = report.levels[level];
    if (rows.length === rowCount)
      return clusters.map(({ anchor, share }, cluster) => ({ cluster, anchor, share }));
    const of = clustersAt[level]();
    const [all, sorted] = [tally(of, clusters.length), byRank(rows, clusters.length, (row) => of[row])];
    let end = 0;
    return Array.from(
      tally(
        sorted.map((row) => of[row]),
        clusters.length,
      ),
      (count, cluster) => {
        end += count;
        const isWhole = count > 0 && count === all[cluster] && !earlier;
        const anchor = isWhole ? clusters[cluster].anchor : middleOf(sorted.subarray(end - count, end));
        return { cluster, anchor, share: count / rows.length };
      },
    );
  };
  return report.levels.map((_, level) =>
    once(() =>
      atLevel(level)
        .filter(({ anchor }) => anchor)
        .sort((a, b) => b.share - a.share),
    ),
  );
});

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
  return lines;
}

/**
 * The level that was chosen for the colours. Else the finest whose names have room, or that of a picked cluster.
 * @param {number} area of the whole map, in CSS pixels
 * @param {boolean} isZoomed
 */
function levelFor(area, isZoomed) {
  const counts = report.levels.map(({ clusters }) => clusters.filter(({ anchor }) => anchor).length);
  const [broadest, colored] = [counts.findIndex((count) => count > 1), columns[state.colorBy].level];
  if (broadest < 0) return -1;
  if (colored !== undefined && colored !== report.level) return colored;
  // Where there is room for the parts of a cluster, it is still the clusters that a reader asks about first.
  const fits = counts.map((count, level) =>
    level > report.level ? isZoomed && count * ROOM * 8 <= area : stands()[level]().length * ROOM <= area,
  );
  return Math.max(
    broadest,
    fits.lastIndexOf(true),
    state.picked?.kind === "cluster" ? state.picked.level : 0,
  );
}

/** @typedef {{ name: string, anchor: [number, number] | null, share: number, isAbove?: boolean, picture?: number }} Title */

/** Each new group's name, at its middle row. */
const groupTitles = once(() =>
  (report.news?.groups ?? []).map(({ number, name }) => {
    /** @type {Title} */
    const title = {
      name: `new: ${name}`,
      anchor: middleOf(rowsOf({ kind: "group", number })),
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
  const clusters = (stands()[level]?.() ?? [])
    .filter(({ cluster }) => !showsThumbnails(frame) || !isOnlyNumbered(level, cluster))
    .map((stand) => ({
      ...stand,
      name: nameOf(level, stand.cluster),
      picture: typicalPictures(level, stand.cluster).at(0),
    }));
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
  for (const { name, anchor, share, isAbove, picture } of titlesAt(frame, levelFor(area, isZoomed))) {
    if (!anchor) continue;
    const [across, middle] = [originX + anchor[0] * frame.scale, originY - anchor[1] * frame.scale];
    if (across < 0 || middle < 0 || across > frame.width || middle > frame.height) continue;
    const size = Math.round(Math.max(11, Math.min(17, Math.sqrt(share * area) / 10)));
    context.font = `600 ${size}px system-ui, sans-serif`;
    const lines = linesOf(name);
    const widths =
      picture === undefined ? lines.map((line) => context.measureText(line).width) : [PICTURE * size];
    const wide = Math.max(...widths) / 2 + MARGIN;
    const [x, high] = [
      Math.max(wide, Math.min(frame.width - wide, across)),
      picture === undefined ? 0.58 * size * lines.length : wide,
    ];
    const y = isAbove ? Math.max(high, middle - high - 8) : middle;
    if (drawn.some((old) => Math.abs(old.x - x) < old.wide + wide && Math.abs(old.y - y) < old.high + high))
      continue;
    drawn.push({ name, x, y, wide, high });
    if (picture !== undefined) {
      context.strokeRect(x - widths[0] / 2, y - widths[0] / 2, widths[0], widths[0]);
      // The first picture of the map is drawn before the page has arrived whole.
      if (areAllBlobsThere())
        rowThumbnails?.draw(context, picture, x - widths[0] / 2, y - widths[0] / 2, widths[0]);
      continue;
    }
    /** @param {number} line */
    const down = (line) => y + (line - (lines.length - 1) / 2) * 1.16 * size;
    lines.forEach((line, at) => context.strokeText(line, x, down(at)));
    lines.forEach((line, at) => context.fillText(line, x, down(at)));
  }
  context.restore();
  return drawn;
}
