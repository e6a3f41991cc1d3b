// A report in a real Jupyter notebook. JUPYTER names the command of an environment that has gasmap and anywidget.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, launch } from "./browser.js";

// Progress shows only after a while, so the first fit goes on until it is interrupted.
const CELLS = [
  `import gasmap, numpy as np
X = np.random.default_rng(0).normal(size=(200, 4))
gasmap.GrowingNeuralGas(n_steps=2_000_000_000).fit(X)`,
  `X[3, 0] = np.nan
texts = [f"a {'needle' if row % 50 == 7 else 'straw'} in row {row}" for row in range(200)]
report = gasmap.Atlas(missing="drop").fit(X).report(texts=texts)
report`,
  `print("rows", report.selection.tolist())`,
];

/** Starts a server on a port that the system chooses, and gives its address with the token. */
function serve(context) {
  const flags = [
    "--no-browser",
    "--ip=127.0.0.1",
    "--port=0",
    "--expose-app-in-browser",
    "--LabApp.news_url=None",
  ];
  const server = spawn(
    process.env.JUPYTER,
    ["notebook", ...flags, ...(process.getuid?.() === 0 ? ["--allow-root"] : [])],
    {
      cwd: folder,
      env: { ...process.env, HOME: folder },
    },
  );
  context.after(() => server.kill());
  return new Promise((found, failed) => {
    let log = "";
    server.on("exit", () => failed(new Error(log)));
    server.stderr.on("data", (text) => {
      const [address] = /http:\/\/127\.0\.0\.1:[1-9]\d*\/tree\?token=\w+\s/.exec((log += text)) ?? [];
      if (address) found(address.trim());
    });
  });
}

test("a notebook shows progress and stops a fit, and a selection comes back as rows of the input", async (context) => {
  const cells = CELLS.map((source) => ({
    cell_type: "code",
    source,
    metadata: {},
    outputs: [],
    execution_count: null,
  }));
  const metadata = { kernelspec: { name: "python3", display_name: "Python" } };
  writeFileSync(join(folder, "n.ipynb"), JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 4 }));
  const [address, browser] = await Promise.all([serve(context), launch()]);
  context.after(() => browser.close());
  // All cells fit: a click right after scrolling can land in the report's frame.
  const page = await browser.newPage({ viewport: { width: 1400, height: 3000 } });
  page.setDefaultTimeout(90_000);
  await page.goto(address.replace("/tree", "/notebooks/n.ipynb"));
  // The page shows "idle" before it has a kernel, and until then drops a request to run a cell.
  await page.waitForFunction(() => {
    const session = globalThis.jupyterapp?.shell.currentWidget?.sessionContext;
    return session?.isReady && session.kernelDisplayStatus === "idle";
  });
  const run = async (cell) => {
    await page.locator(".jp-Cell .cm-content").nth(cell).click();
    await page.keyboard.press("Control+Enter");
  };
  await run(0);
  await page.getByText("gasmap: Training the gas").waitFor();
  await page.locator('[data-command="notebook:interrupt-kernel"]').first().click();
  await page.locator(".jp-OutputArea-output", { hasText: "KeyboardInterrupt" }).waitFor();
  await run(1);
  const report = page.frameLocator('iframe[title="gasmap report"]');
  await report.locator("body:not([inert]) #search").fill("needle");
  assert.equal(await report.locator("#selection-count").textContent(), "4 rows selected");
  await run(2);
  assert.match(
    await page.locator(".jp-OutputArea-output", { hasText: "rows [" }).textContent(),
    /rows \[7, 57, 107, 157\]/,
  );
});
