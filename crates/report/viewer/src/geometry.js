/**
 * @typedef {[number, number]} Point
 * @typedef {{ x: Float64Array, y: Float64Array, count: number }} Places
 */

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
 * The places within a polygon, by the even-odd rule.
 * @param {Places} places
 * @param {Point[]} polygon
 */
export function placesWithin({ x, y, count }, polygon) {
  const inside = new Uint8Array(count);
  polygon.forEach(([fromX, fromY], corner) => {
    const [toX, toY] = polygon[(corner + 1) % polygon.length];
    for (let index = 0; index < count; index++) {
      if (fromY > y[index] === toY > y[index]) continue;
      if (x[index] < fromX + ((y[index] - fromY) * (toX - fromX)) / (toY - fromY)) inside[index] ^= 1;
    }
  });
  return [...inside.keys()].filter((index) => inside[index]);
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
