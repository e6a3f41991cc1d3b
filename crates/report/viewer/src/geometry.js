import { extent } from "./lists.js";

/**
 * @typedef {[number, number]} Point
 * @typedef {{ x: Float64Array, y: Float64Array, count: number }} Places
 */

const BANDS = 128;

/**
 * The accepted place that is nearest to a point, if it is within reach.
 * @param {Places} places
 * @param {Point} point
 * @param {number} reach
 * @param {(index: number) => boolean} accept
 */
export function nearestPlace({ x, y, count }, [pointX, pointY], reach, accept = () => true) {
  let [best, least] = [-1, reach * reach];
  for (let index = 0; index < count; index++) {
    const gap = (x[index] - pointX) ** 2 + (y[index] - pointY) ** 2;
    // Of rows on one spot the last is drawn on top.
    if (gap <= least && accept(index)) [best, least] = [index, gap];
  }
  return best < 0 ? null : best;
}

/**
 * 1 for each place within a polygon, by the even-odd rule.
 * @param {Places} places
 * @param {Point[]} polygon
 */
export function placesWithin({ x, y, count }, polygon) {
  const { low, high, span } = extent(Float64Array.from(polygon, (corner) => corner[1]));
  /** @param {number} height */
  const band = (height) => Math.floor(((height - low) / span || 0) * BANDS);
  /** @type {number[][][]} the sides that reach into each band, so that a place meets only a few */
  const sides = Array.from({ length: BANDS + 1 }, () => []);
  polygon.forEach((from, corner) => {
    const to = polygon[(corner + 1) % polygon.length];
    for (let at = band(Math.min(from[1], to[1])); at <= band(Math.max(from[1], to[1])); at++)
      sides[at].push([...from, ...to]);
  });
  const inside = new Uint8Array(count);
  for (let index = 0; index < count; index++) {
    if (!(y[index] >= low && y[index] <= high)) continue;
    for (const [fromX, fromY, toX, toY] of sides[band(y[index])]) {
      if (fromY > y[index] === toY > y[index]) continue;
      if (x[index] < fromX + ((y[index] - fromY) * (toX - fromX)) / (toY - fromY)) inside[index] ^= 1;
    }
  }
  return inside;
}

/**
 * @param {Point} point
 * @param {Point} from
 * @param {Point} to
 */
export function distanceToSegment([x, y], [fromX, fromY], [toX, toY]) {
  const [alongX, alongY] = [toX - fromX, toY - fromY];
  const share = ((x - fromX) * alongX + (y - fromY) * alongY) / (alongX ** 2 + alongY ** 2) || 0;
  const clamped = Math.max(0, Math.min(1, share));
  return Math.hypot(fromX + clamped * alongX - x, fromY + clamped * alongY - y);
}
