import { categoriesOf } from "./columns.js";

// What is typed under a column's name in the table.

export const NUMBER_HINT = "Type 3, >3, <=3 or 1..5";
export const TEXT_HINT = "Type a part of the text, or = and all of it";

/** @type {Record<string, (value: number, bound: number) => boolean>} */
const COMPARISONS = {
  "<": (value, bound) => value < bound,
  "<=": (value, bound) => value <= bound,
  ">": (value, bound) => value > bound,
  ">=": (value, bound) => value >= bound,
  "=": (value, bound) => value === bound,
};

/** @param {string} text */
const numberIn = (text) => (text.trim() === "" ? NaN : Number(text));

/** @param {string} text */
export const folded = (text) => text.normalize("NFC").toLowerCase().replace(/[’‘ʼ]/g, "'");

/**
 * Which rows a filter lets through, or null if it is not understood.
 * @param {import("./columns.js").Column} column
 * @param {string} filter
 * @returns {((row: number) => boolean) | null}
 */
export function filterOf(column, filter) {
  if (!column.numbers) {
    const [{ names, of }, wanted] = [categoriesOf(column), folded(filter.trim())];
    // Ids and codes are texts, but may well be numbers.
    const numbers = () => Float64Array.from(names, numberIn);
    const isRange = /^[<>]|^[\d.-]+\.\.[\d.-]+$/.test(wanted) && numbers().some(Number.isFinite);
    const inRange = isRange && filterOf({ ...column, numbers, cell: (code) => names[code] }, wanted);
    if (inRange) return (row) => inRange(of[row]);
    const passes = names.map((name) =>
      wanted.startsWith("=") ? folded(name) === wanted.slice(1).trim() : folded(name).includes(wanted),
    );
    return (row) => passes[of[row]];
  }
  const [values, ends] = [column.numbers(), filter.split("..")];
  /** @type {(sign: string, bound: number) => (row: number) => boolean} */
  const compare = (sign, bound) => (row) =>
    // Values are packed in few digits, so that 0.1 may be a little more than 0.1.
    COMPARISONS[sign](
      Math.abs(values[row] - bound) < 1e-6 * Math.abs(bound) ? Number(column.cell(row)) : values[row],
      bound,
    );
  if (ends.length === 2) {
    const [low, high] = ends.map(numberIn);
    const [isAbove, isBelow] = [compare(">=", low), compare("<=", high)];
    return Number.isNaN(low) || Number.isNaN(high) ? null : (row) => isAbove(row) && isBelow(row);
  }
  const [, sign, bound] = /^\s*(<=|>=|<|>|=|)(.*)$/s.exec(filter) ?? [];
  return Number.isNaN(numberIn(bound)) ? null : compare(sign || "=", numberIn(bound));
}
