import { cssColor, download, element, themeColor } from "./dom.js";
import { counted } from "./figures.js";
import { columns } from "./columns.js";
import { coloringOf } from "./colors.js";
import { state } from "./state.js";
import { Painter } from "./painter.js";

/** Enough for a slide, on any screen. */
const DENSITY = 2.5;
const FONT = "13px system-ui, sans-serif";
const LINE = 19;

/**
 * The legend's lines that are shown and fit beside the map, unless all of them are named on it.
 * @param {number} height
 * @param {string[]} named
 */
function legendLines(height, named) {
  const column = columns[state.colorBy];
  if (column.role === "id") return [];
  const [coloring, hidden] = [coloringOf(column), new Set(state.hidden[state.colorBy])];
  const [shown, room] = [
    coloring.listed.filter((entry) => !hidden.has(entry)),
    Math.floor(height / LINE) - 3,
  ];
  if (column.role === "cluster" && shown.every((entry) => named.includes(coloring.name(entry)))) return [];
  const lines = shown.slice(0, room).map((entry) => ({
    text: coloring.name(entry).slice(0, 60),
    color: coloring.color(entry, state.theme === "dark"),
  }));
  const rest =
    shown.length > room ? [{ text: `and ${counted(shown.length - room, "other")}`, color: null }] : [];
  return [{ text: column.name, color: null }, ...lines, ...rest];
}

/**
 * Saves the view as a PNG file, with its legend.
 * @param {import("./painter.js").Frame} seen
 * @param {(context: CanvasRenderingContext2D, frame: import("./painter.js").Frame) => { name: string }[]} annotate
 */
export function savePicture(seen, annotate) {
  const [frame, map, canvas] = [{ ...seen, density: DENSITY }, element("canvas", ""), element("canvas", "")];
  const context = canvas.getContext("2d");
  if (!context) return;
  new Painter().paint(map, frame);
  const onMap = map.getContext("2d");
  const lines = legendLines(frame.height, onMap ? annotate(onMap, frame).map(({ name }) => name) : []);
  context.font = FONT;
  const legendWidth = Math.max(0, ...lines.map(({ text }) => context.measureText(text).width + 44));
  [canvas.width, canvas.height] = [map.width + legendWidth * DENSITY, map.height];
  context.fillStyle = themeColor("card");
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(map, 0, 0);
  context.setTransform(DENSITY, 0, 0, DENSITY, map.width, 0);
  context.font = FONT;
  lines.forEach(({ text, color }, line) => {
    if (color) {
      context.fillStyle = cssColor(color);
      context.fillRect(10, 14 + line * LINE, 12, 12);
    }
    context.fillStyle = themeColor("ink");
    context.fillText(text, color ? 28 : 10, 25 + line * LINE);
  });
  canvas.toBlob((picture) => picture && download(picture, "map.png"));
}
