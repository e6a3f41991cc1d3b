// The page's elements. Text always goes in as text, never as markup.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} className
 * @param {Node | string} content
 * @param {() => void} action
 */
export function button(className, content, action) {
  const made = element("button", className, content);
  made.type = "button";
  made.addEventListener("click", action);
  return made;
}

/**
 * @param {string} title
 * @param {Node[]} controls
 */
export function heading(title, ...controls) {
  return element("div", "heading", element("h2", "", title), ...controls);
}

/** @param {[string, string][]} pairs */
export function facts(pairs) {
  const lines = pairs.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]);
  return element("dl", "", ...lines);
}

/** @param {number[]} color */
export function cssColor(color) {
  return `rgb(${color.join(" ")})`;
}

/** @param {number[]} color */
export function swatch(color) {
  const made = element("span", "swatch");
  made.style.background = cssColor(color);
  return made;
}

/** @param {string} name one of the style sheet's colours, as #rrggbb */
export function themeColor(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {number} value
 * @param {number} [span] the difference that must stay visible
 * @param {number} [digits] for that difference
 */
export function figure(value, span = Math.abs(value), digits = 4) {
  if (!Number.isFinite(value)) return "none";
  const extra = Math.max(0, Math.round(Math.log10(Math.abs(value) / span) + 0.3) || 0);
  const rounded = Number(value.toPrecision(Math.min(15, digits + extra)));
  return String(Math.abs(rounded) < span * 1e-6 ? 0 : rounded);
}

/**
 * Shows content beside the pointer, or hides the tooltip if there is none.
 * @param {Node[]} content
 * @param {{ clientX: number, clientY: number }} [pointer]
 */
export function tooltip(content, pointer) {
  const box = byId("tooltip", HTMLElement);
  box.replaceChildren(...content);
  box.hidden = content.length === 0;
  if (!pointer || box.hidden) return;
  /** @type {(at: number, size: number, room: number) => string} */
  const beside = (at, size, room) => `${Math.max(4, at + 20 + size < room ? at + 16 : at - 16 - size)}px`;
  box.style.left = beside(pointer.clientX, box.offsetWidth, innerWidth);
  box.style.top = beside(pointer.clientY, box.offsetHeight, innerHeight);
}
