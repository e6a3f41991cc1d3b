import { element } from "./dom.js";
import { report } from "./report.js";
import { unpackIndices, unpackTexts } from "./blobs.js";
import { once } from "./lists.js";
import { isOnlyNumbered } from "./names.js";

/** Small pictures on sheets, each of which is decoded when it is first needed. */
export class Thumbnails {
  /** @param {import("./report.js").Sheets} packed */
  constructor(packed) {
    this.packed = packed;
    this.slots = once(() => unpackIndices(packed.slots));
    /** @type {Promise<void>[]} */
    this.loads = [];
    /** @type {ImageBitmap[]} */
    this.sheets = [];
    /** Called when more pictures can be drawn. */
    this.onLoad = () => {};
  }

  /** @param {number} sheet */
  async #decode(sheet) {
    const image = new Image();
    image.src = unpackTexts(this.packed.sheets[sheet])[0];
    await new Promise((resolve) => image.addEventListener("load", resolve));
    this.sheets[sheet] = await createImageBitmap(image);
    this.onLoad();
  }

  /** @param {number} index */
  #load(index) {
    const sheet = Math.floor(this.slots()[index] / this.packed.perSheet);
    return (this.loads[sheet] ??= this.#decode(sheet));
  }

  /**
   * Draws a picture within a square, if its sheet is ready.
   * @param {CanvasRenderingContext2D} context
   * @param {number} index
   * @param {number} left
   * @param {number} top
   * @param {number} side
   */
  draw(context, index, left, top, side) {
    const { width, height, across, perSheet } = this.packed;
    const sheet = this.sheets[Math.floor(this.slots()[index] / perSheet)];
    if (!sheet) return void this.#load(index);
    const slot = this.slots()[index] % perSheet;
    const zoom = side / Math.max(width, height);
    const [wide, high] = [width * zoom, height * zoom];
    const [x, y] = [(slot % across) * width, Math.floor(slot / across) * height];
    context.drawImage(
      sheet,
      x,
      y,
      width,
      height,
      left + (side - wide) / 2,
      top + (side - high) / 2,
      wide,
      high,
    );
  }

  /**
   * @param {number} index
   * @param {string} className
   */
  picture(index, className = "") {
    const canvas = element("canvas", `thumbnail ${className}`);
    const side = Math.max(this.packed.width, this.packed.height);
    canvas.width = canvas.height = side;
    const context = canvas.getContext("2d");
    void this.#load(index).then(() => context && this.draw(context, index, 0, 0, side));
    return canvas;
  }
}

export const rowThumbnails = report.thumbnails && new Thumbnails(report.thumbnails);

/** @type {(level: number, cluster: number) => number[]} the rows that stand for a cluster that has no name */
export function typicalPictures(level, cluster) {
  const isShown = rowThumbnails && isOnlyNumbered(level, cluster);
  return isShown ? report.levels[level].clusters[cluster].typical.slice(0, 3) : [];
}

/** @type {(level: number, cluster: number) => HTMLElement[]} */
export function picturesOf(level, cluster) {
  return typicalPictures(level, cluster).flatMap((row) => rowThumbnails?.picture(row, "small") ?? []);
}
