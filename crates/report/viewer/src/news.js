import { button, byId, element, heading, note, refill, swatch } from "./dom.js";
import { counted, percent } from "./figures.js";
import { report } from "./report.js";
import { nameOf, nameOfGroup } from "./names.js";
import { colorOfCategory } from "./colors.js";
import { columns, novelColumn, ownColumns } from "./columns.js";
import { openCluster, state, update, watch } from "./state.js";
import { picturesOf } from "./thumbnails.js";
import { keywordList } from "./summary.js";

// What new rows bring: groups that the model has not seen, and clusters whose share has changed.

/** @param {import("./report.js").News} news */
function groupsSection({ groups, novelRows }) {
  const colorBy = novelColumn ? columns.indexOf(novelColumn) : state.colorBy;
  const rest = novelRows - groups.reduce((sum, { size }) => sum + size, 0);
  const lone = { number: null, size: rest, name: nameOfGroup(null), keywords: [], examples: [] };
  const cards = [...groups, ...(rest > 0 ? [lone] : [])].map(
    ({ number, size, name, keywords, examples }, place) => {
      const pick = () => update({ picked: { kind: "group", number }, colorBy, focus: null, tab: "rows" });
      const line = element(
        "div",
        "branch",
        swatch(colorOfCategory(place)),
        button("name link", name, pick),
        element("span", "figure muted", counted(size, "row")),
      );
      return element(
        "div",
        "group",
        line,
        keywordList(keywords),
        ...(ownColumns("prose").length > 0 ? examples.map(note) : []),
      );
    },
  );
  const share = `${counted(novelRows, "row")}, ${percent(novelRows / report.usedRows)} of the new ones,`;
  const unlike = `${share} ${novelRows === 1 ? "is" : "are"} unlike the fitted rows. Even of familiar rows, about 1% seem so.`;
  const title = groups.length > 0 ? counted(groups.length, "new group") : "No new group";
  return element("section", "", heading(title), note(unlike), ...cards);
}

/** @type {(title: string, changes: import("./report.js").News["changes"]) => HTMLElement} */
function changesSection(title, changes) {
  const { level } = report;
  const lines = changes.map(({ cluster, before, now }) => {
    const pick = () => openCluster(level, cluster);
    return element(
      "div",
      "branch",
      swatch(report.levels[level].clusters[cluster].color),
      ...picturesOf(level, cluster),
      button("name link", nameOf(level, cluster), pick),
      element("span", "figure", `${percent(before)} → ${percent(now)}`),
    );
  });
  const meaning =
    lines.length > 0
      ? "Each one's share of the fitted rows, and of the new ones."
      : "None by more than chance.";
  return element("section", "changes", heading(title), note(meaning), ...lines);
}

/** @param {import("./report.js").News} news */
export function startNews(news) {
  watch(["renamings"], () =>
    refill(
      byId("news", HTMLElement),
      groupsSection(news),
      changesSection(
        "Clusters that grew",
        news.changes.filter(({ before, now }) => now > before),
      ),
      changesSection(
        "Clusters that shrank",
        news.changes.filter(({ before, now }) => now < before),
      ),
    ),
  );
}
