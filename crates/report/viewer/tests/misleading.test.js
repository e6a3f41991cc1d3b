// The ways in which a report could mislead its readers, lose their work or lose their place.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { folder, gasmap, parseCsv, readTable, settle, viewOf } from "./browser.js";
import {
  PHONE,
  colorAt,
  colorBy,
  downloaded,
  isInSight,
  linesOf,
  noise,
  onBoth,
  onPage,
  press,
  textsOf,
  writeTable,
} from "./reading.js";
import { ticket } from "./tickets.js";

const tickets = Array.from({ length: 1200 }, (_, row) => ticket(row));
for (const row of [24, 48]) tickets[row].vector = tickets[0].vector;
writeTable("tickets.csv", tickets);
gasmap("map", "tickets.csv", "-o", "fine", "--clusters", "24");
gasmap("map", "tickets.csv", "-o", "broad", "--clusters", "4");
const far = (row) => JSON.stringify(Array.from({ length: 12 }, (_, axis) => (axis === row ? -90 : 0)));
const strays = [0, 1, 2, 3, 4].map((row) => ({ ...ticket(row), id: 2000 + row, vector: far(row) }));
writeTable("new.csv", [...tickets.slice(100, 300), ...strays]);
gasmap("apply", "fine", "new.csv", "-o", "new");
const rows = readTable("fine/rows.csv").map((row) => ({ ...row, x: Number(row.x), y: Number(row.y) }));

/** Each name on the map, with the row that lies nearest to it. */
async function namesOnMap(page, among = rows) {
  const { pixel, box } = await viewOf(page);
  const names = (await page.textContent("#map")).split("\n");
  return (await page.getAttribute("#map", "data-names")).split(" ").map((place, index) => {
    const [x, y] = place.split(",").map(Number);
    const gap = (row) => Math.hypot(pixel(row)[0] - box.x - x, pixel(row)[1] - box.y - y);
    const row = among.reduce((best, own) => (gap(own) < gap(best) ? own : best));
    return { name: names[index], row, gap: gap(row) };
  });
}

async function startRenaming(page, text) {
  await page.click("#tab-clusters");
  await page.locator("#tree .name").last().click();
  await press(page, "Rename");
  await page.keyboard.type(text);
}

onPage("a name stands on rows that bear it, also among some of the rows", "fine", async (page) => {
  await page.click("#zoom-out");
  for (const { name, row } of await namesOnMap(page))
    assert.ok(
      name
        .split(", ")[0]
        .split(" ")
        .every((word) => row.text.includes(word)),
      `${name}: ${row.text}`,
    );
  await page.fill("#search", "thief");
  assert.match((await namesOnMap(page))[0].name, /statement/);
  await page.click("#zoom-reset");
  await page.fill("#search", "frozen");
  const found = await namesOnMap(
    page,
    rows.filter(({ text }) => text.includes("frozen")),
  );
  assert.deepEqual(
    found.map(({ name, gap }) => name.includes("frozen") && gap < 60),
    [true, true, true, true],
  );
});

onPage("hidden clusters lose their names, among new rows too", "new", async (page) => {
  await colorBy(page, "cluster");
  await page.fill("#legend input[type=search]", "frozen loan");
  await press(page, "Only these");
  await settle(page);
  assert.equal(await page.textContent("#map"), "frozen loan");
});

onPage(
  "the names are those of the coloured level, and a picture explains its colours",
  "fine",
  async (page) => {
    const width = async () => (await downloaded(page, () => page.click("#picture"))).readUInt32BE(16);
    await page.selectOption(
      "#color-by",
      await page.locator("option", { hasText: "level 1" }).getAttribute("value"),
    );
    await settle(page);
    assert.deepEqual(
      (await page.textContent("#map")).split("\n").sort(),
      (await textsOf(page, "#legend .name")).sort(),
    );
    const bare = await width();
    await colorBy(page, "cluster");
    for (let step = 0; step < 2; step++) await page.click("#zoom-out");
    await settle(page);
    assert.ok((await width()) > bare + 100);
  },
);

onPage("opened parts are in sight, and have the colours of their rows", "broad", async (page) => {
  await page.click("#tab-clusters");
  const branch = page.locator("#tree .branch:not(.broad)").last();
  await branch.locator(".name").click();
  await page.locator(".picked .caret").click();
  const parts = page.locator("li:has(> .picked) .tree .branch");
  assert.ok(await isInSight(parts.first()));
  const places = readTable("broad/rows.csv");
  const [part] = (await linesOf(page, "li:has(> .picked) .tree .branch")).slice(-1);
  const { level, cluster } = readTable("broad/levels.csv").find(({ name }) => name === part.name);
  await press(page, "Zoom");
  assert.deepEqual(
    await colorAt(
      page,
      places.find((row) => row[`cluster_${level}`] === cluster),
    ),
    part.color,
  );
});

onPage("no cluster has nearly the colour of the nearest one", "fine", async (page) => {
  const { levels, level } = JSON.parse(await page.textContent("#data"));
  for (const own of levels[level].clusters) {
    const gap = ({ anchor }) => Math.hypot(anchor[0] - own.anchor[0], anchor[1] - own.anchor[1]);
    const [, nearest] = levels[level].clusters.toSorted((a, b) => gap(a) - gap(b));
    assert.ok(
      Math.hypot(...own.color.map((value, channel) => value - nearest.color[channel])) > 75,
      own.name,
    );
  }
});

onPage(
  "names outlast a second tab, are saved while they are typed, and reach every panel",
  "fine",
  async (page) => {
    await page.click("#tab-clean");
    await page.click("#tab-clusters");
    // As a tab would that this one does not hear of.
    await startRenaming(page, "First");
    await page.keyboard.press("Enter");
    await page.evaluate(() => {
      const key = localStorage.key(0);
      const other = { action: "rename", members: [{ level: 0, cluster: 0 }], name: "Other" };
      localStorage.setItem(key, JSON.stringify([...JSON.parse(localStorage.getItem(key)), other]));
    });
    await press(page, "stolen card");
    await press(page, "Rename");
    await page.keyboard.type("Typing");
    const saved = parseCsv(String(await downloaded(page, () => page.click("#save-names", { delay: 300 }))));
    assert.deepEqual([...new Set(saved.map(({ name }) => name))].sort(), ["First", "Other", "Typing"]);
    await page.click("#tab-clean");
    assert.match(await page.textContent("#clean .duplicates .card"), /Typing/);
  },
);

onPage("the page says so if it cannot keep names", "fine", async (page) => {
  await page.evaluate("Storage.prototype.setItem = () => { throw new Error('full') }; 0");
  await startRenaming(page, "Mine");
  await page.keyboard.press("Enter");
  assert.match(await page.textContent("aside"), /Mine.*cannot keep them/s);
});

onPage("Back undoes a search, and a closed row leaves its list as it was", "fine", async (page) => {
  await page.locator("#search").pressSequentially("loan");
  await page.click("#details .more");
  const card = page.locator("#details .card").nth(45);
  await card.dblclick();
  const opened = await page.locator("#details dd").first().textContent();
  await press(page, "Close");
  assert.ok(await isInSight(card));
  assert.equal(await card.locator(".id").textContent(), opened);
  for (let step = 0; step < 3; step++) await page.goBack();
  assert.equal(await page.inputValue("#search"), "");
});

onPage("a row's link works while a text is marked", "fine", async (page) => {
  await page.click("#show-table");
  await page.locator("#lines .prose").first().selectText();
  await page.locator("#lines .link").nth(2).click();
  assert.equal(await page.locator("#details dd").first().textContent(), "2");
});

onPage(
  "a phone shows the score that sorts the table, and the row that is opened from it",
  "fine",
  async (page) => {
    await page.click("#least-trusted");
    assert.ok(await isInSight(page.locator("th[aria-sort] button")));
    await page.locator("#lines .link").first().click();
    assert.ok(await isInSight(page.locator("#details h2")));
    await press(page, "Close");
    assert.ok(await isInSight(page.locator("#lines .link").first()));
  },
  PHONE,
);

onPage(
  "a phone that is held sideways has room for the map",
  "fine",
  async (page) => {
    await page.click("#show-table");
    const { width, height } = await page.locator("#map").boundingBox();
    assert.ok(
      width > 400 && height > 230 && (await isInSight(page.locator("#map"))),
      `${width} by ${height}`,
    );
  },
  { ...PHONE, viewport: { width: 844, height: 360 } },
);

onPage("counts say what they leave out", "fine", async (page) => {
  await press(page, "frozen loan");
  await page.fill("#search", "thief");
  assert.match(
    await page.textContent("#details"),
    /1 row found.*72 more rows with these words are hidden by the chosen group/s,
  );
  await page.click("#tab-clusters");
  assert.match(await page.textContent(".cluster"), /50 rows.*leave 1 of them/s);
  assert.equal(parseCsv(String(await downloaded(page, () => press(page, "Export")))).length, 50);
  await page.click("#clear");
  await page.click("#show-table");
  await page.getByLabel("Filter by id").fill(">1190");
  assert.equal(await page.textContent("#selection-count"), "9 rows selected");
});

onPage("every novel row is listed", "new", async (page) => {
  const novel = readTable("new/rows.csv").filter((row) => row.novel === "1").length;
  const listed = (await linesOf(page, "#outline .group .branch")).map(({ figure }) => parseInt(figure));
  assert.ok(novel >= 5 && listed.reduce((sum, size) => sum + size) === novel);
  await press(page, "(novel, in no larger group)");
  assert.equal(parseInt(await page.textContent("#selection-count")), listed.at(-1));
});

onBoth(
  "one key leads from the search to its first match, and arrows from tab to tab",
  "fine",
  async (page) => {
    await page.fill("#search", "thief");
    await page.keyboard.press("Tab");
    assert.equal(await page.locator(":focus").getAttribute("data-key"), "row 0");
    await page.focus("#tab-rows");
    for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowLeft");
    assert.deepEqual(await textsOf(page, "[aria-selected=true]:focus"), ["About"]);
  },
);

const pixels = (row) => Array.from({ length: 64 }, (_, at) => (at % 3 === row % 3 ? 200 : 20) + 9 * noise());
writeFileSync(join(folder, "pictures.csv"), Array.from({ length: 300 }, (_, row) => pixels(row)).join("\n"));
gasmap("map", "pictures.csv", "-o", "pictures", "--image-size", "8x8");

onPage("clusters of pictures show their typical ones", "pictures", async (page) => {
  await page.click("#tab-clusters");
  assert.equal(await page.locator("#tree .branch:not(.broad) .thumbnail").count(), 9);
  await page.click("#tab-legend");
  assert.equal(await page.locator("#legend .thumbnail").count(), 9);
});
