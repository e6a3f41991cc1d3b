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
 * @param {string} [key] tells it from others with the same text
 */
export function button(className, content, action, key = typeof content === "string" ? content : "") {
  const made = element("button", className, content);
  made.type = "button";
  made.dataset.key = key;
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

/** @param {[string, Node | string][]} pairs */
export function facts(pairs) {
  const lines = pairs.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]);
  return element("dl", "", ...lines);
}

/**
 * @param {string} type
 * @param {string} label
 */
export function field(type, label) {
  return Object.assign(element("input", ""), { type, ariaLabel: label, autocomplete: "off" });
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

/** @param {string} text */
export function note(text) {
  return element("p", "muted", text);
}

/**
 * Replaces a panel's content. The keyboard's focus passes to the new element with the same `data-key`.
 * @param {HTMLElement} panel
 * @param {(Node | string)[]} content
 */
export function refill(panel, ...content) {
  const active = document.activeElement;
  const key = active instanceof HTMLElement && panel.contains(active) && active.dataset.key;
  panel.replaceChildren(...content);
  if (key) focusOn(panel, key);
}

/** @type {(panel: HTMLElement, key: string) => void} */
export function focusOn(panel, key) {
  const found = panel.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (found instanceof HTMLElement) found.focus({ preventScroll: true });
}

/**
 * @param {Blob} content
 * @param {string} name
 */
export function download(content, name) {
  const link = Object.assign(element("a", ""), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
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
