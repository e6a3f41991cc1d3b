// Correcting clusters on the page, following them in time, and cleaning rows.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { folder, gasmap, readTable } from "./browser.js";
import {
  MARKUP,
  downloaded,
  exported,
  idsOf,
  linesOf,
  onBoth,
  onPage,
  press,
  textsOf,
  writeTable,
} from "./reading.js";
import { ticket } from "./tickets.js";

const dated = (row, month, ...topic) => {
  const own = ticket(row, ...topic);
  const label = row === 7 ? "card" : own.text.match(/card|transfer|loan|statement/)[0];
  return { ...own, label, created: `2024-0${month}-${10 + (row % 19)}` };
};
// Loans surge in May.
const surge = Array.from({ length: 240 }, (_, row) => dated(1200 + row, 5, 2, row % 6));
const tickets = [
  ...Array.from({ length: 1200 }, (_, row) => dated(row, 1 + Math.floor(row / 240))),
  ...surge,
];
writeTable("tickets.csv", tickets);
gasmap("map", "tickets.csv", "-o", "first", "--clusters", "4", "--period", "month");
const far = (row) =>
  JSON.stringify(JSON.parse(ticket(row, 0, 0).vector).map((value, axis) => value - (axis === 11 ? 90 : 0)));
const fresh = Array.from({ length: 40 }, (_, row) => ({
  ...dated(3000 + row, 6),
  text: `Where did my crypto coins go, all ${row}?`,
  vector: far(row),
}));
writeTable("june.csv", [...Array.from({ length: 200 }, (_, row) => dated(2000 + row, 6)), ...fresh]);
gasmap("apply", "first", "june.csv", "-o", "june");

/** The sets of ids that share a cluster, whatever its number. */
function partition(rows) {
  const sets = new Map();
  for (const { id, cluster } of rows) sets.set(cluster, [...(sets.get(cluster) ?? [cluster === ""]), id]);
  return [...sets.values()];
}

async function openCluster(page, name) {
  await page.click("#tab-clusters");
  const line = page.locator("#tree .branch:not(.broad) .name", { hasText: name }).first();
  if (!(await line.evaluate((own) => own.parentElement.classList.contains("picked")))) await line.click();
}

async function saveAndRerun(page, input, output) {
  writeFileSync(join(folder, "edits.csv"), await downloaded(page, () => press(page, "Save edits")));
  gasmap("edit", "first", input, "--edits", "edits.csv", "-o", output, "--tables-only");
  return readTable(`${output}/rows.csv`);
}

onBoth(
  "edits show at once, can be undone, and give the same clusters by the command",
  "first",
  async (page) => {
    const before = partition(await exported(page));
    await openCluster(page, "card");
    await page.selectOption("#tree select", { label: "transfer" });
    await press(page, "Merge");
    await press(page, "Rename");
    await page.keyboard.type(`=${MARKUP}\n`);
    await openCluster(page, "loan");
    await press(page, "Split");
    await openCluster(page, "stolen");
    await press(page, "Junk");
    await page.fill("#search", "thief statement");
    await page.selectOption("#details select", { label: "a new cluster" });
    await page.fill("#details .chooser input", "Thieves");
    await press(page, "Move");
    await page.click("#clear");
    assert.match(await page.textContent("#edits"), /^5 edits/);

    const shown = await exported(page);
    const rerun = await saveAndRerun(page, "tickets.csv", "edited");
    assert.deepEqual(partition(rerun), partition(shown));
    for (const name of [`'=${MARKUP}`, "Thieves", "(junk or no answer)"]) {
      const [own, other] = [shown, rerun].map((rows) =>
        idsOf(rows.filter((row) => row.cluster_name === name)),
      );
      assert.ok(own.length > 20, name);
      assert.deepEqual(own, other);
    }
    await page.click("#tab-outline");
    assert.equal(
      (await linesOf(page, "#outline section:nth-last-child(2) .branch"))[0].figure.split(" ")[0],
      "600",
    );

    await page.reload();
    await page.waitForSelector("body:not([inert])");
    assert.deepEqual(partition(await exported(page)), partition(shown));
    for (let step = 0; step < 5; step++) await press(page, "Undo");
    assert.deepEqual(partition(await exported(page)), before);
    await press(page, "Redo");
    assert.equal(partition(await exported(page)).length, 3);
    await press(page, "Undo");
  },
);

onPage("a new group is adopted, and then is no longer novel", "june", async (page) => {
  await page
    .locator("#outline .group", { hasText: "crypto" })
    .first()
    .getByRole("button", { name: "Adopt" })
    .click();
  const adopted = (await saveAndRerun(page, "june.csv", "adopted")).filter(({ cluster }) => cluster === "4");
  assert.deepEqual(idsOf(adopted), idsOf(fresh).map(String));
  assert.ok(adopted.every(({ novel, cluster_name }) => novel === "0" && cluster_name.includes("crypto")));
});

onPage("the page opens on what is rising and largest, which prints on one page", "first", async (page) => {
  assert.deepEqual(await textsOf(page, "#outline:visible h2"), ["Rising", "4 clusters"]);
  const [rise, largest] = await linesOf(page, "#outline .branch");
  assert.deepEqual([rise.name, rise.figure, largest.name], ["loan", "25% → 63%", "loan"]);
  assert.match(await page.textContent("#outline .example"), /loan/);
  await page.click("#tab-about");
  const pdf = String(await page.pdf({ format: "Letter" }));
  assert.equal(pdf.match(/\/Type \/Page\b/g).length, 1);
  await page.emulateMedia({ media: "print" });
  assert.deepEqual([await page.isVisible("#outline"), await page.isVisible("#about")], [true, false]);
});

onPage("the time axis narrows the selection", "first", async (page) => {
  const inMonths = (...months) =>
    idsOf(tickets.filter(({ created }) => months.includes(Number(created[6])))).map(String);
  await page.locator(".period").nth(1).click();
  assert.deepEqual(idsOf(await exported(page)), inMonths(2));
  await page.selectOption("#time-to", "3");
  assert.deepEqual(idsOf(await exported(page)), inMonths(2, 3, 4));
  await page.fill("#search", "loan");
  assert.equal(await page.textContent("#selection-count"), "180 rows selected");
  assert.equal(await page.locator(".period").last().getAttribute("title"), "2024-05: 300 of 480 rows");
  await page.click(".chip:has-text('2024-02 to 2024-04')");
  assert.equal(await page.textContent("#selection-count"), "540 rows selected");
});

onPage("a doubtful label is listed with the one that is suggested", "first", async (page) => {
  await page.click("#tab-clean");
  assert.match(await page.textContent("#clean .doubts"), /^1 label in doubt.*7 · card.*Rather statement/);
  await press(page, "card and statement");
  assert.deepEqual(idsOf(await exported(page)), ["7"]);
});
