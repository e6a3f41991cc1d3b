import { cssColor, themeColor } from "./dom.js";
import { report } from "./report.js";
import { areAllBlobsThere } from "./blobs.js";
import { byRank, codes } from "./lists.js";
import { ancestors, earlier, isSampled, places, rowCount } from "./rows.js";
import { columns } from "./columns.js";
import { coloringOf } from "./colors.js";
import { rowThumbnails } from "./thumbnails.js";
import { state } from "./state.js";
import { selectedRows, visibleRows } from "./selection.js";

/**
 * @typedef {{ center: import("./geometry.js").Point, scale: number, width: number, height: number, density: number }} Frame
 *   what is looked at, in CSS pixels, and how many of a canvas's pixels make one
 * @typedef {{ x: Float64Array, y: Float64Array, order: Uint32Array, inks: Uint32Array }} Marks
 */

/** Thumbnails appear when a row has this many CSS pixels. Off a lattice they stop growing. */
const LEAST_THUMBNAIL = 16;
const LARGEST_FREE_THUMBNAIL = 56;
/** How much of its colour a row outside the selection keeps, and a fitted row under new ones. */
const DIMMED = 0.16;
const FITTED = 0.22;

/** A sample leaves most of a lattice empty, so it is drawn like a free layout. */
export const fillsCells = report.lattice && !isSampled && !earlier;
export const rowSpacing = report.spacing;
const lattice = earlier ?? places;
const cellHeight = report.lattice && lattice.y.some((y) => !Number.isInteger(y)) ? Math.sqrt(0.75) : 1;
const isLine = lattice.y.every((y) => y === lattice.y[0]);

/** @param {Frame} frame */
export function showsThumbnails({ scale }) {
  return rowThumbnails !== null && rowSpacing * scale >= LEAST_THUMBNAIL && areAllBlobsThere();
}

/** @type {(frame: Frame) => [number, number]} the CSS pixel of the place 0, 0 */
export function originOf({ center, scale, width, height }) {
  return [width / 2 - center[0] * scale, height / 2 + center[1] * scale];
}

/** @type {(image: ImageData, frame: Frame, marks: Marks) => void} */
function paintCells({ data, width, height }, frame, { x, y, order, inks }) {
  const [pixels, scale] = [new Uint32Array(data.buffer), frame.scale * frame.density];
  const [originX, originY] = originOf(frame).map((at) => at * frame.density + 0.5);
  const [half, gap] = [scale / 2, frame.scale >= 8 ? 1 : 0];
  // A line of rows stays a visible band.
  const halfHeight = isLine ? Math.max(half, 20 * frame.density) : half * cellHeight;
  for (let place = 0; place < order.length; place++) {
    const row = order[place];
    const across = originX + x[row] * scale;
    const down = originY - y[row] * scale;
    if (across + half < 0 || across - half > width || down + halfHeight < 0 || down - halfHeight > height)
      continue;
    const left = Math.floor(across - half);
    const top = Math.floor(down - halfHeight);
    const right = Math.min(width, Math.max(left + 1, Math.floor(across + half) - gap));
    const bottom = Math.min(height, Math.max(top + 1, Math.floor(down + halfHeight) - gap));
    for (let line = Math.max(0, top); line < bottom; line++) {
      for (let at = line * width + Math.max(0, left); at < line * width + right; at++) pixels[at] = inks[row];
    }
  }
}

/** @type {(image: ImageData, frame: Frame, marks: Marks, least?: number) => void} */
function paintDots({ data, width, height }, frame, { x, y, order, inks }, least = 0.9) {
  const [pixels, scale] = [new Uint32Array(data.buffer), frame.scale * frame.density];
  const [originX, originY] = originOf(frame).map((at) => at * frame.density + 0.5);
  const radius = frame.density * Math.max(least, Math.min(5.5, 0.85 * Math.sqrt(rowSpacing * frame.scale)));
  const reach = Math.floor(radius);
  const halves = Int32Array.from({ length: 2 * reach + 1 }, (_, line) =>
    Math.sqrt(radius ** 2 - (line - reach) ** 2),
  );
  for (let place = 0; place < order.length; place++) {
    const row = order[place];
    const across = Math.floor(originX + x[row] * scale);
    const down = Math.floor(originY - y[row] * scale);
    if (across < -reach || across >= width + reach) continue;
    for (let line = Math.max(0, down - reach); line <= down + reach && line < height; line++) {
      const half = halves[line - down + reach];
      const end = line * width + Math.min(width - 1, across + half);
      for (let at = line * width + Math.max(0, across - half); at <= end; at++) pixels[at] = inks[row];
    }
  }
}

/**
 * Draws the rows as they are now coloured, hidden and selected. Marks are written straight into pixels,
 * as the canvas's own shapes take several times as long.
 */
export class Painter {
  /** @type {{ row: number, x: number, y: number, side: number }[]} the thumbnails drawn last, the top one last */
  pictures = [];

  constructor() {
    const code = parseInt(themeColor("card").slice(1), 16);
    const paper = [code >> 16, (code >> 8) & 255, code & 255];
    /** @type {(color: number[], share: number) => number} */
    const ink = (color, share) =>
      color.reduce(
        (sum, value, channel) => sum | ((paper[channel] + share * (value - paper[channel])) << (8 * channel)),
        255 << 24,
      );
    const [{ shadeOf, shades, isLayered }, selected] = [coloringOf(columns[state.colorBy]), selectedRows()];
    const colors = shades(state.theme === "dark");
    const isBright = new Uint8Array(rowCount).fill(selected ? 0 : 1);
    selected?.forEach((row) => (isBright[row] = 1));
    const tones = [DIMMED, 1].map((share) => Uint32Array.from(colors, (color) => ink(color, share)));
    let order = visibleRows();
    if (isLayered) order = byRank(order, colors.length, (row) => shadeOf[row]);
    if (selected) order = byRank(order, 2, (row) => isBright[row]);
    this.paper = ink(paper, 1);
    this.isBright = isBright;
    this.colorOf = (/** @type {number} */ row) => cssColor(colors[shadeOf[row]]);
    /** @type {Marks} */
    this.marks = { ...places, order, inks: codes(rowCount, (row) => tones[isBright[row]][shadeOf[row]]) };

    const { level } = columns[state.colorBy];
    const fitted = ancestors
      .at(0)
      ?.map((_, finest) =>
        level === undefined
          ? ink([128, 128, 128], 0.1)
          : ink(report.levels[level].clusters[ancestors[level][finest]].color, FITTED),
      );
    /** @type {Marks | null} */
    this.under = earlier && {
      ...earlier,
      order: codes(earlier.count, (row) => row),
      inks: codes(
        earlier.count,
        (row) => fitted?.[earlier?.finest?.[row] ?? 0] ?? ink([128, 128, 128], FITTED),
      ),
    };
  }

  /**
   * @param {HTMLCanvasElement} canvas takes the frame's size
   * @param {Frame} frame
   */
  paint(canvas, frame, withThumbnails = showsThumbnails(frame)) {
    const [width, height] = [frame.width, frame.height].map((side) => Math.round(side * frame.density));
    if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
    const [context, image] = [canvas.getContext("2d"), new ImageData(width, height)];
    if (!context) return;
    new Uint32Array(image.data.buffer).fill(this.paper);
    if (this.under) (report.lattice ? paintCells : paintDots)(image, frame, this.under);
    if (fillsCells) paintCells(image, frame, this.marks);
    else paintDots(image, frame, this.marks, earlier && rowCount < 20_000 ? 2.3 : undefined);
    context.putImageData(image, 0, 0);
    context.setTransform(frame.density, 0, 0, frame.density, 0, 0);
    this.pictures = [];
    if (withThumbnails) this.#paintThumbnails(context, frame);
  }

  /** @type {(context: CanvasRenderingContext2D, frame: Frame) => void} */
  #paintThumbnails(context, frame) {
    const [room, [originX, originY], { order }] = [rowSpacing * frame.scale, originOf(frame), this.marks];
    const side = fillsCells ? room * cellHeight - 1 : Math.min(LARGEST_FREE_THUMBNAIL, 1.4 * room);
    const rim = Math.max(1.5, Math.min(4, side / 14));
    /** @type {Set<number>} patches that have a thumbnail, so that a crowd does not pile up */
    const taken = new Set();
    for (let place = order.length - 1; place >= 0; place--) {
      const row = order[place];
      const across = places.x[row] * frame.scale;
      const down = -places.y[row] * frame.scale;
      const left = originX + across - side / 2 - 0.5;
      const top = originY + down - side / 2 - 0.5;
      if (left < -side || top < -side || left > frame.width || top > frame.height) continue;
      context.globalAlpha = this.isBright[row] ? 1 : DIMMED;
      if (!fillsCells) {
        const patch = Math.floor(across / side) * 2 ** 24 + Math.floor(down / side);
        if (taken.has(patch) || !this.isBright[row]) continue;
        taken.add(patch);
        context.fillStyle = this.colorOf(row);
        context.fillRect(left, top, side, side);
        const shift = 0.5 / frame.scale;
        this.pictures.push({
          row,
          x: places.x[row] - shift,
          y: places.y[row] + shift,
          side: side / frame.scale,
        });
      }
      rowThumbnails?.draw(context, row, left + rim, top + rim, side - 2 * rim);
    }
    context.globalAlpha = 1;
  }
}
