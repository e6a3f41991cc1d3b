import { report } from "./report.js";
import { unpackIndices } from "./blobs.js";
import { once } from "./lists.js";
import { watch } from "./state.js";
import { SELECTING, selectedRows } from "./selection.js";

/** Tells the notebook that shows this page which rows of the input are selected. */
export function startTellingHost() {
  if (window.parent === window) return;
  const numbers = once(() => (report.rows.numbers === null ? null : unpackIndices(report.rows.numbers)));
  watch(SELECTING, () => {
    const rows = (selectedRows() ?? new Uint32Array()).map((row) => numbers()?.[row] ?? row);
    // A sandboxed page does not know its host's origin.
    window.parent.postMessage({ gasmapSelection: rows }, "*");
  });
}
