import { element, swatch } from "./dom.js";
import { grouped, percent } from "./figures.js";
import { coloringOf } from "./colors.js";
import { ownColumns } from "./columns.js";
import { state } from "./state.js";
import { countsIn, tellingTable } from "./telling.js";

// The parts of what is said of some rows. Each is nothing where there is nothing to say.

const MIX_LINES = 5;

/** @param {string[]} keywords */
export function keywordsPart(keywords) {
  // Without texts, a cluster's keywords only repeat its telling columns.
  if (keywords.length === 0 || ownColumns("prose").length === 0) return [];
  return [element("h3", "", "Keywords"), keywordList(keywords)];
}

/** @param {string[]} keywords */
export function keywordList(keywords) {
  return element("p", "keywords", ...keywords.map((keyword) => element("span", "keyword", keyword)));
}

/** @param {import("./report.js").Telling[]} telling */
export function tellingPart(telling) {
  return telling.length > 0 ? [element("h3", "", "What sets them apart"), tellingTable(telling)] : [];
}

/**
 * The most common values of a column, in its legend's colours.
 * @param {import("./columns.js").Column | null} column
 * @param {Uint32Array} rows
 */
export function mixPart(column, rows) {
  if (!column || rows.length === 0) return [];
  const coloring = coloringOf(column);
  const mix = [...countsIn(coloring.entryOf, rows)].sort((a, b) => b[1] - a[1]);
  /** @type {(mark: Node | string, name: string, count: number) => HTMLElement} */
  const line = (mark, name, count) =>
    element(
      "div",
      "share",
      mark,
      element("span", "name", name),
      element("span", "figure", percent(count / rows.length)),
    );
  const listed = mix.length > MIX_LINES + 1 ? MIX_LINES : mix.length;
  const lines = mix
    .slice(0, listed)
    .map(([entry, count]) =>
      line(swatch(coloring.color(entry, state.theme === "dark")), coloring.name(entry), count),
    );
  const rest = mix.slice(listed).reduce((sum, [, count]) => sum + count, 0);
  if (rest > 0) lines.push(line(element("span", "swatch"), `${grouped(mix.length - listed)} others`, rest));
  return [element("h3", "", `By ${column.name}`), element("div", `mix ${column.role}`, ...lines)];
}
