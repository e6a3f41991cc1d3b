import { button, byId, element, heading, note, refill, swatch } from "./dom.js";
import { counted, grouped, percent } from "./figures.js";
import { report } from "./report.js";
import { clustersAt, novelGroups as novelNumbers, rowCount } from "./rows.js";
import { givenCluster } from "./regrouping.js";
import { editStatus } from "./edits.js";
import { clustersInUse, nameOf, nameOfGroup } from "./names.js";
import { colorOfCategory } from "./colors.js";
import { columns, novelColumn, ownColumns } from "./columns.js";
import { hasClusters, openCluster, state, update, watch } from "./state.js";
import { rowsOf } from "./selection.js";
import { picturesOf } from "./thumbnails.js";
import { makeEdit, targetNamed } from "./editing.js";
import { countsBySpan } from "./time.js";

// What a reader wants first, and can print on one page: what is new, what is rising, and the largest clusters.

const LARGEST = 8;
/** The rest of a list is folded, so that all fits on one page. */
const LISTED = 4;
const EXAMPLE_LENGTH = 110;
const { level } = report;

/** @param {string} text */
function example(text) {
  const letters = [...text.slice(0, 4 * EXAMPLE_LENGTH).replace(/\s+/g, " ")];
  return element(
    "p",
    "example muted",
    letters.length > EXAMPLE_LENGTH ? `${letters.slice(0, EXAMPLE_LENGTH).join("")}…` : letters.join(""),
  );
}

/** @type {(title: string, meaning: string, items: HTMLElement[], most?: number) => HTMLElement} */
function section(title, meaning, items, most = LISTED) {
  const rest = items.slice(most);
  const folded =
    rest.length > 0
      ? element("details", "", element("summary", "", `${grouped(rest.length)} more`), ...rest)
      : "";
  return element(
    "section",
    "",
    heading(title),
    meaning ? note(meaning) : "",
    ...items.slice(0, most),
    folded,
  );
}

/** @type {(cluster: number, figure: string, ...more: (Node | string)[]) => HTMLElement} */
function clusterItem(cluster, figure, ...more) {
  const { color, size } = report.levels[level].clusters[cluster];
  const name = button(
    "name link",
    nameOf(level, cluster),
    () => openCluster(level, cluster),
    `open ${cluster}`,
  );
  name.disabled = size === 0;
  const line = element(
    "div",
    "branch",
    swatch(color),
    ...picturesOf(level, cluster),
    name,
    element("span", "figure", figure),
  );
  return element("div", "item", line, ...more);
}

/** @type {(cluster: number, count: number) => HTMLElement[]} */
function examplesOf(cluster, count) {
  const texts = report.levels[level].clusters[cluster].typical.map((row) =>
    ownColumns("prose")
      .map(({ cell }) => cell(row))
      .filter(Boolean)
      .join(": "),
  );
  return [...new Set(texts)].filter(Boolean).slice(0, count).map(example);
}

function largest() {
  const { clusters } = report.levels[level];
  const sizes = clusters.map(({ size }) => size);
  const rows = clustersInUse().reduce((sum, own) => sum + sizes[own], 0);
  // Novel rows count toward the whole, but toward no cluster that the model has.
  for (let row = 0; report.isApplied && row < rowCount; row++) {
    const own = clustersAt[level]()[row];
    if (novelNumbers()[row] > 0 && givenCluster(level, own)) sizes[own]--;
  }
  const all = clustersInUse()
    .filter((own) => sizes[own] > 0)
    .sort((a, b) => sizes[b] - sizes[a]);
  const items = all
    .slice(0, LARGEST)
    .map((own) =>
      clusterItem(own, `${grouped(sizes[own])} · ${percent(sizes[own] / rows)}`, ...examplesOf(own, 2)),
    );
  const title =
    all.length > LARGEST
      ? `The largest of ${counted(all.length, "cluster")}`
      : counted(all.length, "cluster");
  return section(title, hasClusters ? "" : "The rows form one connected cloud.", items, LARGEST);
}

/** @param {import("./report.js").News} news */
function novelGroups({ groups, novelRows }) {
  const colorBy = novelColumn ? columns.indexOf(novelColumn) : state.colorBy;
  const rest = novelRows - groups.reduce((sum, { size }) => sum + size, 0);
  const lone = { number: null, size: rest, name: nameOfGroup(null), examples: [] };
  const items = [...groups, ...(rest > 0 ? [lone] : [])].map(({ number, size, name, examples }, place) => {
    const rows = () => rowsOf({ kind: "group", number });
    const pick = () => update({ picked: { kind: "group", number }, colorBy, focus: null, tab: "rows" });
    const adopt = button(
      "on-screen",
      "Adopt",
      () => makeEdit({ action: "move", rows: [...rows()], to: targetNamed(name) }),
      `adopt ${number}`,
    );
    const isAdopted = () => rows().some((row) => !givenCluster(level, clustersAt[level]()[row]));
    if (editStatus().areRegrouped && isAdopted())
      Object.assign(adopt, { disabled: true, textContent: "Adopted" });
    adopt.title = "Make a cluster of this group";
    const line = element(
      "div",
      "branch",
      swatch(colorOfCategory(place)),
      button("name link", name, pick),
      element("span", "figure", counted(size, "row")),
      number === null ? "" : adopt,
    );
    return element(
      "div",
      "item group",
      line,
      ...(ownColumns("prose").length > 0 ? examples.slice(0, 2).map(example) : []),
    );
  });
  const share = `${counted(novelRows, "row")}, ${percent(novelRows / report.usedRows)} of the new ones,`;
  const unlike = `${share} ${novelRows === 1 ? "is" : "are"} unlike the fitted rows. Even of familiar rows, about 1% seem so.`;
  return section(groups.length > 0 ? counted(groups.length, "new group") : "No new group", unlike, items);
}

/** @param {import("./report.js").News} news */
function shares({ changes }) {
  const items = changes.map(({ cluster, before, now }) =>
    clusterItem(cluster, `${percent(before)} → ${percent(now)}`),
  );
  const meaning =
    items.length > 0
      ? "Each one's share of the fitted rows, and of the new ones."
      : "None by more than chance.";
  const made = section("Clusters that grew or shrank", meaning, items);
  made.className = "changes";
  return made;
}

/** @param {import("./report.js").Change[]} changes */
function sinceLastFit(changes) {
  const items = changes.map(({ cluster, fate, earlier }) => {
    const from = earlier.map((name) => `“${name}”`).join(" and ");
    if (fate !== "gone")
      return clusterItem(
        cluster,
        fate,
        ...(fate === "new" ? examplesOf(cluster, 1) : [example(`from ${from}`)]),
      );
    return element(
      "div",
      "item branch",
      element("span", "swatch"),
      element("span", "name", earlier[0]),
      element("span", "figure", fate),
    );
  });
  return section(
    "Since the earlier model",
    items.length > 0 ? "" : "All its clusters persist, and none is new.",
    items,
  );
}

/** @param {import("./report.js").Trends} trends */
function inTime({ rises, falls, spans, period, column, is_last_incomplete }) {
  const totals = countsBySpan(spans.length);
  /** @param {import("./report.js").Swing} swing */
  const item = ({ cluster, share_before, share, when }) => {
    const own = countsBySpan(spans.length, rowsOf({ kind: "cluster", level, cluster }));
    const parts = Array.from(own, (count, span) => count / (totals[span] || 1));
    const bars = parts.map((part) => {
      const bar = element("span", "");
      bar.style.height = `${(100 * part) / (Math.max(...parts) || 1)}%`;
      return bar;
    });
    const course = element("div", "course", element("span", "muted", when), element("div", "bars", ...bars));
    return clusterItem(cluster, `${percent(share_before)} → ${percent(share)}`, course);
  };
  const last = is_last_incomplete
    ? ` The last ${period} is incomplete, and is compared with the same days of the others.`
    : "";
  const over = `over ${counted(spans.length, period)} of ${column}`;
  return [
    section(
      "Rising",
      (rises.length > 0
        ? `Shares that rose beyond chance ${over}.`
        : `No share rose beyond chance ${over}.`) + last,
      rises.map(item),
    ),
    falls.length > 0 ? section("Falling", "", falls.map(item), 2) : "",
  ];
}

export function startOverview() {
  const { news, changes, trends } = report;
  const printer = button("link", "Print this page", () => print());
  watch(["edits"], () => {
    const isStale = editStatus().areRegrouped && (news || trends);
    refill(
      byId("outline", HTMLElement),
      isStale ? element("p", "notice", "What grew, rose or fell was measured before your edits.") : "",
      news ? novelGroups(news) : "",
      changes ? sinceLastFit(changes) : "",
      ...(trends ? inTime(trends) : []),
      news ? shares(news) : "",
      largest(),
      element("section", "on-screen", printer),
    );
  });
}
