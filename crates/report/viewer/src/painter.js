import { cssColor, themeColor } from "./dom.js";
import { isSampled, report, rows } from "./data.js";
import { rowThumbnails } from "./thumbnails.js";
import { isVisible, state } from "./state.js";

/** @typedef {import("./viewport.js").Viewport} View */

/** Thumbnails appear when a row has this many CSS pixels. Off a lattice they stop growing. */
const LEAST_THUMBNAIL = 16;
const LARGEST_FREE_THUMBNAIL = 56;
/** How much of its colour a row outside the selection keeps. */
const DIMMED = 0.16;

/** A sample leaves most of a lattice empty, so it is drawn like a free layout. */
export const fillsCells = report.lattice && !isSampled;
export const rowSpacing = report.spacing * Math.sqrt(report.usedRows / rows.count);
const cellHeight = fillsCells && rows.y.some((y) => !Number.isInteger(y)) ? Math.sqrt(0.75) : 1;

/**
 * Draws the rows. Marks are written straight into pixels, as the canvas's own shapes take several
 * times as long for tens of thousands.
 */
export class Painter {
  /** The visible rows, those of the selection last. */
  #order = new Uint32Array();
  #firstBright = 0;
  #inks = new Uint32Array(rows.count);
  #paper = 0;
  /** @type {ImageData | null} */
  #image = null;

  /** Call it when colours, filter, selection or theme have changed. */
  restyle() {
    const code = parseInt(themeColor("card").slice(1), 16);
    const paper = [code >> 16, (code >> 8) & 255, code & 255];
    /** @type {(color: number[], share: number) => number} */
    const ink = (color, share) =>
      color.reduce(
        (sum, value, channel) => sum | ((paper[channel] + share * (value - paper[channel])) << (8 * channel)),
        255 << 24,
      );
    const selected = state.selection && new Set(state.selection);
    /** @type {[number[], number[]]} */
    const [dim, bright] = [[], []];
    for (let row = 0; row < rows.count; row++) {
      const isBright = !selected || selected.has(row);
      this.#inks[row] = ink(state.coloring.colors[row], isBright ? 1 : DIMMED);
      if (isVisible(row)) (isBright ? bright : dim).push(row);
    }
    [this.#order, this.#firstBright, this.#paper] = [
      Uint32Array.from(dim.concat(bright)),
      dim.length,
      ink(paper, 1),
    ];
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {View} view
   */
  paint(context, view) {
    const { width, height } = view.canvas;
    if (this.#image?.width !== width || this.#image.height !== height)
      this.#image = new ImageData(width, height);
    const pixels = new Uint32Array(this.#image.data.buffer).fill(this.#paper);
    if (fillsCells) this.#paintCells(pixels, view);
    else this.#paintDots(pixels, view);
    context.putImageData(this.#image, 0, 0);
    if (rowSpacing * view.scale >= LEAST_THUMBNAIL) this.#paintThumbnails(context, view);
  }

  /**
   * @param {Uint32Array} pixels
   * @param {View} view
   */
  #paintCells(pixels, view) {
    const { canvas, density } = view;
    const { width, height } = canvas;
    const half = (view.scale * density) / 2;
    const gap = view.scale >= 8 ? 1 : 0;
    // A line of rows stays a visible band.
    const halfHeight = view.bounds[1].span === 0 ? Math.max(half, 20 * density) : half * cellHeight;
    for (const row of this.#order) {
      const x = view.screenX(rows.x[row]) * density;
      const y = view.screenY(rows.y[row]) * density;
      const left = Math.round(x - half);
      const top = Math.round(y - halfHeight);
      const right = Math.min(width, Math.max(left + 1, Math.round(x + half) - gap));
      const bottom = Math.min(height, Math.max(top + 1, Math.round(y + halfHeight) - gap));
      const ink = this.#inks[row];
      for (let line = Math.max(0, top); line < bottom && left < width && right > 0; line++) {
        for (let at = line * width + Math.max(0, left); at < line * width + right; at++) pixels[at] = ink;
      }
    }
  }

  /**
   * @param {Uint32Array} pixels
   * @param {View} view
   */
  #paintDots(pixels, view) {
    const { canvas, density } = view;
    const { width, height } = canvas;
    const radius = density * Math.max(1, Math.min(5.5, 0.85 * Math.sqrt(rowSpacing * view.scale)));
    const reach = Math.floor(radius);
    const halves = Int32Array.from({ length: 2 * reach + 1 }, (_, line) =>
      Math.sqrt(radius ** 2 - (line - reach) ** 2),
    );
    for (const row of this.#order) {
      const x = Math.round(view.screenX(rows.x[row]) * density);
      const y = Math.round(view.screenY(rows.y[row]) * density);
      if (x < -reach || x >= width + reach) continue;
      const ink = this.#inks[row];
      for (let line = Math.max(0, y - reach); line <= y + reach && line < height; line++) {
        const half = halves[line - y + reach];
        const end = line * width + Math.min(width - 1, x + half);
        for (let at = line * width + Math.max(0, x - half); at <= end; at++) pixels[at] = ink;
      }
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {View} view
   */
  #paintThumbnails(context, view) {
    if (!rowThumbnails) return;
    const room = rowSpacing * view.scale;
    const side = fillsCells ? room * cellHeight - 1 : Math.min(LARGEST_FREE_THUMBNAIL, 1.4 * room);
    const rim = Math.max(1.5, Math.min(4, side / 14));
    /** @type {Set<number>} patches that have a thumbnail, so that a crowd does not pile up */
    const taken = new Set();
    for (let place = this.#order.length - 1; place >= 0; place--) {
      const row = this.#order[place];
      const left = view.screenX(rows.x[row]) - side / 2 - 0.5;
      const top = view.screenY(rows.y[row]) - side / 2 - 0.5;
      if (left < -side || top < -side || left > view.width || top > view.height) continue;
      context.globalAlpha = place < this.#firstBright ? DIMMED : 1;
      if (!fillsCells) {
        const [across, down] = [rows.x[row] - view.bounds[0].low, rows.y[row] - view.bounds[1].low];
        const patch =
          Math.floor((across * view.scale) / side) * 2 ** 24 + Math.floor((down * view.scale) / side);
        if (taken.has(patch) || place < this.#firstBright) continue;
        taken.add(patch);
        context.fillStyle = cssColor(state.coloring.colors[row]);
        context.fillRect(left, top, side, side);
      }
      rowThumbnails.draw(context, row, left + rim, top + rim, side - 2 * rim);
    }
    context.globalAlpha = 1;
  }
}
