// Moving about a map, and what its marks stand for.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folder, gasmap, readTable, viewOf } from "./browser.js";
import {
  MARKUP,
  PHONE,
  colorAt,
  colorBy,
  downloaded,
  drag,
  exported,
  factsIn,
  idsOf,
  isInSight,
  lasso,
  linesOf,
  near,
  noise,
  onBoth,
  onPage,
  press,
  random,
  textsOf,
  unitPlaces,
  writeTable,
} from "./reading.js";

const samples = Array.from({ length: 225 }, (_, row) => {
  const [a, b, c] = [0, 1, 2].map((column) => Number((noise() + (row % 3 === column ? 9 : 0)).toFixed(4)));
  const [id, label] = [["=1+1", MARKUP, "-5"][row] ?? `row-${row}`, ["ant", MARKUP, "cat"][row % 3]];
  return { id, a, [MARKUP]: b, c, label, "<i>note": row % 45 === 7 ? "a Needle, here" : "hay" };
});
writeTable("<t>.csv", samples);
gasmap("map", "<t>.csv", "-o", "table", "--layout", "grid", "--kind", "plain");
const rows = readTable("table/rows.csv");

onBoth("the wheel zooms around the pointer, and mouse and keys pan", "table", async (page) => {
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
  "on a phone, fingers pinch and tap, and results are in sight",
  "table",
  async (page) => {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    const whole = await viewOf(page);
    await page.touchscreen.tap(...whole.pixel(rows[9]));
    assert.equal((await factsIn(page, "#details")).id, "row-9");
    assert.ok(await isInSight(page.locator("#details dd").first()));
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
    await page.fill("#search", "needle");
    for (const part of ["#search", "#map", "#selection-count", ".card", "#least-trusted"])
      assert.ok(await isInSight(page.locator(`${part}:visible`).first()), part);
    await page.click("#show-table");
    assert.ok(await isInSight(page.locator("#lines td").first()));
  },
  PHONE,
);

onBoth("the keyboard alone has a cursor that reaches each row", "table", async (page) => {
  const cursor = page.locator("#map + .cursor");
  assert.ok(!(await cursor.isVisible()));
  for (let tabs = 0; tabs < 12 && !(await cursor.isVisible()); tabs++) await page.keyboard.press("Tab");
  const [box, whole] = [await cursor.boundingBox(), await viewOf(page)];
  near(box.x + box.width / 2, whole.pixel(whole)[0], 1);
  await page.keyboard.press("Shift+ArrowRight");
  const { id } = rows.find(({ x, y }) => +x === whole.x + 1 && +y === whole.y);
  assert.equal((await factsIn(page, "#tooltip")).id, id);
  await page.keyboard.press("Enter");
  assert.equal((await factsIn(page, "#details")).id, id);
});

onBoth("hovering shows a row's own values, with markup as text", "table", async (page) => {
  const { pixel } = await viewOf(page);
  for (const row of [0, 1, 52]) {
    await page.mouse.move(...pixel(rows[row]));
    const { id, label, "<i>note": note } = samples[row];
    const cluster = rows[row].cluster_name;
    assert.deepEqual(await factsIn(page, "#tooltip"), { id, label, cluster, "<i>note": note });
  }
  assert.equal(await page.title(), "<t>.csv · gasmap");
  assert.ok((await textsOf(page, "#color-by option")).includes(MARKUP));
});

onBoth("clicking a row lists and marks its neighbours in the data", "table", async (page) => {
  gasmap("score", "<t>.csv", "table/rows.csv", "--kind", "plain", "--per-row", "each.csv");
  const gap = (other) =>
    Math.hypot(...["a", MARKUP, "c"].map((column) => other[column] - samples[40][column]));
  const nearest = samples.toSorted((a, b) => gap(a) - gap(b)).slice(1, 13);
  const { pixel, scale } = await viewOf(page);
  await page.mouse.click(...pixel(rows[40]));
  assert.deepEqual(await textsOf(page, "#details .id"), idsOf(nearest));
  await page.click("#details summary");
  await page.waitForSelector("#details details dl");
  const shown = await factsIn(page, "#details");
  near(shown.trust, readTable("each.csv")[40].trustworthiness, 1e-3);
  near(shown["outlier score"], rows[40].outlier_score, 1e-3);
  assert.equal(+shown.c, samples[40].c);
  const last = rows[samples.indexOf(nearest[11])];
  const onRing = await Promise.all(
    [-1, 0, 1].map((off) => colorAt(page, { x: +last.x - 0.55 + off / scale, y: last.y })),
  );
  assert.ok(
    onRing.some((color) => Math.max(...color) < 130),
    onRing.join(" "),
  );
});

onPage("search goes to an id", "table", async (page) => {
  await page.fill("#search", "row-12");
  await page.press("#search", "Enter");
  const { x, y } = await viewOf(page);
  assert.deepEqual([x, y, (await factsIn(page, "#details")).id], [+rows[12].x, +rows[12].y, "row-12"]);
  await page.fill("#search", "nothing (");
  assert.equal(await page.textContent("#details h2"), "0 rows found");
});

onBoth("a lasso exports its rows as rows.csv has them, with their values", "table", async (page) => {
  await lasso(page, [
    [-0.5, -0.5],
    [9, -0.5],
    [-0.5, 9],
  ]);
  assert.deepEqual(idsOf(await exported(page)), idsOf(rows.filter(({ x, y }) => +x + +y <= 8)));
  assert.equal(await page.textContent("#selection-count"), "45 rows selected");
  await page.click("#clear");
  const all = await exported(page);
  assert.deepEqual(Object.keys(all[0]), [...Object.keys(rows[0]), "trustworthiness", "a", MARKUP, "c"]);
  rows.forEach((row, index) => {
    for (const [name, cell] of Object.entries(row))
      if (all[index][name] !== cell) near(all[index][name] / cell, 1, 1e-6);
    assert.equal(+all[index].a, samples[index].a);
  });
});

onBoth("the map has the legend's colours, and what is hidden stays hidden", "table", async (page) => {
  await page.click("#names");
  await colorBy(page, "label");
  const lines = await linesOf(page, "#legend label");
  assert.deepEqual(
    lines.map(({ name }) => name),
    [MARKUP, "ant", "cat"],
  );
  assert.deepEqual(await colorAt(page, rows[5]), lines[2].color);
  await page.locator("#legend label", { hasText: "cat" }).click();
  assert.deepEqual(await colorAt(page, rows[5]), [255, 255, 255]);
  await page.click("#theme");
  await page.fill("#search", "hay");
  for (const label of ["outlier score", "trust", "<i>note", "a"]) {
    await colorBy(page, label);
    assert.deepEqual(await colorAt(page, rows[5]), [32, 36, 42]);
  }
  assert.equal(await page.textContent("#selection-count"), "145 rows selected");
  assert.deepEqual(
    idsOf(await exported(page)),
    idsOf(rows.filter((row) => row.label !== "cat" && row["<i>note"] === "hay")),
  );
  await page.click("#tab-rows");
  assert.equal(await page.textContent("#details h2"), "145 rows found");
  await page.locator(".chip", { hasText: "label: 1 hidden" }).click();
  assert.equal(await page.textContent("#selection-count"), "220 rows selected");
});

/** As the Web Content Accessibility Guidelines define it. */
function contrast(...colors) {
  const linear = (value) => (value <= 10 ? value / 3294 : ((value / 255 + 0.055) / 1.055) ** 2.4);
  const lights = colors.map(
    ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05,
  );
  return Math.max(...lights) / Math.min(...lights);
}

onPage("the worst rows stand out in either theme, and no value vanishes", "table", async (page) => {
  await page.click("#names");
  const all = await exported(page);
  const ends = (column) =>
    all.toSorted((a, b) => a[column] - b[column]).filter((_, place) => place % 224 === 0);
  for (const paper of [
    [255, 255, 255],
    [32, 36, 42],
  ]) {
    const contrasts = async (label, column) => {
      await colorBy(page, label);
      return Promise.all(ends(column).map(async (row) => contrast(await colorAt(page, row), paper)));
    };
    const [untrusted, trusted] = await contrasts("trust", "trustworthiness");
    const [usual, outlying] = await contrasts("outlier score", "outlier_score");
    assert.ok(Math.min(untrusted, outlying) > 7 && Math.max(trusted, usual) < 2);
    assert.ok(Math.min(...(await contrasts("a", "a"))) > 1.3);
    await page.click("#theme");
  }
});

onPage("Back undoes a step, and a page comes back as it was left", "table", async (page) => {
  const seen = async () => [
    await page.locator("#color-by option:checked").textContent(),
    await page.inputValue("#search"),
    await page.textContent("#selection-count"),
    await colorAt(page, rows[7]),
    (await viewOf(page)).scale,
  ];
  const first = await seen();
  await colorBy(page, "a");
  await page.fill("#search", "needle");
  await page.click("#zoom-out");
  const [left, address] = [await seen(), page.url()];
  await page.goto(address.replace("report.html", "other.html"));
  await page.evaluate(() => history.back());
  await page.waitForSelector("body:not([inert]) #map[data-sharp]");
  assert.deepEqual(await seen(), left);
  await page.evaluate(() => history.back());
  await page.waitForFunction(() => !document.getElementById("search").value);
  assert.equal((await seen())[0], "a");
  await page.evaluate(() => history.back());
  await page.waitForFunction(() => document.querySelector("#color-by option:checked").text !== "a");
  assert.deepEqual(await seen(), first);
});
writeFileSync(join(folder, "table/other.html"), "<!doctype html><meta charset=utf-8><title>other</title>");

onBoth("the view is saved as a picture, with its legend", "table", async (page) => {
  await colorBy(page, "label");
  const [{ box, pixel }, png] = [await viewOf(page), await downloaded(page, () => page.click("#picture"))];
  const read = async ([text, x, y]) => {
    const image = await createImageBitmap(
      new Blob([Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0))]),
    );
    const copy = new OffscreenCanvas(1, 1).getContext("2d");
    copy.drawImage(image, -Math.round(2.5 * x), -Math.round(2.5 * y));
    return { width: image.width, color: [...copy.getImageData(0, 0, 1, 1).data.slice(0, 3)] };
  };
  const corner = rows.find(({ x, y }) => x === "0" && y === "0");
  const [x, y] = pixel(corner);
  const { width, color } = await page.evaluate(read, [png.toString("base64"), x - box.x, y - box.y]);
  assert.ok(width > 2.5 * box.width + 100);
  assert.deepEqual(color, await colorAt(page, corner));
});

onBoth("the gas drops weak edges, shows histograms and selects rows", "table", async (page) => {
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

  const [{ pixel }, units] = [await viewOf(page, "graph"), await unitPlaces(page)];
  let checked = 0;
  for (const [, a, b] of strong) {
    await page.mouse.move(...pixel({ x: (units[a].x + units[b].x) / 2, y: (units[a].y + units[b].y) / 2 }));
    const ends = (await page.locator(".ends span").allTextContents()).join();
    if (!ends) continue;
    const bars = await page
      .locator(".histogram span")
      .evaluateAll((all) => all.map(({ title }) => title).join(" "));
    assert.equal(bars, strong.find((edge) => ends === `unit ${edge[1]},unit ${edge[2]}`)[4]);
    if (++checked === 3) break;
  }
  assert.equal(checked, 3);

  for (const unit of [2, 5]) await page.mouse.click(...pixel(units[unit]));
  assert.deepEqual(
    idsOf(await exported(page)),
    idsOf(rows.filter(({ unit }) => unit === "2" || unit === "5")),
  );
});

onPage("scores, clusters and settings are those of the other files, in words", "table", async (page) => {
  for (const { name, size, telling_columns } of readTable("table/clusters.csv")) {
    await press(page, name);
    assert.match(await page.textContent(".cluster p"), new RegExp(`: ${size} rows, 33% of all`));
    assert.ok(telling_columns.startsWith((await textsOf(page, ".cluster td"))[0]));
  }
  const summary = JSON.parse(readFileSync(join(folder, "table/summary.json"), "utf8"));
  await page.click("#tab-about");
  assert.match(
    await page.textContent("#scores"),
    new RegExp(`continuity${summary.scores.continuity.toFixed(4)}Are`),
  );
  assert.equal(
    await page.textContent("#about pre"),
    "gasmap map '<t>.csv' --layout grid --kind plain -o DIR",
  );
  const { column, steps } = summary.preparation[0];
  assert.equal((await factsIn(page, "#preparation"))[column], steps.join("; "));
  const settings = await factsIn(page, "#settings");
  assert.deepEqual(
    Object.keys(settings).filter((name) => name in summary.settings),
    [],
  );
  assert.equal(settings["Most units in the gas"], String(summary.settings.units));
  assert.equal(settings["Number of clusters"], "chosen from the data");
});

/** Pictures of one grey each. */
function writeGreys(name, count) {
  const greys = Array.from({ length: count }, (_, row) => (count > 256 ? Math.floor(256 * random()) : row));
  const header = Buffer.from([0, 0, 8, 3, 0, 0, count >> 8, count & 255, 0, 0, 0, 28, 0, 0, 0, 28]);
  writeFileSync(join(folder, name), Buffer.concat([header, ...greys.map((grey) => Buffer.alloc(784, grey))]));
  return greys;
}
const greys = writeGreys("greys.idx", 2500);
gasmap("map", "greys.idx", "-o", "greys", "--quality", "fast");
const isGrey = (color) => new Set(color).size === 1;

onBoth("points turn into their own thumbnails on zooming in", "greys", async (page) => {
  const places = readTable("greys/rows.csv");
  await page.click("#names");
  assert.ok(!isGrey(await colorAt(page, places[3])));
  for (const row of [3, 1700, 2499]) {
    await page.fill("#search", String(row));
    await page.press("#search", "Enter");
    await press(page, "Close");
    for (let tries = 0; tries < 100 && !isGrey(await colorAt(page, places[row])); tries++);
    assert.deepEqual(await colorAt(page, places[row]), Array(3).fill(greys[row]));
  }
});

writeGreys("heap.idx", 256);
gasmap("map", "heap.idx", "-o", "heap", "--layout", "free");

onPage("of overlapping pictures, the one on top opens", "heap", async (page) => {
  const places = readTable("heap/rows.csv");
  await page.click("#names");
  await page.fill("#search", "100");
  await page.press("#search", "Enter");
  await page.click("#clear");
  for (let tries = 0; tries < 100 && !isGrey(await colorAt(page, places[100])); tries++);
  const view = await viewOf(page);
  let notNearest = 0;
  for (let step = 0; step < 60; step++) {
    const { x, y } = places[94 + (step % 12)];
    const spot = { x: +x + (12 * noise()) / view.scale, y: +y + (12 * noise()) / view.scale };
    const pixel = view.pixel(spot).map(Math.floor);
    const color = await colorAt(page, spot);
    // A picture's edge is blended.
    const aside = [-2, 2].map((off) =>
      colorAt(page, { x: spot.x + off / view.scale, y: spot.y + off / view.scale }),
    );
    const isInside = (await Promise.all(aside)).every((other) => other.join() === color.join());
    if (!isGrey(color) || color[0] === 255 || !isInside) continue;
    await page.mouse.click(pixel[0] + 0.5, pixel[1] + 0.5);
    assert.equal((await factsIn(page, "#details")).id, String(color[0]));
    await press(page, "Close");
    const gaps = places.map((place) => Math.hypot(place.x - spot.x, place.y - spot.y));
    notNearest += gaps.indexOf(Math.min(...gaps)) !== color[0];
  }
  assert.ok(notNearest > 0);
});

const many = Array.from({ length: 150_000 }, () =>
  [noise(), noise()].map((value) => Number(value.toFixed(5))),
);
writeFileSync(join(folder, "many.csv"), `a,b\n${many.join("\n")}`);
gasmap("cluster", "many.csv", "-o", "many", "--quality", "fast");

onPage("every row of a large input is there, with its neighbours in the data", "many", async (page) => {
  assert.equal(await page.textContent("#selection-count"), "150,000 rows");
  assert.ok(await page.isHidden("#sampling"));
  await page.fill("#search", "149999");
  await page.press("#search", "Enter");
  const gaps = many.map(([a, b], row) => [Math.hypot(a - many[149999][0], b - many[149999][1]), String(row)]);
  const nearest = gaps.sort((a, b) => a[0] - b[0]).slice(1, 13);
  assert.deepEqual(
    await textsOf(page, "#details .id"),
    nearest.map(([, id]) => id),
  );
});

onPage("one cluster is explained", "many", async (page) => {
  await page.click("#tab-clusters");
  assert.match(await page.textContent("#tree"), /^1 clusterNo group stands apart from the rest/);
});

writeFileSync(join(folder, "one.csv"), "a,b\n1,2\n");
for (const [name, ...flags] of [["one"], ["one-elmvis", "--method", "elmvis", "--layout", "line"]]) {
  gasmap("map", "one.csv", "-o", name, ...flags);
  onPage(`every view of a single row opens: ${name}`, name, async (page) => {
    await page.locator("#map").press("Enter");
    assert.equal((await factsIn(page, "#details")).id, "0");
    await page.click("#show-table");
    const tabs = await page.locator("nav button:visible").all();
    assert.equal(tabs.length, flags.length > 0 ? 3 : 7);
    for (const tab of tabs) await tab.click();
  });
}
