// Size, opening time and frame times of the report in a folder of results.

import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { launch, open, settle } from "./browser.js";

const FRAMES = 120;

/** The time from frame to frame while the map is dragged in a circle. It cannot be under 1/60 s. */
function panTimes(canvas, frames) {
  const send = (type, angle) =>
    canvas.dispatchEvent(
      new PointerEvent(type, { clientX: 500 + 150 * Math.cos(angle), clientY: 400 + 150 * Math.sin(angle) }),
    );
  return new Promise((done) => {
    const times = [];
    const step = () => {
      if (times.push(performance.now()) <= frames) {
        send("pointermove", times.length / 8);
        return requestAnimationFrame(step);
      }
      send("pointerup", 0);
      done(times.slice(1).map((time, index) => time - times[index]));
    };
    send("pointerdown", 0);
    requestAnimationFrame(step);
  });
}

const output = resolve(process.argv[2]);
const browser = await launch();
// A browser's first page also pays for starting it.
await (await browser.newPage()).close();
const start = performance.now();
const { page, faults, shownAt } = await open(browser, output);
const seconds = (from, to = performance.now()) => `${((to - from) / 1000).toFixed(2)} s`;
console.log(`first picture after ${seconds(start, shownAt)}, ready after ${seconds(start)}`);
console.log(`size ${(statSync(join(output, "report.html")).size / 1e6).toFixed(1)} MB`);
for (let zoom = 0; zoom <= 8; zoom++) {
  const times = (await page.locator("#map").evaluate(panTimes, FRAMES)).sort((a, b) => a - b);
  const scale = Number((await page.getAttribute("#map", "data-view")).split(" ")[2]);
  const [median, slow, slowest] = [0.5, 0.95, 1].map((share) =>
    times[Math.ceil(share * FRAMES) - 1].toFixed(0),
  );
  console.log(`scale ${scale.toFixed(1)}: median ${median} ms, 95% ${slow} ms, slowest ${slowest} ms`);
  await page.locator("#map").press("+");
}
const steps = {
  search: async () => {
    await page.fill("#search", "card");
    await page.press("#search", "Enter");
  },
  clear: () => page.click("#clear"),
  "sort and colour by outlier score": () => page.click("#outliers"),
};
for (const [name, act] of Object.entries(steps)) {
  const before = performance.now();
  await act();
  await settle(page);
  console.log(`${name}: ${seconds(before)}`);
}
await browser.close();
if (faults.length > 0) throw new Error(faults.join("\n"));
