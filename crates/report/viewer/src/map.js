import { byId } from "./dom.js";
import { areAllBlobsThere } from "./blobs.js";
import { extent } from "./lists.js";
import { earlier, places } from "./rows.js";
import { rowThumbnails } from "./thumbnails.js";
import { state, update, watch } from "./state.js";
import { SELECTING, visibility } from "./selection.js";
import { nearestPlace } from "./geometry.js";
import { Viewport } from "./viewport.js";
import { fillsCells, rowSpacing } from "./painter.js";
import { Backdrop } from "./backdrop.js";
import { drawNames } from "./lettering.js";
import { drawRings } from "./rings.js";
import { savePicture } from "./picture.js";
import { describeRow } from "./cards.js";

/** @typedef {import("./geometry.js").Point} Point */

/** The CSS pixels that a row gets when it is looked up. */
const REVEALED_SIZE = 24;

const canvas = byId("map", HTMLCanvasElement);
/** @type {Iterable<number>} */
let ringed = [];

/** @type {(first: Float64Array, second: Float64Array | undefined) => Float64Array} */
function ends(first, second = first) {
  return Float64Array.from([first, second].map(extent).flatMap(({ low, high }) => [low, high]));
}

/** @param {Point} point */
function rowAt([x, y]) {
  if (!areAllBlobsThere()) return null;
  const onTop = backdrop.painter?.pictures
    .filter((picture) => Math.max(Math.abs(picture.x - x), Math.abs(picture.y - y)) <= picture.side / 2)
    .at(-1);
  const reach = Math.max(
    8 / view.scale,
    Math.min(0.72 * rowSpacing, fillsCells ? Infinity : 30 / view.scale),
  );
  return onTop?.row ?? nearestPlace(places, [x, y], reach, visibility());
}

/** @type {(context: CanvasRenderingContext2D, frame: import("./painter.js").Frame) => { name: string, x: number, y: number }[]} */
function annotate(context, frame) {
  const [wide, high] = view.bounds.map(({ span }) => (span + rowSpacing) * frame.scale);
  const names = state.areNamesShown
    ? drawNames(context, frame, wide * Math.max(high, 40), frame.scale > 1.4 * view.wholeScale)
    : [];
  drawRings(context, frame, ringed);
  return names;
}

/** @param {boolean} isOn */
function setLasso(isOn) {
  view.isLassoOn = isOn;
  byId("lasso", HTMLButtonElement).ariaPressed = String(isOn);
  canvas.classList.toggle("lasso", isOn);
}

let isStarted = false;

/** @type {Viewport} */
export const view = new Viewport(canvas, {
  places: { x: ends(places.x, earlier?.x), y: ends(places.y, earlier?.y) },
  spacing: rowSpacing,
  draw(context) {
    if (!isStarted) return;
    backdrop.draw(context);
    // As the canvas's content, the names can be read aloud.
    const drawn = annotate(context, backdrop.frame);
    const names = drawn.map(({ name }) => name).join("\n");
    canvas.dataset.names = drawn.map(({ x, y }) => `${Math.round(x)},${Math.round(y)}`).join(" ");
    if (canvas.textContent !== names) canvas.textContent = names;
  },
  describe(point) {
    const row = rowAt(point);
    return row === null ? [] : describeRow(row);
  },
  snap(point) {
    const row = nearestPlace(places, point, Infinity, visibility());
    return row === null ? point : [places.x[row], places.y[row]];
  },
  pick(point) {
    const focus = rowAt(point);
    update(focus === null || state.tab === "gas" ? { focus } : { focus, tab: "rows" });
  },
  enclose(polygon) {
    update({ picked: { kind: "lasso", polygon }, focus: null, tab: "rows" });
    setLasso(false);
  },
});

/** @type {Backdrop} */
const backdrop = new Backdrop(view);

/**
 * Opens a row and brings it into view.
 * @param {number} row
 */
export function reveal(row) {
  update({ focus: row, tab: "rows" });
  view.show([places.x[row], places.y[row]], Math.max(view.scale, REVEALED_SIZE / rowSpacing));
}

/** @param {Uint32Array} rows the view goes to nearly all of them */
export function zoomTo(rows) {
  if (rows.length === 0) return;
  const [[left, right], [bottom, top]] = [places.x, places.y].map((axis) => {
    const [sorted, strays] = [
      Float64Array.from(rows, (row) => axis[row]).sort(),
      Math.floor(rows.length / 30),
    ];
    return [sorted[strays] - 2 * rowSpacing, sorted[rows.length - 1 - strays] + 2 * rowSpacing];
  });
  const scale = 0.8 * Math.min(view.width / (right - left), view.height / (top - bottom));
  view.show([(left + right) / 2, (bottom + top) / 2], Math.max(view.wholeScale, scale));
}

/** @param {Iterable<number>} rows */
export function ring(rows) {
  ringed = rows;
  view.redraw();
}

export function startMap() {
  isStarted = true;
  watch(["colorBy", "theme", ...SELECTING], () => backdrop.restyle());
  watch(["focus", "areNamesShown"], () => {
    byId("names", HTMLButtonElement).ariaPressed = String(state.areNamesShown);
    view.redraw();
  });
  if (rowThumbnails) {
    rowThumbnails.onLoad = () => backdrop.repaint();
    addEventListener("DOMContentLoaded", rowThumbnails.onLoad);
  }
  const actions = {
    lasso: () => setLasso(!view.isLassoOn),
    names: () => update({ areNamesShown: !state.areNamesShown }),
    picture: () => savePicture(backdrop.frame, annotate),
    "zoom-in": () => view.zoom(2),
    "zoom-out": () => view.zoom(0.5),
    "zoom-reset": () => view.showAll(),
  };
  for (const [id, act] of Object.entries(actions)) byId(id, HTMLButtonElement).addEventListener("click", act);
}
