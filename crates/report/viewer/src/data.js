import { byId } from "./dom.js";

// What src/report/ writes into the page. A string in place of numbers is their bytes in base64.

/**
 * @typedef {{ offset: number, factor: number, values: string }} Floats
 * @typedef {{ name: string, cells: string[] }} Texts
 * @typedef {{ name: string, figure: string, direction: string, meaning: string }} Score
 * @typedef {{ name: string, mean: number, elsewhere: number, difference: number }} Telling
 * @typedef {{ size: number, typical: number[], telling: Telling[], label: { name: string, share: number } | null, support: string }} Cluster
 * @typedef {{ width: number, height: number, across: number, perSheet: number, slots: string, sheets: string[] }} Sheets
 */

/**
 * @typedef {object} PackedRows
 * @property {number} count the rows that are shown
 * @property {string[]} ids these and the positions go on with true neighbours outside a sample
 * @property {string} x
 * @property {string} y
 * @property {string | null} z
 * @property {number} neighborCount
 * @property {string} neighbors
 * @property {Floats} trust
 * @property {boolean} isTrustExact
 * @property {string} clusters
 * @property {string} units
 * @property {Floats} outlierScores
 * @property {Texts | null} label
 * @property {boolean} isLabelQuantity
 * @property {Texts[]} texts
 * @property {{ name: string, values: Floats }[]} columns
 */

/**
 * @typedef {object} PackedGas
 * @property {string} x
 * @property {string} y
 * @property {number} size the side of a unit, on the scale of the positions
 * @property {string} clusters
 * @property {string} rowCounts
 * @property {Floats[]} means for each of the rows' columns
 * @property {string} ends
 * @property {string} strengths
 * @property {string} histograms
 * @property {Sheets | null} thumbnails
 */

/**
 * @typedef {object} Report
 * @property {string} title
 * @property {string | null} command
 * @property {string} version
 * @property {Record<string, string | number | null>} settings
 * @property {string[]} warnings
 * @property {number} usedRows
 * @property {number} droppedRows
 * @property {number} columnCount
 * @property {boolean} lattice
 * @property {number} spacing the room of one row, on the scale of the positions
 * @property {string | null} scoreMethod
 * @property {Score[]} mapScores
 * @property {Score[]} clusterScores
 * @property {number[][]} palette
 * @property {number[]} otherColor
 * @property {number[][]} ramp
 * @property {number[][] | null} clusterColors
 * @property {Cluster[]} clusters
 * @property {PackedRows} rows
 * @property {Sheets | null} thumbnails
 * @property {PackedGas | null} gas
 */

/** @param {string} text */
function unpackBytes(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes.buffer;
}

/** @param {string} text */
export function unpackIndices(text) {
  return new Uint32Array(unpackBytes(text));
}

/** @param {string} text */
export function unpackDoubles(text) {
  return new Float64Array(unpackBytes(text));
}

/** @param {Floats} packed */
export function unpackFloats({ offset, factor, values }) {
  return new Float64Array(new Float32Array(unpackBytes(values))).map((value) => offset + factor * value);
}

/** @param {Float64Array} values */
export function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return { low, high, span: high - low };
}

/** @type {Report} */
export const report = JSON.parse(byId("data", HTMLScriptElement).text);

export const rows = {
  ...report.rows,
  x: unpackDoubles(report.rows.x),
  y: unpackDoubles(report.rows.y),
  z: report.rows.z === null ? null : unpackDoubles(report.rows.z),
  neighbors: unpackIndices(report.rows.neighbors),
  trust: unpackFloats(report.rows.trust),
  clusters: unpackIndices(report.rows.clusters),
  units: unpackIndices(report.rows.units),
  outlierScores: unpackFloats(report.rows.outlierScores),
  columns: report.rows.columns.map((column) => {
    const values = unpackFloats(column.values);
    return { name: column.name, values, ...extent(values) };
  }),
};

/** The label and the other columns of text. */
export const textColumns = rows.label ? [rows.label, ...rows.texts] : rows.texts;

export const isSampled = rows.count < report.usedRows;

/** @param {number} row */
export function neighborsOf(row) {
  return [...rows.neighbors.subarray(row * rows.neighborCount, (row + 1) * rows.neighborCount)];
}
