import { byId, cssColor, themeColor } from "./dom.js";
import { counted, grouped } from "./figures.js";
import { report } from "./report.js";
import { unpackDoubles, unpackIndices } from "./blobs.js";
import { Thumbnails } from "./thumbnails.js";
import { state, update, watch } from "./state.js";
import { distanceToSegment, nearestPlace, placesWithin } from "./geometry.js";
import { Viewport } from "./viewport.js";
import { strokeWithHalo } from "./rings.js";
import { describeEdge, describeUnit, prototypes } from "./units.js";

/** @typedef {import("./geometry.js").Point} Point */
/** @typedef {import("./units.js").Edge} Edge */

/** Edges are drawn in this many shades, a path for each. */
const EDGE_SHADES = 8;
/** A prototype that is no picture is drawn as bars, once it is large enough. */
const LEAST_BARS_SIDE = 20;
/** The pointer finds the nearest unit or edge within so many CSS pixels. */
const REACH = 16;

const selectedUnits = () => (state.picked?.kind === "units" ? state.picked.units : []);

/** @param {number[]} units */
function selectUnits(units) {
  update({ picked: units.length > 0 ? { kind: "units", units } : null, focus: null });
}

/** The units and edges, as a viewport's scene. */
class GasScene {
  leastStrength = 0;
  /** @type {number | Edge | null} */
  #hovered = null;
  /** @type {Node[]} */
  #description = [];

  /**
   * @param {import("./report.js").PackedGas} packed
   * @param {HTMLCanvasElement} canvas
   */
  constructor(packed, canvas) {
    const [x, y] = [unpackDoubles(packed.x), unpackDoubles(packed.y)];
    this.places = { x, y, count: x.length };
    this.spacing = packed.size;
    this.clusters = unpackIndices(packed.clusters);
    this.means = prototypes(x.length);
    this.thumbnails = packed.thumbnails && new Thumbnails(packed.thumbnails);
    const [ends, strengths, counts] = [
      unpackIndices(packed.ends),
      unpackDoubles(packed.strengths),
      unpackIndices(packed.histograms),
    ];
    const bins = counts.length / strengths.length;
    this.edges = Array.from(strengths, (strength, edge) => {
      return {
        a: ends[2 * edge],
        b: ends[2 * edge + 1],
        strength,
        histogram: counts.subarray(edge * bins, (edge + 1) * bins),
      };
    });
    this.strongest = strengths.reduce((most, strength) => Math.max(most, strength), 0.1);
    /** @type {Viewport} */
    this.view = new Viewport(canvas, this);
  }

  get shownEdges() {
    return this.edges.filter(({ strength }) => strength >= this.leastStrength);
  }

  /** @type {(unit: number) => Point} */
  #pixel(unit) {
    return [this.view.screenX(this.places.x[unit]), this.view.screenY(this.places.y[unit])];
  }

  get #side() {
    return Math.min(72, this.spacing * this.view.scale);
  }

  /** @param {CanvasRenderingContext2D} context */
  draw(context) {
    context.fillStyle = themeColor("card");
    context.fillRect(0, 0, this.view.width, this.view.height);
    const paths = Array.from({ length: EDGE_SHADES }, () => new Path2D());
    for (const { a, b, strength } of this.shownEdges) {
      const path = paths[Math.min(EDGE_SHADES - 1, Math.floor((strength / this.strongest) * EDGE_SHADES))];
      path.moveTo(...this.#pixel(a));
      path.lineTo(...this.#pixel(b));
    }
    context.strokeStyle = themeColor("muted");
    paths.forEach((path, shade) => {
      const weight = ((shade + 1) / EDGE_SHADES) ** 1.5;
      [context.globalAlpha, context.lineWidth] = [0.14 + 0.86 * weight, 0.7 + 2 * weight];
      context.stroke(path);
    });
    context.globalAlpha = 1;
    const [side, marked, hovered] = [this.#side, new Path2D(), this.#hovered];
    if (hovered !== null && typeof hovered !== "number") {
      const line = new Path2D(`M${this.#pixel(hovered.a)} L${this.#pixel(hovered.b)}`);
      strokeWithHalo(context, line, 3);
    }
    const selected = new Set(selectedUnits());
    for (let unit = 0; unit < this.places.count; unit++) {
      const [left, top] = this.#pixel(unit).map((at) => at - side / 2);
      this.#drawUnit(context, unit, left, top);
      if (selected.has(unit) || unit === hovered) marked.rect(left - 2, top - 2, side + 4, side + 4);
    }
    strokeWithHalo(context, marked, 2);
  }

  /** @type {(context: CanvasRenderingContext2D, unit: number, left: number, top: number) => void} */
  #drawUnit(context, unit, left, top) {
    const side = this.#side;
    const rim = Math.max(1.2, side / 12);
    const inner = side - 2 * rim;
    context.fillStyle = cssColor(report.levels[report.level].clusters[this.clusters[unit]].color);
    context.fillRect(left, top, side, side);
    if (this.thumbnails) return this.thumbnails.draw(context, unit, left + rim, top + rim, inner);
    if (side < LEAST_BARS_SIDE || this.means.length === 0) return;
    context.fillStyle = "#fff";
    context.fillRect(left + rim, top + rim, inner, inner);
    context.fillStyle = "#39424c";
    const width = inner / this.means.length;
    this.means.forEach((means, column) => {
      const height = inner * Math.max(0.03, means[unit]);
      context.fillRect(left + rim + column * width, top + rim + inner - height, 0.85 * width, height);
    });
  }

  /** @param {Point} point */
  #unitAt(point) {
    return nearestPlace(this.places, point, (REACH + this.#side / 2) / this.view.scale);
  }

  /** @type {(point: Point) => number | Edge | null} */
  #targetAt(point) {
    /** @type {Point} */
    const pixel = [this.view.screenX(point[0]), this.view.screenY(point[1])];
    const unit = this.#unitAt(point);
    const offsets =
      unit === null ? [Infinity] : this.#pixel(unit).map((at, axis) => Math.abs(at - pixel[axis]));
    // Edges run into every unit, and must not crowd it out.
    let least = Math.min(REACH, Math.max(...offsets) - this.#side / 2 - 3);
    /** @type {number | Edge | null} */
    let target = unit;
    for (const edge of this.shownEdges) {
      const gap = distanceToSegment(pixel, this.#pixel(edge.a), this.#pixel(edge.b));
      if (gap < least) [target, least] = [edge, gap];
    }
    return target;
  }

  /** @param {Point} point */
  describe(point) {
    const target = this.#targetAt(point);
    if (target === this.#hovered) return this.#description;
    this.#hovered = target;
    this.view.redraw();
    if (typeof target !== "number") return (this.#description = target ? describeEdge(target) : []);
    const picture = this.thumbnails ? [this.thumbnails.picture(target, "large")] : [];
    return (this.#description = [...describeUnit(target, this.clusters[target]), ...picture]);
  }

  /** @type {(point: Point) => Point} */
  snap(point) {
    const unit = nearestPlace(this.places, point, Infinity) ?? 0;
    return [this.places.x[unit], this.places.y[unit]];
  }

  /** @param {Point} point */
  pick(point) {
    const [unit, units] = [this.#unitAt(point), selectedUnits()];
    if (unit !== null)
      selectUnits(units.includes(unit) ? units.filter((other) => other !== unit) : [...units, unit]);
  }

  /** @param {Point[]} polygon */
  enclose(polygon) {
    const inside = placesWithin(this.places, polygon);
    selectUnits([...inside.keys()].filter((unit) => inside[unit]));
  }
}

/** @param {import("./report.js").PackedGas} packed */
export function startGas(packed) {
  const [scene, slider] = [
    new GasScene(packed, byId("graph", HTMLCanvasElement)),
    byId("strength", HTMLInputElement),
  ];
  const filter = () => {
    scene.leastStrength = slider.valueAsNumber;
    const kept = `${grouped(scene.shownEdges.length)} of ${counted(scene.edges.length, "edge")}`;
    byId("edge-count", HTMLOutputElement).value = `${scene.leastStrength.toFixed(2)}: ${kept}`;
    scene.view.redraw();
  };
  slider.addEventListener("input", filter);
  watch(["picked", "theme"], filter);
  if (scene.thumbnails) scene.thumbnails.onLoad = () => scene.view.redraw();
}
