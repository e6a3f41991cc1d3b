import { element } from "./dom.js";
import { figure, percent } from "./figures.js";
import { once } from "./lists.js";
import { allRows, rowCount } from "./rows.js";
import { categoriesOf, ownColumns } from "./columns.js";

// The columns that set any rows apart, judged as those of the clusters are.

/** @typedef {import("./report.js").Telling} Telling */

const TELLING_COLUMNS = 6;
const LEAST_DIFFERENCE = 0.2;

/**
 * The count, sum and sum of squares of some rows' offsets from `origin`.
 * @type {(values: Float64Array, rows: Uint32Array, origin: number) => number[]}
 */
function sumsOf(values, rows, origin) {
  let [count, sum, squares] = [0, 0, 0];
  for (let index = 0; index < rows.length; index++) {
    const offset = values[rows[index]] - origin;
    if (!Number.isFinite(offset)) continue;
    count++;
    sum += offset;
    squares += offset * offset;
  }
  return [count, sum, squares];
}

const quantities = once(() =>
  ownColumns("value", "number").flatMap(({ name, numbers }) => {
    if (!numbers) return [];
    const origin = numbers().find(Number.isFinite) ?? 0;
    const [count, sum, squares] = sumsOf(numbers(), allRows(), origin);
    return [
      {
        name,
        values: numbers(),
        origin,
        count,
        sum,
        deviation: Math.sqrt(squares / count - (sum / count) ** 2),
      },
    ];
  }),
);

/** @type {(of: Uint32Array, rows: Uint32Array) => Map<number, number>} */
export function countsIn(of, rows) {
  const counts = new Map();
  for (const row of rows) counts.set(of[row], (counts.get(of[row]) ?? 0) + 1);
  return counts;
}

const categorical = once(() =>
  ownColumns("text", "number")
    .filter(({ numbers }) => !numbers)
    .map((column) => ({
      column,
      ...categoriesOf(column),
      all: countsIn(categoriesOf(column).of, allRows()),
    })),
);

/**
 * @param {Uint32Array} rows
 * @param {Uint32Array} [others] by default all other rows
 */
export function tellingOf(rows, others) {
  /** @type {(Telling & { strength: number })[]} */
  const found = [];
  for (const { name, values, origin, count, sum, deviation } of quantities()) {
    const own = sumsOf(values, rows, origin);
    const rest = others ? sumsOf(values, others, origin) : [count - own[0], sum - own[1]];
    const [mean, elsewhere] = [own, rest].map((sums) => (sums[0] > 0 ? origin + sums[1] / sums[0] : NaN));
    const difference = (mean - elsewhere) / deviation;
    found.push({
      name,
      category: null,
      mean,
      elsewhere,
      difference,
      isMiddle: false,
      strength: Math.abs(difference),
    });
  }
  for (const { column, names, of, all } of categorical()) {
    const rest = others && countsIn(of, others);
    for (const [code, count] of countsIn(of, rows)) {
      const total = all.get(code) ?? 0;
      if (total < 3 || !names[code]) continue;
      const mean = count / rows.length;
      const elsewhere = others
        ? (rest?.get(code) ?? 0) / others.length
        : (total - count) / (rowCount - rows.length);
      const difference = (mean - elsewhere) / Math.sqrt((total / rowCount) * (1 - total / rowCount));
      const strength = difference * Math.sqrt(mean);
      found.push({
        name: column.name,
        category: names[code],
        mean,
        elsewhere,
        difference,
        isMiddle: false,
        strength,
      });
    }
  }
  return found
    .filter(({ strength }) => strength >= LEAST_DIFFERENCE && strength < Infinity)
    .sort((a, b) => b.strength - a.strength)
    .slice(0, TELLING_COLUMNS);
}

/** @param {Telling[]} telling */
export function tellingTable(telling, here = "here", there = "elsewhere") {
  /** @type {(tag: "th" | "td", cells: string[]) => HTMLElement} */
  const line = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  const lines = telling.map(({ name, category, mean, elsewhere, difference, isMiddle }) => {
    if (category !== null) return line("td", [`${name}: ${category}`, percent(mean), percent(elsewhere), ""]);
    const means = [mean, elsewhere].map((value) =>
      figure(
        value,
        Math.min(Math.abs(value), isMiddle ? Infinity : 10 * Math.abs(mean - elsewhere)) || undefined,
        3,
      ),
    );
    const gap = isMiddle
      ? "in the middle"
      : `${difference > 0 ? "▲" : "▼"} ${Math.abs(difference).toFixed(1)} SD`;
    return line("td", [name, ...means, gap]);
  });
  return element("table", "telling", line("th", ["column", here, there, ""]), ...lines);
}
