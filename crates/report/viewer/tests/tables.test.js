// A report on a wide table: the table of rows, legends and figures.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folder, gasmap, readTable, viewOf } from "./browser.js";
import {
  colorBy,
  exported,
  factsIn,
  idsOf,
  linesOf,
  noise,
  onBoth,
  onPage,
  press,
  textsOf,
  unitPlaces,
  writeTable,
} from "./reading.js";

const longName = (number) => `a_label_that_is_far_too_long_to_fit_on_one_line_of_a_legend_number_${number}`;
/** Only the last two genes tell the two groups apart. */
const cells = Array.from({ length: 500 }, (_, row) => {
  const gene = (number) => [
    `gene${1000 + 7 * number}`,
    Number((noise() + (number >= 38 ? 15 * (row % 2) : 0)).toFixed(3)),
  ];
  const [label, kind] = [
    row % 2 && row > 1 ? "common" : row === 1 ? "rare" : "other",
    longName((row >> 1) % 77),
  ];
  return {
    id: `c${row}`,
    label,
    kind,
    ...Object.fromEntries(Array.from({ length: 40 }, (_, number) => gene(number))),
  };
});
[cells[3].gene1000, cells[4].gene1000, cells[5].gene1000] = [null, -4.5, 5.25];
writeTable("cells.csv", cells);
gasmap("map", "cells.csv", "--missing", "mean", "-o", "cells");
const rows = readTable("cells/rows.csv");

const listed = (page) => textsOf(page, "#lines td:first-child");
const filter = (page, name, text) => page.getByLabel(`Filter by ${name}`, { exact: true }).fill(text);

onBoth("the table sorts and filters by any column, and is linked with the map", "cells", async (page) => {
  await page.click("#show-table");
  await page.selectOption("#more-columns", { label: "gene1273" });
  await filter(page, "gene1273", "<5");
  await filter(page, "gene1007", `-0.5..${cells[0].gene1007}`);
  await filter(page, "kind", "NUMBER_");
  await press(page, "gene1014");
  await press(page, "gene1014");
  const wanted = cells.filter(
    ({ gene1273, gene1007 }) => gene1273 < 5 && gene1007 >= -0.5 && gene1007 <= cells[0].gene1007,
  );
  assert.deepEqual(idsOf(await exported(page)), idsOf(wanted));
  const sorted = idsOf(wanted.toSorted((a, b) => b.gene1014 - a.gene1014));
  assert.deepEqual(await listed(page), sorted.slice(0, 50));

  await page.locator("#lines tr").nth(2).locator("td").first().click();
  const [view, row] = [await viewOf(page), rows[sorted[2].slice(1)]];
  assert.deepEqual([view.x, view.y], [+row.x, +row.y]);
  await page.click("#clear");
  await page.click("#zoom-reset");
  await page.mouse.click(...(await viewOf(page)).pixel(rows[333]));
  assert.equal(await page.textContent("#lines .picked td"), "c333");
  await filter(page, "gene1007", "big");
  assert.deepEqual(await textsOf(page, ".chip"), ["gene1007: big (not understood)"]);
});

onPage("outliers and least-trusted rows are a click away", "cells", async (page) => {
  const all = await exported(page);
  await page.click("#outliers");
  assert.deepEqual(
    await listed(page),
    idsOf(all.toSorted((a, b) => b.outlier_score - a.outlier_score).slice(0, 50)),
  );
  await page.click("#least-trusted");
  await page.click("#later");
  assert.deepEqual(
    await listed(page),
    idsOf(all.toSorted((a, b) => a.trustworthiness - b.trustworthiness).slice(50, 100)),
  );
});

writeTable(
  "labelled.csv",
  cells.map(({ kind, gene1007, gene1273 }) => ({ label: kind, gene1007, gene1273 })),
);
gasmap("map", "labelled.csv", "-o", "labelled");

for (const [name, column] of [
  ["cells", "kind"],
  ["labelled", "label"],
]) {
  onPage(`77 long names are whole, coloured and can be filtered: ${column}`, name, async (page) => {
    await colorBy(page, column);
    const lines = await linesOf(page, "#legend label");
    assert.deepEqual(
      lines.map(({ name }) => name),
      Array.from({ length: 77 }, (_, number) => longName(number)),
    );
    assert.equal(new Set(lines.map(({ color }) => color.join())).size, 77);
    assert.ok(lines.every(({ color }) => Math.max(...color) - Math.min(...color) > 50));
    const isWhole = (all) =>
      all.every((name) => name.scrollWidth <= name.clientWidth && name.scrollHeight <= name.clientHeight + 1);
    assert.ok(await page.locator("#legend .name").evaluateAll(isWhole));
    await page.getByLabel("Filter the legend").fill("number_76");
    assert.deepEqual(await textsOf(page, "#legend .name"), [longName(76)]);
    await press(page, "Only these");
    assert.equal(await page.textContent("#selection-count"), "6 rows shown");
  });
}

onPage("a numeric legend has true bounds, and a filled value is marked", "cells", async (page) => {
  await colorBy(page, "gene1000");
  const lines = await linesOf(page, "#legend label");
  const filled = lines.pop();
  assert.match(`${filled.name}: ${filled.figure}`, /^missing, filled in with -?0\.\d+: 1$/);
  const values = cells.flatMap(({ gene1000 }) => gene1000 ?? []).sort((a, b) => a - b);
  for (const { name, figure } of lines) {
    const [[low, high], own] = [name.split(" to ").map(Number), values.splice(0, +figure)];
    assert.ok(low <= own[0] && own[0] < low + 0.02 && high - 0.02 < own.at(-1) && own.at(-1) <= high, name);
  }
  assert.deepEqual(values, []);
  await page.mouse.move(...(await viewOf(page)).pixel(rows[3]));
  assert.match((await factsIn(page, "#tooltip")).gene1000, /\(filled in\)$/);
  assert.equal((await exported(page))[3].gene1000, "");
});

onPage("nearly all is not 100%", "cells", async (page) => {
  await press(page, rows[1].cluster_name);
  const mix = await linesOf(page, ".cluster .share");
  assert.deepEqual(
    mix.map(({ figure }) => figure),
    ["99.6%", "0.4%"],
  );
});

onPage("units and edges are easy to hit, and show the telling columns", "cells", async (page) => {
  await page.click("#tab-gas");
  const units = await unitPlaces(page);
  const { pixel, scale } = await viewOf(page, "graph");
  const unit = units.findIndex(({ x }) => x === Math.min(...units.map(({ x }) => x)));
  const [x, y] = pixel(units[unit]);
  await page.mouse.move(x - (units.side * scale) / 2 - 7, y);
  assert.equal((await factsIn(page, "#tooltip")).unit, String(unit));
  const genes = Object.keys(cells[0]).slice(3);
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  /** The gene that differs most between two sets of rows is the first in the tooltip. */
  const assertFirstGene = async (...sides) => {
    const gap = (gene) => {
      const valuesOf = (isOwn) =>
        cells.flatMap((cell, row) => (isOwn(+rows[row].unit) ? (cell[gene] ?? []) : []));
      const [all, [first, second]] = [valuesOf(() => true), sides.map((side) => mean(valuesOf(side)))];
      return Math.abs(first - second) / Math.sqrt(mean(all.map((value) => value ** 2)) - mean(all) ** 2);
    };
    const shown = (await textsOf(page, "#tooltip td:first-child")).filter((name) => genes.includes(name));
    assert.equal(shown[0], genes.toSorted((first, second) => gap(second) - gap(first))[0]);
  };
  await assertFirstGene(
    (own) => own === unit,
    (own) => own !== unit,
  );

  const edges = [
    ...readFileSync(join(folder, "cells/gas.graphml"), "utf8").matchAll(
      /source="(\d+)" target="(\d+)".*?"strength">([\d.]+)/g,
    ),
  ];
  const [, a, b, strength] = edges.sort((first, second) => second[3] - first[3])[0];
  await page.locator("#strength").fill(String(Math.floor(100 * strength) / 100));
  for (let step = 0; step < 3; step++) {
    await page.mouse.move(
      ...(await viewOf(page, "graph")).pixel({
        x: (units[a].x + units[b].x) / 2,
        y: (units[a].y + units[b].y) / 2,
      }),
    );
    await page.mouse.wheel(0, -200);
  }
  const view = await viewOf(page, "graph");
  const [from, to] = [units[a], units[b]].map(view.pixel);
  const aside = 10 / Math.hypot(to[0] - from[0], to[1] - from[1]);
  await page.mouse.move(
    (from[0] + to[0]) / 2 + aside * (to[1] - from[1]),
    (from[1] + to[1]) / 2 - aside * (to[0] - from[0]),
  );
  assert.deepEqual(await textsOf(page, "#tooltip .ends span"), [`unit ${a}`, `unit ${b}`]);
  await assertFirstGene(
    (own) => own === +a,
    (own) => own === +b,
  );
});
