import { button, byId, element, heading, note, refill } from "./dom.js";
import { counted, grouped } from "./figures.js";
import { duplicateGroups } from "./rows.js";
import { growingList, rowList } from "./cards.js";
import { update, watch } from "./state.js";
import { reveal } from "./map.js";

// The panel on rows that are the same, or nearly so.

const SHOWN_ROWS = 4;

/** @param {number | null} number of a group, from 1, or null for all */
const picker = (number) => () => update({ picked: { kind: "duplicates", number }, focus: null });

/** @param {number} index */
function groupCard(index) {
  const { rows, isExact } = duplicateGroups()[index];
  const title = `${grouped(rows.length)} ${isExact ? "with the same values" : "nearly the same"}`;
  const line = element(
    "div",
    "branch",
    button("name link", title, picker(index + 1)),
    element("span", "figure muted", `group ${index + 1}`),
  );
  return element("div", "group", line, rowList(rows, reveal, "", SHOWN_ROWS));
}

export function startDuplicates() {
  const groups = duplicateGroups();
  const rows = groups.reduce((sum, group) => sum + group.rows.length, 0);
  const meaning =
    `${counted(rows, "row")} are far closer to another than neighbours usually are. ` +
    `Keeping one of each group would drop ${grouped(rows - groups.length)}, but read them first: only their values are compared. An export gives each row's group.`;
  const top = heading(
    `${counted(groups.length, "group")} of near-duplicates`,
    button("link", "Select all", picker(null)),
  );
  const panel = byId("duplicates", HTMLElement);
  watch(["renamings"], () => {
    const first = panel.querySelectorAll(".group").length || undefined;
    refill(
      panel,
      element("section", "", top, note(meaning), growingList("groups", groups.length, groupCard, first)),
    );
  });
}
