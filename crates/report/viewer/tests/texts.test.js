// A report on texts: names, search, summaries and new rows.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { folder, gasmap, parseCsv, readTable, settle, viewOf } from "./browser.js";
import {
  MARKUP,
  colorAt,
  colorBy,
  downloaded,
  exported,
  factsIn,
  idsOf,
  isInSight,
  lasso,
  linesOf,
  noise,
  onBoth,
  onPage,
  press,
  textsOf,
  writeTable,
} from "./reading.js";

const THINGS = ["card", "transfer", "loan", "statement"];
const TROUBLES = ["stolen", "delayed", "declined", "expired", "frozen", "doubled"];
const FRAMES = [
  "Why is my {}?",
  "I have a {} and it is not what I want",
  "What can you do about the {}",
  "My {} again",
];
const LONG = `${"Dear all, here is some more of the same. ".repeat(120)}It ends in a xylophone, café.`;
const ODD = {
  0: LONG,
  1: "I can’t sign-in",
  2: "a discarded postcard",
  3: "我的信用卡丢了",
  4: "=cmd|' /C calc'!A0",
};

/** Each trouble with each thing is a cluster, and each thing a broader one. */
function ticket(row, thing = row % 4, trouble = Math.floor(row / 4) % 6) {
  const place = (axis) => noise() + (axis === thing ? 60 : 0) + (axis === 4 + trouble ? 12 : 0);
  const vector = JSON.stringify(Array.from({ length: 10 }, (_, axis) => Number(place(axis).toFixed(3))));
  const text =
    ODD[row] ?? FRAMES[Math.floor(row / 24) % 4].replace("{}", `${TROUBLES[trouble]} ${THINGS[thing]}`);
  const label = row % 120 === 48 ? "mislabelled" : `intent ${THINGS[thing]} ${trouble}`;
  return {
    id: `t${row}`,
    text,
    channel: thing === 1 ? "telephone" : ["web", "mail"][(row % 7) & 1],
    label,
    vector,
  };
}
const tickets = Array.from({ length: 1200 }, (_, row) => ticket(row));
writeTable("tickets.csv", tickets);
gasmap("map", "tickets.csv", "-o", "tickets");
const [rows, levels] = ["rows", "levels"].map((name) => readTable(`tickets/${name}.csv`));
const namesAt = (level) => levels.filter((line) => line.level === String(level)).map(({ name }) => name);
const finest = namesAt(levels.at(-1).level);
const having = (pattern) => idsOf(tickets.filter(({ text }) => pattern.test(text)));

async function namesOnMap(page) {
  await settle(page);
  return (await page.textContent("#map")).split("\n");
}

onBoth("names go from broad to fine with the zoom", "tickets", async (page) => {
  await page.click("#zoom-out");
  const broad = await namesOnMap(page);
  assert.ok(broad.length > 3 && broad.every((name) => namesAt(1).includes(name)), broad.join());
  for (let step = 0; step < 2; step++) await page.click("#zoom-in");
  const fine = await namesOnMap(page);
  assert.ok(fine.length > 2 && fine.every((name) => finest.includes(name)), fine.join());
  await page.click("#names");
  assert.deepEqual(await namesOnMap(page), [""]);
});

onBoth("a late word is found, and the whole text is exported for Excel", "tickets", async (page) => {
  await page.fill("#search", "XYLOPHONE cafe\u0301");
  assert.match(await page.textContent("#details .card"), /^text: ….*a xylophone, café/);
  const bytes = await downloaded(page, () => page.click("#export"));
  assert.deepEqual([...bytes.subarray(0, 3)], [0xef, 0xbb, 0xbf]);
  const [row, ...others] = parseCsv(String(bytes));
  assert.deepEqual([row.text, row.outlier_score, others], [LONG, rows[0].outlier_score, []]);
  assert.ok(row.trustworthiness > 0.5);
  await page.fill("#search", "calc");
  assert.equal((await exported(page))[0].text, `'${ODD[4]}`);
});

onPage("search takes whole words, several, and not the labels", "tickets", async (page) => {
  const cases = {
    card: having(/\bcard\b/),
    "can't": ["t1"],
    "card stolen": having(/stolen card/),
    '"card stolen"': [],
    '"sign in"': ["t1"],
    "discard*": ["t2"],
    信用卡: ["t3"],
    intent: [],
    "telephone frozen": having(/frozen transfer/),
  };
  for (const [query, ids] of Object.entries(cases)) {
    await page.fill("#search", query);
    assert.deepEqual(ids.length > 0 ? idsOf(await exported(page)) : [], ids, query);
    assert.match(await page.textContent("#details h2"), new RegExp(`^${ids.length} row`), query);
  }
  assert.deepEqual((await textsOf(page, "#details .card .field")).slice(0, 2), ["text: ", "channel: "]);
  assert.deepEqual((await textsOf(page, "#details mark")).slice(0, 2), ["frozen", "telephone"]);
});

onPage("all matches and neighbours can be read", "tickets", async (page) => {
  await page.fill("#search", "loan");
  while (await page.isVisible("#details .more")) await page.click("#details .more");
  assert.deepEqual(await textsOf(page, "#details .id"), having(/loan/));
  await page.locator("#details .card").nth(7).click();
  const [ids, cards] = [await textsOf(page, "#details .id"), await textsOf(page, "#details .card")];
  assert.equal(ids.length, 12);
  ids.forEach((id, place) => assert.ok(cards[place].startsWith(tickets[id.slice(1)].text)));
});

onBoth("any selection is summed up", "tickets", async (page) => {
  const own = rows.filter(({ label }) => label === "intent transfer 4");
  const [x, y] = ["x", "y"].map((axis) => own.map((row) => +row[axis]).sort((a, b) => a - b)[25]);
  await lasso(page, [
    [x - 1.5, y - 1.5],
    [x + 1.5, y - 1.5],
    [x + 1.5, y + 1.5],
    [x - 1.5, y + 1.5],
  ]);
  assert.equal((await textsOf(page, "#details .keyword"))[0], "frozen transfer");
  assert.deepEqual((await textsOf(page, "#details td")).slice(0, 2), ["channel: telephone", "100%"]);
  assert.equal((await linesOf(page, "#details .label .share"))[0].name, "intent transfer 4");
  assert.match((await textsOf(page, "#details .card"))[0], /frozen transfer/);
});

onBoth(
  "an open cluster shows its actions and its mix of labels, in their colours",
  "tickets",
  async (page) => {
    await page.click("#tab-clusters");
    const tree = await linesOf(page, "#tree .branch");
    assert.deepEqual(new Set(tree.map(({ name }) => name)), new Set(levels.map(({ name }) => name)));
    for (const name of [tree.at(-1).name, "stolen card"]) {
      await press(page, name);
      for (const action of await page.locator(".actions button").all()) assert.ok(await isInSight(action));
    }
    const mix = await linesOf(page, ".cluster .share");
    assert.deepEqual(
      mix.map(({ name, figure }) => [name, figure]),
      [
        ["intent card 0", "80%"],
        ["mislabelled", "20%"],
      ],
    );
    assert.deepEqual(
      idsOf(await exported(page)),
      idsOf(rows.filter((row) => row.cluster_name === "stolen card")),
    );
    await page.click("#clear");
    await page.click("#names");
    const byCluster = await colorAt(page, rows[24]);
    await colorBy(page, "label");
    assert.deepEqual([await colorAt(page, rows[24]), mix[0].color], [byCluster, byCluster]);
  },
);

onBoth(
  "a branch closes, and a new name reaches the map, the export and the model",
  "tickets",
  async (page) => {
    await page.click("#tab-clusters");
    const branches = page.locator("#tree > ul > li").first().locator(".branch");
    assert.ok((await branches.count()) > 2);
    await page.locator("#tree button.caret").first().click();
    assert.equal(await branches.count(), 1);
    await page.locator("#tree button.caret").first().click();
    await press(page, "frozen loan");
    await press(page, "Rename");
    await page.keyboard.type(MARKUP);
    await page.keyboard.press("Enter");
    await page.reload();
    await page.waitForSelector("body:not([inert])");
    assert.deepEqual(await namesOnMap(page), [MARKUP]);
    assert.equal((await exported(page))[0].cluster_name, MARKUP);
    writeFileSync(join(folder, "names.csv"), await downloaded(page, () => press(page, "Save names")));
    gasmap("map", "tickets.csv", "--names", "names.csv", "-o", "renamed", "--tables-only");
    const wanted = rows.map(({ cluster_name }) => cluster_name.replace("frozen loan", () => MARKUP));
    assert.deepEqual(
      readTable("renamed/rows.csv").map(({ cluster_name }) => cluster_name),
      wanted,
    );
  },
);

const week = Array.from({ length: 400 }, (_, index) => {
  const row = 2400 + index;
  if (index >= 40) return index < 140 ? ticket(row, 2, 1) : ticket(row);
  const vector = JSON.stringify(Array.from({ length: 10 }, () => noise() - 30));
  return { ...ticket(row), text: FRAMES[index % 4].replace("{}", "crypto wallet"), vector };
});
writeTable("week.csv", week);
gasmap("apply", "tickets/model.safetensors", "week.csv", "-o", "week");

onBoth("new rows lie over the old map, with what grew and what is new", "week", async (page) => {
  assert.match(await page.textContent("#overview"), /^400 new rows over the fitted ones/);
  assert.equal((await namesOnMap(page))[0], "new: crypto wallet");
  await colorBy(page, "cluster");
  await page.click("#tab-outline");
  const [grown] = await linesOf(page, "#outline .changes .branch");
  assert.deepEqual([grown.name, grown.figure], ["delayed loan", "4.2% → 28%"]);
  await page.click("#names");
  const [placed, { pixel }] = [readTable("week/rows.csv"), await viewOf(page)];
  const isFar = (old) => placed.every((row) => Math.hypot(row.x - old.x, row.y - old.y) > 0.9);
  const pale = await colorAt(page, rows.find(isFar));
  assert.ok(Math.min(...pale) > 190 && Math.min(...pale) < 250, pale.join());
  await page.mouse.move(...pixel(placed.at(-1)));
  assert.ok(idsOf(week).includes((await factsIn(page, "#tooltip")).id));
  await press(page, "crypto wallet");
  assert.deepEqual(idsOf(await exported(page)), idsOf(week.slice(0, 40)));
});

writeTable(
  "sentences.csv",
  tickets.slice(5).map(({ id, text, vector }) => ({ text: `${text} (${id})`, vector })),
);
gasmap("map", "sentences.csv", "-o", "sentences");

onPage("a sentence that is the id is shown once, and exported as the id", "sentences", async (page) => {
  await page.fill("#search", "t77");
  assert.match(await page.textContent("#details .card"), /^text: [^(]*\(t77\)72 · [a-z ,]*$/);
  assert.equal((await exported(page))[0].id, readTable("sentences/rows.csv")[72].id);
});

const again = (row, id, nudge) => {
  const vector = JSON.stringify(JSON.parse(tickets[row].vector).map((value) => value + nudge));
  return { ...tickets[row], id, vector };
};
const repeats = [again(7, "near", 0.004), ...[1, 2, 3, 4, 5].map((copy) => again(90, `copy${copy}`, 0))];
writeTable("repeats.csv", [...tickets, ...repeats]);
gasmap("map", "repeats.csv", "-o", "repeats");

onBoth("near-duplicates are listed, selected and exported with their groups", "repeats", async (page) => {
  await page.click("#tab-clean");
  const titles = await textsOf(page, "#clean .duplicates .name");
  assert.deepEqual(titles.slice(0, 2), ["6 with the same values", "2 nearly the same"]);
  await page.click("#clean .duplicates .group:nth-child(2) .name");
  assert.deepEqual(idsOf(await exported(page)), ["t7", "near"]);
  await press(page, "Select all");
  const first = (await exported(page)).filter((row) => row.duplicate_group === "0");
  assert.deepEqual(idsOf(first), ["t90", ...idsOf(repeats.slice(1))]);
});
