import { element, facts } from "./dom.js";
import { grouped } from "./figures.js";
import { report } from "./report.js";
import { extent, indicesWhere } from "./lists.js";
import { rowCount, units } from "./rows.js";
import { nameOf } from "./names.js";
import { ownColumns } from "./columns.js";
import { keywordsOf } from "./keywords.js";
import { tellingOf, tellingTable } from "./telling.js";
import { keywordsPart, tellingPart } from "./summary.js";

// What the gas's units and edges stand for.

/** @typedef {{ a: number, b: number, strength: number, histogram: Uint32Array }} Edge */

const PROTOTYPE_COLUMNS = 12;

/** @param {number} unit */
function rowsOf(unit) {
  const all = units();
  return indicesWhere(rowCount, (row) => all[row] === unit);
}

/**
 * For the columns that tell the clusters apart, each unit's mean between the column's least and greatest value.
 * @param {number} count of units
 */
export function prototypes(count) {
  const telling = report.levels[report.level].clusters.flatMap(({ telling }) => telling);
  const ranked = telling
    .sort((a, b) => Math.abs(b.difference) - Math.abs(a.difference))
    .map(({ name }) => name);
  const all = new Map(ownColumns("value").map((column) => [column.name, column]));
  const chosen = [...new Set([...ranked, ...all.keys()])].filter((name) => all.has(name));
  return chosen.slice(0, PROTOTYPE_COLUMNS).map((name) => {
    const [values, of] = [all.get(name)?.numbers?.() ?? new Float64Array(), units()];
    const [{ low, span }, sums, sizes] = [extent(values), new Float64Array(count), new Uint32Array(count)];
    for (let row = 0; row < rowCount; row++) {
      if (Number.isNaN(values[row])) continue;
      sums[of[row]] += (values[row] - low) / span;
      sizes[of[row]]++;
    }
    return sums.map((sum, unit) => sum / sizes[unit] || 0);
  });
}

/** @type {(unit: number, cluster: number) => Node[]} */
export function describeUnit(unit, cluster) {
  const rows = rowsOf(unit);
  const own = facts([
    ["unit", String(unit)],
    ["cluster", nameOf(report.level, cluster)],
    ["rows", grouped(rows.length)],
  ]);
  return [own, ...keywordsPart(keywordsOf(rows)), ...tellingPart(tellingOf(rows))];
}

/** @param {Edge} edge */
export function describeEdge({ a, b, strength, histogram }) {
  const [most, ends] = [Math.max(1, ...histogram), [`unit ${a}`, `unit ${b}`]];
  const bars = Array.from(histogram, (count) => {
    const bar = Object.assign(element("span", ""), { title: String(count) });
    bar.style.height = `${(100 * count) / most}%`;
    return bar;
  });
  const telling = tellingOf(rowsOf(a), rowsOf(b));
  return [
    facts([
      ["strength", strength.toFixed(2)],
      ["training inputs", grouped(histogram.reduce((sum, count) => sum + count, 0))],
    ]),
    element("div", "histogram", ...bars),
    element("div", "ends muted", ...ends.map((end) => element("span", "", end))),
    ...(telling.length > 0
      ? [element("h3", "", "What changes along it"), tellingTable(telling, ...ends)]
      : []),
  ];
}
