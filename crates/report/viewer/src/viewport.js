import { themeColor, tooltip } from "./dom.js";
import { extent } from "./lists.js";

/** @typedef {import("./geometry.js").Point} Point */

/**
 * @typedef {object} Scene what a viewport shows; points are on the scale of the places
 * @property {{ x: Float64Array, y: Float64Array }} places
 * @property {number} spacing the room of one place
 * @property {(context: CanvasRenderingContext2D) => void} draw in CSS pixels
 * @property {(point: Point) => Node[]} describe
 * @property {(point: Point) => void} pick
 * @property {(point: Point) => Point} snap the nearest place that can be picked, for the keyboard
 * @property {() => void} [onMove]
 * @property {(polygon: Point[]) => void} enclose
 */

/** A pointer that moves fewer pixels has clicked. */
const CLICK_SLACK = 5;
const KEY_STEP = 60;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** A canvas that pans and zooms by mouse, touch and keyboard, with y upward. */
export class Viewport {
  /** @type {Point} */
  center = [0, 0];
  /** CSS pixels for a unit of the places. */
  scale = 1;
  width = 0;
  height = 0;
  /** Whether dragging draws a lasso, as it always does with Shift. */
  isLassoOn = false;
  #isMoved = false;
  #isDrawDue = false;
  #travel = 0;
  /** @type {Map<number, Point>} */
  #pointers = new Map();
  /** @type {Point[] | null} */
  #lasso = null;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Scene} scene
   */
  constructor(canvas, scene) {
    this.canvas = canvas;
    this.scene = scene;
    this.bounds = [extent(scene.places.x), extent(scene.places.y)];
    new ResizeObserver(() => this.#resize()).observe(canvas);
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#release(event));
    canvas.addEventListener("pointercancel", (event) => this.#release(event));
    canvas.addEventListener("pointerleave", (event) => event.pointerType === "touch" || tooltip([]));
    canvas.addEventListener("blur", () => tooltip([]));
    canvas.addEventListener("keydown", (event) => this.#type(event));
    canvas.addEventListener("wheel", (event) => this.#scroll(event), { passive: false });
  }

  /** The canvas's pixels for a CSS pixel. More than two cost time that nobody sees. */
  get density() {
    return Math.min(2, devicePixelRatio);
  }

  /** What `show` would need to come back here; nothing while all is shown. */
  get pose() {
    return this.#isMoved ? { center: this.center, scale: this.scale } : null;
  }

  get wholeScale() {
    const [wide, high] = this.bounds.map(({ span }) => span + this.scene.spacing);
    return Math.min(Math.max(1, this.width - 24) / wide, Math.max(1, this.height - 24) / high);
  }

  /** @param {number} x */
  screenX(x) {
    return this.width / 2 + (x - this.center[0]) * this.scale;
  }

  /** @param {number} y */
  screenY(y) {
    return this.height / 2 - (y - this.center[1]) * this.scale;
  }

  /** @type {(pixel: Point) => Point} */
  #toPlace([x, y]) {
    return [
      this.center[0] + (x - this.width / 2) / this.scale,
      this.center[1] - (y - this.height / 2) / this.scale,
    ];
  }

  showAll() {
    const [x, y] = this.bounds.map(({ low, span }) => low + span / 2);
    this.show([x, y], this.wholeScale);
    this.#isMoved = false;
  }

  /**
   * @param {Point} center
   * @param {number} scale
   */
  show(center, scale) {
    // The middle stays over the places, so that they cannot get lost.
    const [x, y] = this.bounds.map(({ low, high }, axis) => Math.max(low, Math.min(high, center[axis])));
    [this.center, this.scale, this.#isMoved] = [[x, y], scale, true];
    this.canvas.dataset.view = `${x} ${y} ${scale}`;
    tooltip([]);
    this.redraw();
    this.scene.onMove?.();
  }

  /**
   * @param {number} factor
   * @param {Point} pixel stays where it is
   */
  zoom(factor, pixel = [this.width / 2, this.height / 2]) {
    const most = Math.max(4 * this.wholeScale, 2000 / this.scene.spacing);
    const scale = Math.max(this.wholeScale / 2, Math.min(most, this.scale * factor));
    const [x, y] = this.#toPlace(pixel).map(
      (at, axis) => at + ((this.center[axis] - at) * this.scale) / scale,
    );
    this.show([x, y], scale);
  }

  /** @param {Point} pixels */
  #pan([x, y]) {
    this.show([this.center[0] - x / this.scale, this.center[1] + y / this.scale], this.scale);
  }

  redraw() {
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    this.#isDrawDue = false;
    const context = this.canvas.getContext("2d");
    if (!context || this.width === 0) return;
    context.setTransform(this.density, 0, 0, this.density, 0, 0);
    this.scene.draw(context);
    if (this.#lasso) {
      context.beginPath();
      for (const [x, y] of this.#lasso) context.lineTo(this.screenX(x), this.screenY(y));
      context.closePath();
      [context.strokeStyle, context.fillStyle, context.lineWidth] = [
        themeColor("ink"),
        `${themeColor("card")}66`,
        2,
      ];
      context.fill("evenodd");
      context.stroke();
    }
  }

  #resize() {
    const { clientWidth, clientHeight } = this.canvas;
    if (clientWidth === 0 || clientHeight === 0) return;
    [this.width, this.height] = [clientWidth, clientHeight];
    this.canvas.width = Math.round(clientWidth * this.density);
    this.canvas.height = Math.round(clientHeight * this.density);
    if (!this.#isMoved) this.showAll();
    this.#draw();
  }

  /** @type {(event: MouseEvent) => Point} */
  #pixel({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button !== 0) return;
    if (event.isTrusted) this.canvas.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, this.#pixel(event));
    const isAlone = this.#pointers.size === 1;
    this.#travel = isAlone ? 0 : Infinity;
    this.#lasso = isAlone && (this.isLassoOn || event.shiftKey) ? [this.#toPlace(this.#pixel(event))] : null;
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [from, to] = [this.#pointers.get(event.pointerId), this.#pixel(event)];
    if (!from) return tooltip(this.scene.describe(this.#toPlace(to)), event);
    const other = [...this.#pointers.values()].find((pointer) => pointer !== from);
    this.#pointers.set(event.pointerId, to);
    this.#travel += Math.hypot(to[0] - from[0], to[1] - from[1]);
    if (this.#lasso) {
      this.#lasso.push(this.#toPlace(to));
      tooltip([]);
      this.redraw();
    } else if (other) {
      const [before, after] = [from, to].map(([x, y]) => Math.max(1, Math.hypot(x - other[0], y - other[1])));
      this.#pan([(to[0] - from[0]) / 2, (to[1] - from[1]) / 2]);
      this.zoom(after / before, [(to[0] + other[0]) / 2, (to[1] + other[1]) / 2]);
    } else {
      this.#pan([to[0] - from[0], to[1] - from[1]]);
    }
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (!this.#pointers.delete(event.pointerId)) return;
    const [lasso, place] = [this.#lasso, this.#toPlace(this.#pixel(event))];
    this.#lasso = null;
    this.redraw();
    if (event.type === "pointercancel") return;
    if (this.#travel < CLICK_SLACK) {
      this.scene.pick(place);
      // A finger cannot hover.
      if (event.pointerType === "touch") tooltip(this.scene.describe(place), event);
    } else if (lasso) {
      this.scene.enclose(lasso);
    }
  }

  /** @param {WheelEvent} event */
  #scroll(event) {
    event.preventDefault();
    // Some wheels count lines, and a pinch on a touchpad comes as a fine wheel with Control.
    const pixels = event.deltaY * (event.deltaMode === 0 ? 1 : 30) * (event.ctrlKey ? 4 : 1);
    this.zoom(Math.exp(-Math.max(-600, Math.min(600, pixels)) / 400), this.#pixel(event));
  }

  /** @param {KeyboardEvent} event */
  #type(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    const step = event.shiftKey ? Math.min(KEY_STEP, Math.max(2, this.scene.spacing * this.scale)) : KEY_STEP;
    if (arrow) this.#pan([arrow[0] * step, arrow[1] * step]);
    else if (event.key === "+" || event.key === "=") this.zoom(1.5);
    else if (event.key === "-") this.zoom(1 / 1.5);
    else if (event.key === "0") this.showAll();
    else if (event.key === "Enter") this.#pickMiddle();
    else return;
    event.preventDefault();
    const { left, top } = this.canvas.getBoundingClientRect();
    tooltip(this.scene.describe(this.center), {
      clientX: left + this.width / 2,
      clientY: top + this.height / 2,
    });
  }

  #pickMiddle() {
    this.show(this.scene.snap(this.center), this.scale);
    this.scene.pick(this.center);
  }
}
