import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { folder, gasmap, launch, open, parseCsv, readTable, settle, viewOf } from "./browser.js";

const MARKUP = `</script><img src=x onerror=alert(1)>"'&amp;<!--/*PART*/`;
const quote = (text) => `"${text.replaceAll('"', '""')}"`;

let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
const noise = () => random() + random() + random() + random() - 2;
const samples = Array.from({ length: 225 }, (_, row) => ({
  id: ["=1+1", MARKUP, "-5"][row] ?? `row-${row}`,
  values: [0, 1, 2].map((column) => Number((noise() + (row % 3 === column ? 9 : 0)).toFixed(4))),
  label: ["ant", MARKUP, "cat"][row % 3],
  note: row % 45 === 7 ? "a Needle, here" : "hay",
}));
const lines = samples.map(({ id, values, label, note }) => [quote(id), ...values, quote(label), quote(note)]);
writeFileSync(join(folder, "<t>.csv"), [`id,a,${quote(MARKUP)},c,label,<i>note`, ...lines].join("\n"));
gasmap("map", "<t>.csv", "-o", "table");
const rows = readTable("table/rows.csv");

const browser = await launch();
after(() => browser.close());

/** A test on a fresh page, which must make no request and show no error. */
function onPage(title, name, work, options) {
  test(title, async () => {
    const { page, faults } = await open(browser, name, options);
    await work(page);
    await settle(page);
    assert.deepEqual(faults, []);
    assert.equal(await page.locator("img, i").count(), 0);
    await page.close();
  });
}

async function factsIn(page, selector) {
  const [names, values] = await Promise.all(
    ["dt", "dd"].map((tag) => page.locator(`${selector} ${tag}`).allTextContents()),
  );
  return Object.fromEntries(names.map((name, index) => [name, values[index]]));
}

async function colorAt(page, place) {
  const { pixel, box } = await viewOf(page);
  const [x, y] = pixel(place);
  // Reading the page's own canvas would make Chromium warn.
  const read = (canvas, [left, top]) => {
    const copy = new OffscreenCanvas(1, 1).getContext("2d");
    copy.drawImage(canvas, -Math.floor(left), -Math.floor(top));
    return [...copy.getImageData(0, 0, 1, 1).data.slice(0, 3)];
  };
  return `rgb(${(await page.locator("#map").evaluate(read, [x - box.x, y - box.y])).join(", ")})`;
}

async function exported(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#export")]);
  return parseCsv(readFileSync(await download.path(), "utf8"));
}

async function drag(page, [first, ...rest]) {
  await page.mouse.move(...first);
  await page.mouse.down();
  for (const point of rest) await page.mouse.move(...point);
  await page.mouse.up();
}

const near = (a, b, slack) => assert.ok(Math.abs(a - b) <= slack, `${a} is not ${b}`);
const gasOf = (page) => page.evaluate(() => JSON.parse(document.getElementById("data").text).gas);
const unpack = (text, type) => new type(new Uint8Array(Buffer.from(text, "base64")).buffer);

onPage("the wheel zooms around the pointer, and mouse and keys pan", "table", async (page) => {
  const whole = await viewOf(page);
  const spot = whole.pixel(rows[9]).map(Math.round);
  await page.mouse.move(...spot);
  await page.mouse.wheel(0, -400);
  await page.waitForFunction(
    (scale) => document.getElementById("map").dataset.view.split(" ")[2] > scale,
    whole.scale,
  );
  const zoomed = await viewOf(page);
  near(zoomed.scale / whole.scale, Math.E, 0.01);
  zoomed.pixel(rows[9]).forEach((at, axis) => near(at, spot[axis], 2));

  await page.locator("#map").press("0");
  await page.locator("#map").press("+");
  await page.locator("#map").press("ArrowRight");
  await drag(page, [
    [400, 400],
    [400, 490],
  ]);
  const moved = await viewOf(page);
  near(moved.scale, 1.5 * whole.scale, 1e-6);
  near(moved.x, whole.x + 60 / moved.scale, 1e-6);
  near(moved.y, whole.y + 90 / moved.scale, 1e-6);
});

onPage(
  "a phone shows the page at its width, and fingers pinch and tap",
  "table",
  async (page) => {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    const whole = await viewOf(page);
    await page.touchscreen.tap(...whole.pixel(rows[9]));
    assert.equal((await factsIn(page, "#details")).id, "row-9");
    const [session, [x, y]] = [await page.context().newCDPSession(page), whole.pixel(whole)];
    const touch = (type, gaps) =>
      session.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: gaps.map((gap, id) => ({ x: x + gap, y, id })),
      });
    await touch("touchStart", [-40, 40]);
    await touch("touchMove", [-80, 80]);
    await touch("touchEnd", []);
    near((await viewOf(page)).scale / whole.scale, 2, 0.05);
  },
  { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true },
);

onPage("hovering shows a row's own values, with markup as text", "table", async (page) => {
  const { pixel } = await viewOf(page);
  for (const row of [0, 1, 52]) {
    await page.mouse.move(...pixel(rows[row]));
    const { id, label, note } = samples[row];
    assert.deepEqual(await factsIn(page, "#tooltip"), {
      id,
      label,
      cluster: rows[row].cluster,
      "<i>note": note,
    });
  }
  assert.equal(await page.title(), "<t>.csv · gasmap");
  assert.ok((await page.locator("#color-by option").allTextContents()).includes(MARKUP));
});

onPage("clicking a row lists and marks its true neighbours", "table", async (page) => {
  gasmap("score", "<t>.csv", "table/rows.csv", "--per-row", "each.csv");
  const gap = (other) =>
    Math.hypot(...other.values.map((value, column) => value - samples[40].values[column]));
  const nearest = samples.toSorted((a, b) => gap(a) - gap(b)).slice(1, 13);
  const { pixel, scale } = await viewOf(page);
  await page.mouse.click(...pixel(rows[40]));
  assert.deepEqual(
    await page.locator("#details .rows button").allTextContents(),
    nearest.map(({ id }) => id),
  );
  const shown = await factsIn(page, "#details");
  near(shown["local trustworthiness"], readTable("each.csv")[40].trustworthiness, 1e-3);
  near(shown["outlier score"], rows[40].outlier_score, 1e-3);
  near(shown.c, samples[40].values[2], 1e-2);
  const last = rows[samples.indexOf(nearest[11])];
  const onRing = await Promise.all(
    [-1, 0, 1].map((off) => colorAt(page, { x: +last.x - 0.55 + off / scale, y: last.y })),
  );
  assert.ok(
    onRing.some((color) => color.match(/\d+/g).every((value) => value < 130)),
    onRing.join(),
  );
});

onPage("search finds text in any case, and goes to an id", "table", async (page) => {
  await page.fill("#search", "NEEDLE");
  assert.deepEqual(
    (await exported(page)).map(({ id }) => id),
    [7, 52, 97, 142, 187].map((row) => `row-${row}`),
  );
  await page.fill("#search", "row-12");
  await page.press("#search", "Enter");
  const { x, y } = await viewOf(page);
  assert.deepEqual([x, y, (await factsIn(page, "#details")).id], [+rows[12].x, +rows[12].y, "row-12"]);
  await page.fill("#search", "nothing");
  assert.equal(await page.textContent("#matches h2"), "0 rows found");
});

onPage("a lasso exports the rows within it as rows.csv has them", "table", async (page) => {
  const { pixel } = await viewOf(page);
  const enclose = async (corners) => {
    await page.click("#lasso");
    await drag(
      page,
      corners.map(([x, y]) => pixel({ x, y })),
    );
    return exported(page);
  };
  const brief = ({ id, cluster, unit, x, y, label, "<i>note": note }) => ({
    id,
    cluster,
    unit,
    x,
    y,
    label,
    "<i>note": note,
  });
  const triangle = await enclose([
    [-0.5, -0.5],
    [9, -0.5],
    [-0.5, 9],
  ]);
  assert.deepEqual(triangle, rows.filter(({ x, y }) => +x + +y <= 8).map(brief));
  assert.equal(await page.textContent("#selection-count"), "45 rows selected");
  assert.deepEqual(
    await enclose([
      [-0.5, -0.5],
      [14.5, -0.5],
      [14.5, 14.5],
      [-0.5, 14.5],
    ]),
    rows.map(brief),
  );
});

onPage("the map has the legend's colours, and the legend filters it", "table", async (page) => {
  const swatches = () =>
    page.locator("#legend .swatch").evaluateAll((all) => all.map(({ style }) => style.backgroundColor));
  assert.equal(await colorAt(page, rows[5]), (await swatches())[rows[5].cluster]);
  await page.selectOption("#color-by", { label: "label" });
  assert.deepEqual(await page.locator("#legend .name").allTextContents(), [MARKUP, "ant", "cat"]);
  assert.equal(await colorAt(page, rows[5]), (await swatches())[2]);
  await page.locator("#legend label", { hasText: "cat" }).click();
  assert.equal(await colorAt(page, rows[5]), "rgb(255, 255, 255)");
  await page.click("#theme");
  assert.equal(await colorAt(page, rows[5]), "rgb(32, 36, 42)");
  await page.fill("#search", "hay");
  assert.equal(await page.textContent("#selection-count"), "145 rows selected");

  for (const label of ["outlier score", "local trustworthiness", "<i>note", "a"])
    await page.selectOption("#color-by", { label });
  const green = async (row) => Number((await colorAt(page, rows[row])).match(/\d+/g)[1]);
  await page.click("#clear");
  assert.ok((await green(3)) > 190 && (await green(4)) < 70);
});

onPage("the gas drops weak edges, shows histograms and selects rows", "table", async (page) => {
  const edges = [
    ...readFileSync(join(folder, "table/gas.graphml"), "utf8").matchAll(
      /source="(\d+)" target="(\d+)".*?"strength">([\d.]+).*"histogram">([\d ]+)/g,
    ),
  ];
  await page.click("#tab-gas");
  await page.locator("#strength").fill("0.5");
  const strong = edges.filter((edge) => edge[3] >= 0.5);
  assert.ok(strong.length < edges.length);
  assert.equal(await page.textContent("#edge-count"), `0.50: ${strong.length} of ${edges.length} edges`);

  const [{ pixel }, gas] = [await viewOf(page, "graph"), await gasOf(page)];
  const [x, y] = [gas.x, gas.y].map((text) => unpack(text, Float64Array));
  let checked = 0;
  for (const [, a, b] of strong) {
    await page.mouse.move(...pixel({ x: (x[a] + x[b]) / 2, y: (y[a] + y[b]) / 2 }));
    const ends = (await page.locator(".ends span").allTextContents()).join();
    if (!ends) continue;
    const bars = await page
      .locator(".histogram span")
      .evaluateAll((all) => all.map(({ title }) => title).join(" "));
    assert.equal(bars, strong.find((edge) => ends === `unit ${edge[1]},unit ${edge[2]}`)[4]);
    if (++checked === 3) break;
  }
  assert.equal(checked, 3);
  for (const unit of [2, 5]) await page.mouse.click(...pixel({ x: x[unit], y: y[unit] }));
  assert.deepEqual(
    (await exported(page)).map(({ id }) => id),
    rows.filter(({ unit }) => unit === "2" || unit === "5").map(({ id }) => id),
  );
});

onPage("scores, clusters and settings are those of the other files", "table", async (page) => {
  const summary = JSON.parse(readFileSync(join(folder, "table/summary.json"), "utf8"));
  assert.match(
    await page.textContent("#scores"),
    new RegExp(`continuity${summary.scores.continuity.toFixed(4)}Are neighbours`),
  );
  await page.click("#tab-clusters");
  for (const { cluster, size, telling_columns } of readTable("table/clusters.csv")) {
    const card = page.locator(".cluster").nth(Number(cluster));
    assert.ok((await card.locator("p").first().textContent()).startsWith(`${size} rows`));
    assert.ok(telling_columns.startsWith(await card.locator("td").first().textContent()));
  }
  await page.click("#tab-about");
  assert.equal(await page.textContent("#about pre"), "gasmap map '<t>.csv' -o DIR");
  assert.equal((await factsIn(page, "#about")).units, String(summary.settings.units));
});

const greys = Array.from({ length: 2500 }, () => Math.floor(256 * random()));
writeFileSync(
  join(folder, "greys.idx"),
  Buffer.concat([
    Buffer.from([0, 0, 8, 3, 0, 0, 9, 196, 0, 0, 0, 28, 0, 0, 0, 28]),
    ...greys.map((grey) => Buffer.alloc(784, grey)),
  ]),
);
gasmap("map", "greys.idx", "-o", "greys", "--quality", "fast");

onPage("points turn into their own thumbnails on zooming in", "greys", async (page) => {
  const places = readTable("greys/rows.csv");
  const isGrey = (color) => new Set(color.match(/\d+/g)).size === 1;
  assert.ok(!isGrey(await colorAt(page, places[3])));
  for (const row of [3, 1700, 2499]) {
    await page.fill("#search", String(row));
    await page.press("#search", "Enter");
    await page.click("#details .link");
    for (let tries = 0; tries < 100 && !isGrey(await colorAt(page, places[row])); tries++);
    assert.equal(await colorAt(page, places[row]), `rgb(${Array(3).fill(greys[row]).join(", ")})`);
  }
});

const many = Array.from({ length: 150_000 }, () =>
  [noise(), noise()].map((value) => Number(value.toFixed(5))),
);
writeFileSync(join(folder, "many.csv"), `a,b\n${many.join("\n")}`);
gasmap("cluster", "many.csv", "-o", "many", "--quality", "fast");

onPage("a large input is sampled, with true neighbours from all rows", "many", async (page) => {
  assert.match(await page.textContent("#sampling"), /sample of 32,\d{3} of the 150,000 rows/);
  await page.locator("#map").press("Enter");
  const own = many[(await factsIn(page, "#details")).id];
  const gaps = many
    .map(([a, b], row) => [Math.hypot(a - own[0], b - own[1]), String(row)])
    .sort((a, b) => a[0] - b[0]);
  assert.deepEqual(
    await page.locator("#details .rows button").allTextContents(),
    gaps.slice(1, 13).map(([, id]) => id),
  );
  assert.ok((await page.locator("#details .rows button:disabled").count()) > 0);
});

writeFileSync(join(folder, "one.csv"), "a,b\n1,2\n");
for (const [name, ...flags] of [["one"], ["one-elmvis", "--method", "elmvis", "--layout", "line"]]) {
  gasmap("map", "one.csv", "-o", name, ...flags);
  onPage(`every view of a single row opens: ${name}`, name, async (page) => {
    await page.locator("#map").press("Enter");
    assert.equal((await factsIn(page, "#details")).id, "0");
    const tabs = await page.locator("nav button:visible").all();
    assert.equal(tabs.length, flags.length > 0 ? 2 : 4);
    for (const tab of tabs) await tab.click();
  });
}
