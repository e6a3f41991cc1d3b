// Numbers as a reader wants them.

/** @param {number} count */
export function grouped(count) {
  return count.toLocaleString("en");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {number} value
 * @param {number} [span] the difference that must stay visible
 * @param {number} [digits] for that difference
 */
export function figure(value, span = Math.abs(value), digits = 4) {
  if (!Number.isFinite(value)) return "none";
  if (Number.isInteger(value)) return String(value);
  const extra = Math.max(0, Math.round(Math.log10(Math.abs(value) / span) + 0.3) || 0);
  const rounded = Number(value.toPrecision(Math.min(15, digits + extra)));
  return String(Math.abs(rounded) < span * 1e-6 ? 0 : rounded);
}

/**
 * Only all is 100%, and only none is 0%.
 * @param {number} share
 */
export function percent(share) {
  if (share < 1e-12 || share > 1 - 1e-12) return `${100 * Math.round(share)}%`;
  if (share < 0.001) return "under 0.1%";
  if (share > 0.999) return "over 99.9%";
  return `${(100 * share).toFixed(share < 0.1 || share > 0.99 ? 1 : 0)}%`;
}

/**
 * Short bounds that hold both values, to a hundredth of `span` or finer.
 * @param {number} low
 * @param {number} high
 * @param {number} span
 */
export function bounds(low, high, span) {
  if (low === high) return String(low);
  const step = 10 ** (Math.floor(Math.log10(Math.min(span || Infinity, 10 * (high - low)))) - 2);
  /** @type {(value: number, round: (steps: number) => number) => number} */
  const outward = (value, round) =>
    Number.isInteger(value)
      ? value
      : Number((round(Number((value / step).toPrecision(14))) * step).toPrecision(14));
  return `${outward(low, Math.floor)} to ${outward(high, Math.ceil)}`;
}
