import { byId, themeColor } from "./dom.js";
import { neighborsOf, rows } from "./data.js";
import { rowThumbnails } from "./thumbnails.js";
import { isVisible, selectRows, state, update, watch } from "./state.js";
import { nearestPlace, placesWithin } from "./geometry.js";
import { Viewport } from "./viewport.js";
import { Painter, fillsCells, rowSpacing } from "./painter.js";
import { describeRow } from "./details.js";

/** A selection of fewer rows would be hard to find by its colour alone. */
const MAX_RINGED = 30;
/** The CSS pixels that a row gets when it is looked up. */
const REVEALED_SIZE = 24;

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
 * @param {CanvasRenderingContext2D} context
 * @param {Viewport} view
 */
function markRows(context, view) {
  const room = rowSpacing * view.scale;
  const radius = Math.max(
    5,
    fillsCells ? 0.55 * room : Math.min(rowThumbnails && room >= 16 ? 32 : 9, 0.8 * room),
  );
  /** @param {number} row */
  const at = (row) => [view.screenX(rows.x[row]), view.screenY(rows.y[row])];
  /** @type {(marked: number[], size: number) => Path2D} */
  const rings = (marked, size) => {
    const path = new Path2D();
    for (const [x, y] of marked.map(at)) {
      path.moveTo(x + size, y);
      path.arc(x, y, size, 0, 2 * Math.PI);
    }
    return path;
  };
  if (state.selection && state.selection.length <= MAX_RINGED) {
    strokeWithHalo(context, rings(state.selection.filter(isVisible), radius), 1);
  }
  if (state.focus === null) return;
  const neighbors = neighborsOf(state.focus);
  const path = rings(neighbors, radius);
  const [x, y] = at(state.focus);
  for (const [toX, toY] of neighbors.map(at)) {
    // From ring to ring, so that no line covers a picture that it points at.
    const share = radius / Math.hypot(toX - x, toY - y);
    if (share > 0.5) continue;
    path.moveTo(x + share * (toX - x), y + share * (toY - y));
    path.lineTo(toX - share * (toX - x), toY - share * (toY - y));
  }
  strokeWithHalo(context, path, 1.3);
  strokeWithHalo(context, rings([state.focus], radius + 2), 3.5);
}

/** Shows the map, and returns a function that opens a row and brings it into view. */
export function startMap() {
  const [painter, canvas, lasso] = [
    new Painter(),
    byId("map", HTMLCanvasElement),
    byId("lasso", HTMLButtonElement),
  ];
  /** @param {import("./geometry.js").Point} point */
  const rowAt = (point) =>
    nearestPlace(
      rows,
      point,
      Math.max(8 / view.scale, Math.min(0.72 * rowSpacing, fillsCells ? Infinity : 30 / view.scale)),
      isVisible,
    );
  /** @param {boolean} isOn */
  const setLasso = (isOn) => {
    view.isLassoOn = isOn;
    lasso.ariaPressed = String(isOn);
    canvas.classList.toggle("lasso", isOn);
  };
  /** @type {Viewport} */
  const view = new Viewport(canvas, {
    places: rows,
    spacing: rowSpacing,
    draw(context) {
      painter.paint(context, view);
      markRows(context, view);
    },
    describe(point) {
      const row = rowAt(point);
      return row === null ? [] : describeRow(row);
    },
    pick(point) {
      const focus = rowAt(point);
      update(focus === null || state.tab === "gas" ? { focus } : { focus, tab: "explore" });
    },
    enclose(polygon) {
      selectRows(placesWithin(rows, polygon).filter(isVisible));
      setLasso(false);
    },
  });
  watch(["coloring", "hidden", "selection", "theme"], () => {
    painter.restyle();
    view.redraw();
  });
  watch(["focus"], () => view.redraw());
  if (rowThumbnails) rowThumbnails.onLoad = () => view.redraw();
  lasso.addEventListener("click", () => setLasso(!view.isLassoOn));
  byId("zoom-in", HTMLButtonElement).addEventListener("click", () => view.zoom(2));
  byId("zoom-out", HTMLButtonElement).addEventListener("click", () => view.zoom(0.5));
  byId("zoom-reset", HTMLButtonElement).addEventListener("click", () => view.showAll());

  return (/** @type {number} */ row) => {
    update({ focus: row, tab: "explore" });
    view.show([rows.x[row], rows.y[row]], Math.max(view.scale, REVEALED_SIZE / rowSpacing));
  };
}
