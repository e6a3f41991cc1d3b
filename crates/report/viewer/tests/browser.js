import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

const binary = process.env.GASMAP ?? resolve(import.meta.dirname, "../../../../target/release/gasmap");

export const folder = mkdtempSync(join(tmpdir(), "gasmap-viewer-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

/** Runs gasmap in the scratch folder, and returns what it printed. */
export function gasmap(...args) {
  const env = { ...process.env, HF_HUB_OFFLINE: "1", HF_HUB_CACHE: folder };
  return execFileSync(binary, [...args, "--quiet"], { cwd: folder, env, encoding: "utf8" });
}

export const downloads = join(folder, "downloads");
mkdirSync(downloads);

const BROWSERS = {
  chromium: [
    chromium,
    ["chromium", "chromium-browser", "google-chrome"],
    { args: ["--disable-gpu", "--disable-quic"] },
  ],
  // This channel drives Firefox as Mozilla builds it.
  firefox: [firefox, ["firefox-esr", "firefox"], { channel: "moz-firefox", downloadsPath: downloads }],
};

/** The browser that CHROMIUM or FIREFOX names, or the first one on the PATH. */
export function launch(kind = "chromium") {
  const [driver, names, options] = BROWSERS[kind];
  const paths = names.flatMap((name) => process.env.PATH.split(delimiter).map((place) => join(place, name)));
  const executablePath = process.env[kind.toUpperCase()] ?? paths.find(existsSync);
  if (!executablePath) throw new Error(`install ${kind}, or set ${kind.toUpperCase()} to its path`);
  return driver.launch({ executablePath, ...options });
}

export function parseCsv(text) {
  const lines = [[]];
  for (const [, quoted, plain, end] of text
    .replace(/^\ufeff/, "")
    .matchAll(/(?:"((?:[^"]|"")*)"|([^,\n]*))(,|\n)/gy)) {
    lines.at(-1).push(quoted?.replaceAll('""', '"') ?? plain);
    if (end === "\n") lines.push([]);
  }
  const [names, ...records] = lines.slice(0, -1);
  return records.map((fields) => Object.fromEntries(names.map((name, index) => [name, fields[index]])));
}

export function readTable(name) {
  return parseCsv(readFileSync(join(folder, name), "utf8"));
}

/** Opens an output folder's report. `faults` gathers every request, dialog and error. */
export async function open(browser, name, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 800 }, ...options });
  const address = pathToFileURL(resolve(folder, name, "report.html")).href;
  const faults = [];
  page.setDefaultTimeout(20_000);
  page.on("request", (request) => {
    const isOwn = [address, address.replace("report.html", "other.html")].includes(request.url());
    if (!isOwn && !/^(data|blob):/.test(request.url())) faults.push(request.url());
  });
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  await page.goto(address, { waitUntil: "commit" });
  await page.waitForSelector("#map[data-sharp]");
  const shownAt = performance.now();
  await page.waitForSelector("body:not([inert])");
  return { page, faults, shownAt };
}

/** Waits until what was asked for is drawn. */
export async function settle(page) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  await page.waitForSelector("#map[data-sharp=true]");
}

/** A canvas's middle and scale, and the way from a place on it to a pixel of the page. */
export async function viewOf(page, id = "map") {
  await settle(page);
  const canvas = page.locator(`#${id}`);
  const [x, y, scale] = (await canvas.getAttribute("data-view")).split(" ").map(Number);
  const box = await canvas.boundingBox();
  const pixel = (place) => [
    box.x + box.width / 2 + (place.x - x) * scale,
    box.y + box.height / 2 - (place.y - y) * scale,
  ];
  return { x, y, scale, box, pixel };
}
