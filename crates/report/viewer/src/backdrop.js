import { element, themeColor } from "./dom.js";
import { Painter, originOf } from "./painter.js";

/** @typedef {import("./painter.js").Frame} Frame */
/** @typedef {{ canvas: HTMLCanvasElement, frame: Frame }} Layer */

/** A painting that takes more milliseconds is not repeated for every frame of a movement. */
const QUICK = 14;
/** The milliseconds of rest after which the view is painted anew. */
const REST = 150;

/** @type {(a: Frame, b: Frame) => boolean} */
const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/**
 * The painted rows. Where painting is slow, a moving view shows the last painting moved along, over one
 * of the whole map, until it rests.
 */
export class Backdrop {
  /** @type {Painter | null} */
  painter = null;
  /** @type {Layer | null} */
  #last = null;
  /** @type {Layer | null} */
  #whole = null;
  #canvas = element("canvas", "");
  #isSlow = false;
  #timer = 0;

  /** @param {import("./viewport.js").Viewport} view */
  constructor(view) {
    this.view = view;
  }

  /** Call it when colours, selection or theme have changed. */
  restyle() {
    this.painter = this.#whole = null;
    this.repaint();
  }

  repaint() {
    this.#last = null;
    this.view.redraw();
  }

  /** @returns {Frame} */
  get frame() {
    const { center, scale, width, height, density } = this.view;
    return { center, scale, width, height, density };
  }

  /** @param {CanvasRenderingContext2D} context */
  draw(context) {
    const [frame, painter] = [this.frame, (this.painter ??= new Painter())];
    clearTimeout(this.#timer);
    if (this.#last && this.#isSlow && !isSame(this.#last.frame, frame)) {
      this.#whole ??= this.#paintWhole(painter);
      context.fillStyle = themeColor("card");
      context.fillRect(0, 0, frame.width, frame.height);
      this.#lay(context, this.#whole);
      this.#timer = setTimeout(() => this.repaint(), REST);
    } else if (!this.#last || !isSame(this.#last.frame, frame)) {
      const start = performance.now();
      painter.paint(this.#canvas, frame);
      this.#last = { canvas: this.#canvas, frame };
      this.#isSlow = performance.now() - start > QUICK;
    }
    this.#lay(context, this.#last);
    this.view.canvas.dataset.sharp = String(isSame(this.#last.frame, frame));
  }

  /** @type {(painter: Painter) => Layer} */
  #paintWhole(painter) {
    const [x, y] = this.view.bounds.map(({ low, span }) => low + span / 2);
    /** @type {Layer} */
    const layer = {
      canvas: element("canvas", ""),
      frame: { ...this.frame, center: [x, y], scale: this.view.wholeScale },
    };
    const { pictures } = painter;
    painter.paint(layer.canvas, layer.frame, false);
    painter.pictures = pictures;
    return layer;
  }

  /** @type {(context: CanvasRenderingContext2D, layer: Layer) => void} */
  #lay(context, { canvas, frame }) {
    const [zoom, from, to] = [this.view.scale / frame.scale, originOf(frame), originOf(this.frame)];
    const [wide, high] = [canvas.width, canvas.height].map((side) => (side / frame.density) * zoom);
    context.imageSmoothingEnabled = false;
    context.drawImage(canvas, to[0] - from[0] * zoom, to[1] - from[1] * zoom, wide, high);
    context.imageSmoothingEnabled = true;
  }
}
