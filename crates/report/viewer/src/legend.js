import { button, byId, element, heading, swatch } from "./dom.js";
import { choices, state, update, watch } from "./state.js";

function fillColorMenu() {
  const menu = byId("color-by", HTMLSelectElement);
  for (const label of new Set(choices.map(({ group }) => group))) {
    const options = choices.flatMap(({ name, group }, index) =>
      group === label ? [new Option(name, String(index))] : [],
    );
    menu.append(Object.assign(element("optgroup", "", ...options), { label }));
  }
  menu.value = String(choices.indexOf(state.choice));
  menu.addEventListener("change", () => {
    const choice = choices[Number(menu.value)];
    update({ choice, coloring: choice.make(), hidden: new Set() });
  });
}

/**
 * @param {import("./colors.js").Entry} entry
 * @param {number} index
 */
function legendLine({ name, color, count }, index) {
  const box = Object.assign(element("input", ""), { type: "checkbox", value: String(index) });
  box.addEventListener("change", () => {
    const hidden = new Set(state.hidden);
    if (!hidden.delete(index)) hidden.add(index);
    update({ hidden });
  });
  const size = element("span", "figure muted", count.toLocaleString("en"));
  return Object.assign(element("label", "", box, swatch(color), element("span", "name", name), size), {
    title: name,
  });
}

/** The menu of colourings, and a legend whose lines hide their rows. */
export function startLegend() {
  fillColorMenu();
  const panel = byId("legend", HTMLElement);
  watch(["coloring"], () => {
    const { entries } = state.coloring;
    const all = button("link", "Show all", () => update({ hidden: new Set() }));
    const none = button("link", "Hide all", () => update({ hidden: new Set(entries.keys()) }));
    const lines = entries.flatMap((entry, index) => (entry.count > 0 ? [legendLine(entry, index)] : []));
    panel.replaceChildren(
      heading(`By ${state.choice.name}`, all, none),
      element("p", "muted", state.choice.note ?? ""),
      element("div", "entries", ...lines),
    );
  });
  watch(["hidden"], () => {
    for (const box of panel.querySelectorAll("input")) box.checked = !state.hidden.has(Number(box.value));
  });
}
