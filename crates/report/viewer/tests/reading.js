// What a reader does on a page, and sees there.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { inflateRawSync } from "node:zlib";
import { downloads, folder, launch, open, parseCsv, settle, viewOf } from "./browser.js";

export const MARKUP = `</script><img src=x onerror=alert(1)>"'&amp;<!--/*PART*/`;
export const PHONE = { viewport: { width: 390, height: 750 }, hasTouch: true, isMobile: true };

let seed = 1;
export const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
export const noise = () => random() + random() + random() + random() - 2;

/** Saves records as a CSV file in the scratch folder. */
export function writeTable(name, records) {
  const cell = (value) => (typeof value === "string" ? `"${value.replaceAll('"', '""')}"` : (value ?? ""));
  const lines = [Object.keys(records[0]), ...records.map(Object.values)];
  writeFileSync(join(folder, name), lines.map((line) => `${line.map(cell).join(",")}\n`).join(""));
}

const browsers = {};
after(() => Promise.all(Object.values(browsers).map((browser) => browser.close())));

/** A test on a fresh page, which must make no request and show no error. */
export function onPage(title, name, work, options, kind = "chromium") {
  test(`${title} (${kind})`, async () => {
    const { page, faults } = await open((browsers[kind] ??= await launch(kind)), name, options);
    await work(page);
    await settle(page);
    assert.deepEqual(faults, []);
    assert.equal(await page.locator("img, i").count(), 0);
    await page.close();
  });
}

/** A main path, which is also tested in Firefox. */
export function onBoth(title, name, work) {
  for (const kind of ["chromium", "firefox"]) onPage(title, name, work, {}, kind);
}

export const near = (a, b, slack) => assert.ok(Math.abs(a - b) <= slack, `${a} is not ${b}`);
export const textsOf = (page, selector) => page.locator(selector).allTextContents();
export const idsOf = (rows) => rows.map(({ id }) => id);
export const colorBy = (page, label) => page.selectOption("#color-by", { label });
export const press = (page, name) => page.getByRole("button", { name, exact: true }).last().click();

export async function factsIn(page, selector) {
  const [names, values] = await Promise.all(["dt", "dd"].map((tag) => textsOf(page, `${selector} ${tag}`)));
  return Object.fromEntries(names.map((name, index) => [name, values[index]]));
}

/** Each line's name, colour and figure, in a legend, a tree or a mix. */
export function linesOf(page, selector) {
  return page.locator(selector).evaluateAll((lines) =>
    lines.map((line) => ({
      name: line.querySelector(".name").textContent,
      color: line.querySelector(".swatch").style.backgroundColor.match(/\d+/g)?.map(Number),
      figure: line.querySelector(".figure").textContent,
    })),
  );
}

export async function colorAt(page, place) {
  const { pixel, box } = await viewOf(page);
  const [x, y] = pixel(place);
  // Reading the page's own canvas would make Chromium warn.
  const read = (canvas, [left, top]) => {
    const copy = new OffscreenCanvas(1, 1).getContext("2d");
    copy.drawImage(canvas, -Math.floor(left), -Math.floor(top));
    return [...copy.getImageData(0, 0, 1, 1).data.slice(0, 3)];
  };
  return page.locator("#map").evaluate(read, [x - box.x, y - box.y]);
}

export async function downloaded(page, act) {
  if (page.context().browser() !== browsers.firefox) {
    const [download] = await Promise.all([page.waitForEvent("download"), act()]);
    return readFileSync(await download.path());
  }
  // Playwright does not pass on Firefox's downloads of blobs. Such a file is empty until it is whole.
  const earlier = new Set(readdirSync(downloads));
  await act();
  for (let tries = 0; tries < 400; tries++) {
    const name = readdirSync(downloads).find((name) => !earlier.has(name) && !name.endsWith(".part"));
    const bytes = name && readFileSync(join(downloads, name));
    if (bytes?.length) return bytes;
    await page.waitForTimeout(50);
  }
  assert.fail("nothing was saved");
}

export async function exported(page) {
  return parseCsv(String(await downloaded(page, () => page.click("#export"))));
}

export async function drag(page, [first, ...rest]) {
  await page.mouse.move(...first);
  await page.mouse.down();
  for (const point of rest) await page.mouse.move(...point);
  await page.mouse.up();
}

export async function lasso(page, corners) {
  await page.click("#lasso");
  const { pixel } = await viewOf(page);
  await drag(
    page,
    corners.map(([x, y]) => pixel({ x, y })),
  );
}

/** Whether all of an element can be seen without scrolling. */
export function isInSight(locator) {
  return locator.evaluate((element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const x = (left + right) / 2;
    return [top + 2, bottom - 2].every((y) => element.contains(document.elementFromPoint(x, y)));
  });
}

/** The places of the gas's units. */
export async function unitPlaces(page) {
  const { gas } = JSON.parse(await page.textContent("#data"));
  const [x, y] = await Promise.all(
    [gas.x, gas.y].map(async (blob) => {
      const bytes = inflateRawSync(Buffer.from(await page.textContent(`#blob-${blob}`), "base64"));
      return new Float64Array(new Uint8Array(bytes).buffer);
    }),
  );
  return Object.assign(
    Array.from(x, (_, unit) => ({ x: x[unit], y: y[unit] })),
    { side: gas.size },
  );
}
