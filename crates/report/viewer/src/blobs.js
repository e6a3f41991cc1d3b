import { inflateSync } from "fflate";
import { byId } from "./dom.js";

/** @typedef {import("./report.js").Blob} Blob */

/** Only the places come before the script, so that the map shows while the rest is read. */
export function areAllBlobsThere() {
  return document.readyState !== "loading";
}

/** @param {Blob} blob */
function bytesOf(blob) {
  const characters = atob(byId(`blob-${blob}`, HTMLScriptElement).text);
  const packed = new Uint8Array(characters.length);
  for (let index = 0; index < packed.length; index++) packed[index] = characters.charCodeAt(index);
  return inflateSync(packed).slice().buffer;
}

/** @param {Blob} blob */
export function unpackIndices(blob) {
  return new Uint32Array(bytesOf(blob));
}

/** @param {Blob} blob */
export function unpackDoubles(blob) {
  return new Float64Array(bytesOf(blob));
}

/** @param {import("./report.js").Floats} packed */
export function unpackFloats({ offset, factor, blob }) {
  const values = new Float64Array(new Float32Array(bytesOf(blob)));
  for (let index = 0; index < values.length; index++) values[index] = offset + factor * values[index];
  return values;
}

/**
 * The shortest number that would have been packed as this one was.
 * @param {number} value
 * @param {import("./report.js").Floats} packed
 */
export function asWritten(value, { offset, factor }) {
  const stored = Math.fround((value - offset) / factor);
  for (let digits = 6; digits < 17; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround((short - offset) / factor) === stored) return short;
  }
  return value;
}

/** @param {Blob} blob */
export function unpackTexts(blob) {
  const texts = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytesOf(blob)).split("\0");
  texts.pop();
  return texts;
}
