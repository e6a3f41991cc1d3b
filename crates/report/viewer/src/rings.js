import { themeColor } from "./dom.js";
import { neighborsOf, places } from "./rows.js";
import { state } from "./state.js";
import { selectedRows } from "./selection.js";
import { fillsCells, originOf, rowSpacing, showsThumbnails } from "./painter.js";

/** A selection of fewer rows would be hard to find by its colour alone. */
const MAX_RINGED = 30;

/**
 * Strokes a path in ink with a halo, which shows on any colour.
 * @param {CanvasRenderingContext2D} context
 * @param {Path2D} path
 * @param {number} width
 */
export function strokeWithHalo(context, path, width) {
  [context.strokeStyle, context.lineWidth] = [themeColor("card"), width + 2];
  context.stroke(path);
  [context.strokeStyle, context.lineWidth] = [themeColor("ink"), width];
  context.stroke(path);
}

/**
 * Rings a few selected rows, or else those that are `listed`, and the open row with its neighbours in the data.
 * @param {CanvasRenderingContext2D} context
 * @param {import("./painter.js").Frame} frame
 * @param {Iterable<number>} listed
 */
export function drawRings(context, frame, listed) {
  const [room, [originX, originY], selected] = [rowSpacing * frame.scale, originOf(frame), selectedRows()];
  const radius = Math.max(
    5,
    fillsCells ? 0.55 * room : Math.min(showsThumbnails(frame) ? 32 : 9, 0.8 * room),
  );
  /** @param {number} row */
  const at = (row) => [originX + places.x[row] * frame.scale, originY - places.y[row] * frame.scale];
  /** @type {(marked: Iterable<number>, size: number) => Path2D} */
  const rings = (marked, size) => {
    const path = new Path2D();
    for (const [x, y] of Array.from(marked, at)) {
      path.moveTo(x + size, y);
      path.arc(x, y, size, 0, 2 * Math.PI);
    }
    return path;
  };
  if (state.focus === null)
    return strokeWithHalo(
      context,
      rings(selected && selected.length <= MAX_RINGED ? selected : listed, radius),
      1,
    );
  const neighbors = neighborsOf(state.focus);
  const [path, [x, y]] = [rings(neighbors, radius), at(state.focus)];
  for (const [toX, toY] of Array.from(neighbors, at)) {
    // From ring to ring, so that no line covers a picture that it points at.
    const share = radius / Math.hypot(toX - x, toY - y);
    if (share > 0.5) continue;
    path.moveTo(x + share * (toX - x), y + share * (toY - y));
    path.lineTo(toX - share * (toX - x), toY - share * (toY - y));
  }
  strokeWithHalo(context, path, 1.3);
  strokeWithHalo(context, rings([state.focus], radius + 2), 3.5);
}
