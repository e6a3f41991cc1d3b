import { byId, element } from "./dom.js";
import { counted, grouped } from "./figures.js";
import { rowCount, spans } from "./rows.js";
import { state, update, watch } from "./state.js";
import { SELECTING, rowsAtAnyTime } from "./selection.js";

// The time axis under the map, which narrows the selection to some periods.

/**
 * How many of some rows are in each period; by default of all.
 * @param {number} count of periods
 * @param {Uint32Array | null} rows
 */
export function countsBySpan(count, rows = null) {
  const [counts, all] = [new Uint32Array(count + 1), spans()];
  for (let at = 0; at < (rows?.length ?? rowCount); at++) counts[all[rows ? rows[at] : at]]++;
  return counts.subarray(1);
}

/** @param {import("./report.js").Trends} trends */
export function startTime({ spans: periods, column, period }) {
  const [axis, last] = [byId("periods", HTMLElement), periods.length - 1];
  const ends = ["from", "to"].map((id) => byId(`time-${id}`, HTMLSelectElement));
  const totals = countsBySpan(periods.length);
  /** @type {(a: number, b: number) => void} */
  const narrow = (a, b) => {
    const [from, to] = [Math.min(a, b), Math.max(a, b)];
    update({ span: from === 0 && to === last ? null : [from, to] });
  };
  const bars = periods.map(() => {
    const bar = element("div", "period", element("span", ""));
    return bar;
  });
  axis.append(...bars);
  axis.ariaLabel = `Rows by ${period} of ${column}`;
  byId("time", HTMLElement).hidden = false;
  for (const end of ends) {
    end.append(...periods.map(({ name }, span) => new Option(name, String(span))));
    end.addEventListener("change", () => narrow(Number(ends[0].value), Number(ends[1].value)));
  }

  /** @param {PointerEvent} event */
  const spanAt = ({ clientX }) => {
    const { left, width } = axis.getBoundingClientRect();
    return Math.max(0, Math.min(last, Math.floor(((clientX - left) / width) * periods.length)));
  };
  /** @type {(from: number, to: number) => void} */
  const mark = (from, to) =>
    bars.forEach((bar, span) => bar.classList.toggle("outside", (span - from) * (span - to) > 0));
  let start = -1;
  axis.addEventListener("pointerdown", (event) => {
    start = spanAt(event);
    axis.setPointerCapture(event.pointerId);
  });
  axis.addEventListener("pointermove", (event) => start >= 0 && mark(start, spanAt(event)));
  axis.addEventListener("pointerup", (event) => {
    const [from, to] = [start, spanAt(event)];
    start = -1;
    if (from < 0) return;
    if (from === to && String(state.span) === String([to, to])) narrow(0, last);
    else narrow(from, to);
  });

  watch(SELECTING, () => {
    const [[from, to], rows] = [state.span ?? [0, last], rowsAtAnyTime()];
    const counts = rows ? countsBySpan(periods.length, rows) : totals;
    // A small selection is drawn to its own scale, so that its course can be seen.
    const top = Math.max(1, ...counts);
    [ends[0].value, ends[1].value] = [String(from), String(to)];
    mark(from, to);
    bars.forEach((bar, span) => {
      bar.style.setProperty("--own", `${(100 * counts[span]) / top}%`);
      bar.title = `${periods[span].name}: ${rows ? `${grouped(counts[span])} of ` : ""}${counted(totals[span], "row")}`;
    });
  });
}
