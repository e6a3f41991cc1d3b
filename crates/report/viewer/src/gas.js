import { byId, counted, cssColor, element, facts, figure, themeColor } from "./dom.js";
import { report, rows, unpackDoubles, unpackFloats, unpackIndices } from "./data.js";
import { Thumbnails } from "./thumbnails.js";
import { state, update, watch } from "./state.js";
import { distanceToSegment, nearestPlace, placesWithin } from "./geometry.js";
import { Viewport } from "./viewport.js";
import { strokeWithHalo } from "./map.js";

/** Edges are drawn in this many shades, a path for each. */
const EDGE_SHADES = 8;
/** A prototype that is no picture is drawn as bars for this many columns, once it is large enough. */
const PROTOTYPE_COLUMNS = 14;
const LEAST_BARS_SIDE = 20;

/** @param {Set<number>} units */
function selectUnits(units) {
  const selection =
    units.size > 0 ? [...rows.units.keys()].filter((row) => units.has(rows.units[row])) : null;
  update({ units, selection });
}

/** The units and edges, as a viewport's scene. */
class GasScene {
  leastStrength = 0;

  /**
   * @param {import("./data.js").PackedGas} packed
   * @param {HTMLCanvasElement} canvas
   */
  constructor(packed, canvas) {
    const [x, y] = [unpackDoubles(packed.x), unpackDoubles(packed.y)];
    this.places = { x, y, count: x.length };
    this.spacing = packed.size;
    this.clusters = unpackIndices(packed.clusters);
    this.rowCounts = unpackIndices(packed.rowCounts);
    this.means = packed.means.slice(0, PROTOTYPE_COLUMNS).map(unpackFloats);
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

  /** @type {(unit: number) => import("./geometry.js").Point} */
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
    const [side, selected] = [this.#side, new Path2D()];
    for (let unit = 0; unit < this.places.count; unit++) {
      const [left, top] = this.#pixel(unit).map((at) => at - side / 2);
      this.#drawUnit(context, unit, left, top);
      if (state.units.has(unit)) selected.rect(left - 2, top - 2, side + 4, side + 4);
    }
    strokeWithHalo(context, selected, 2);
  }

  /** @type {(context: CanvasRenderingContext2D, unit: number, left: number, top: number) => void} */
  #drawUnit(context, unit, left, top) {
    const side = this.#side;
    const rim = Math.max(1.2, side / 12);
    const inner = side - 2 * rim;
    context.fillStyle = cssColor(report.clusterColors?.[this.clusters[unit]] ?? report.otherColor);
    context.fillRect(left, top, side, side);
    if (this.thumbnails) return this.thumbnails.draw(context, unit, left + rim, top + rim, inner);
    if (side < LEAST_BARS_SIDE) return;
    context.fillStyle = "#fff";
    context.fillRect(left + rim, top + rim, inner, inner);
    context.fillStyle = "#39424c";
    const width = inner / this.means.length;
    this.means.forEach((means, column) => {
      const { low, span } = rows.columns[column];
      const height = inner * Math.max(0.03, Math.min(1, (means[unit] - low) / span || 0));
      context.fillRect(left + rim + column * width, top + rim + inner - height, 0.85 * width, height);
    });
  }

  /** @param {import("./geometry.js").Point} point */
  #unitAt(point) {
    return nearestPlace(this.places, point, Math.max(4, 0.6 * this.#side) / this.view.scale);
  }

  /** @param {import("./geometry.js").Point} point */
  describe(point) {
    const unit = this.#unitAt(point);
    if (unit !== null) return this.#describeUnit(unit);
    /** @type {import("./geometry.js").Point} */
    const pixel = [this.view.screenX(point[0]), this.view.screenY(point[1])];
    const near = this.shownEdges.map((edge) => ({
      edge,
      gap: distanceToSegment(pixel, this.#pixel(edge.a), this.#pixel(edge.b)),
    }));
    const edge = near.filter(({ gap }) => gap < 6).sort((a, b) => a.gap - b.gap)[0]?.edge;
    if (!edge) return [];
    const most = Math.max(1, ...edge.histogram);
    const bars = Array.from(edge.histogram, (count) => {
      const bar = Object.assign(element("span", ""), { title: String(count) });
      bar.style.height = `${(100 * count) / most}%`;
      return bar;
    });
    const total = edge.histogram.reduce((sum, count) => sum + count, 0);
    return [
      facts([
        ["strength", edge.strength.toFixed(2)],
        ["training inputs", total.toLocaleString("en")],
      ]),
      element("div", "histogram", ...bars),
      element(
        "div",
        "ends muted",
        element("span", "", `unit ${edge.a}`),
        element("span", "", `unit ${edge.b}`),
      ),
    ];
  }

  /** @param {number} unit */
  #describeUnit(unit) {
    const own = facts([
      ["unit", String(unit)],
      ["cluster", String(this.clusters[unit])],
      ["rows", String(this.rowCounts[unit])],
    ]);
    if (this.thumbnails) return [own, this.thumbnails.picture(unit, "large")];
    const means = facts(
      this.means.map((values, column) => [
        rows.columns[column].name,
        figure(values[unit], rows.columns[column].span || undefined),
      ]),
    );
    return [own, element("h3", "", "Means of its rows"), means];
  }

  /** @param {import("./geometry.js").Point} point */
  pick(point) {
    const [unit, units] = [this.#unitAt(point), new Set(state.units)];
    if (unit === null) return;
    if (!units.delete(unit)) units.add(unit);
    selectUnits(units);
  }

  /** @param {import("./geometry.js").Point[]} polygon */
  enclose(polygon) {
    selectUnits(new Set(placesWithin(this.places, polygon)));
  }
}

/** @param {import("./data.js").PackedGas} packed */
export function startGas(packed) {
  const [scene, slider] = [
    new GasScene(packed, byId("graph", HTMLCanvasElement)),
    byId("strength", HTMLInputElement),
  ];
  const filter = () => {
    scene.leastStrength = slider.valueAsNumber;
    const kept = `${scene.shownEdges.length.toLocaleString("en")} of ${counted(scene.edges.length, "edge")}`;
    byId("edge-count", HTMLOutputElement).value = `${scene.leastStrength.toFixed(2)}: ${kept}`;
    scene.view.redraw();
  };
  slider.addEventListener("input", filter);
  watch(["units", "theme"], filter);
  if (scene.thumbnails) scene.thumbnails.onLoad = () => scene.view.redraw();
}
