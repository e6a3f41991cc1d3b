import { element } from "./dom.js";
import { idColumn, ownColumns } from "./columns.js";

// Every word of a query must be in a row's id or texts, as a whole word. Its label is not looked at.

const LETTER = "[\\p{L}\\p{N}\\p{M}]";
export const UNSPACED = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff]/;
/** The characters of a snippet before its first match, and in all. */
const LEAD = 50;
const SNIPPET = 200;

const searched = [...ownColumns("prose", "text"), idColumn];

/** @param {string} term a word or a phrase; with `*` at its end, the start of one */
function patternOf(term) {
  const bare = term.replace(/(?<=.)\*$/, "");
  const forms = [...new Set([bare.normalize("NFC"), bare.normalize("NFD")])].map((form) =>
    form
      .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
      .replace(/['’‘ʼ`´]/g, "['’‘ʼ`´]")
      .replace(/(?<=\S)[\s-]+(?=\S)/g, "[\\s\\-]+"),
  );
  const word = `(?:${forms.join("|")})`;
  /** @param {string} letter */
  const hasEdge = (letter) => new RegExp(LETTER, "u").test(letter) && !UNSPACED.test(letter);
  // A Latin word in Chinese text ends where the script does.
  const other = `(?!${UNSPACED.source})${LETTER}`;
  // Looking back only after the word has matched is many times faster.
  const before = hasEdge(bare.slice(0, 1)) ? `(?<!${other}${word})` : "";
  return word + before + (bare === term && hasEdge(bare.slice(-1)) ? `(?!${other})` : "");
}

/** @param {string} query */
function patternsOf(query) {
  const terms = Array.from(
    query.matchAll(/["“”]([^"“”]+)["“”]|[^\s"“”]+/g),
    ([all, quoted]) => quoted ?? all,
  );
  // Commas part words, as they do in a cluster's name.
  return terms
    .map((term) => term.trim().replace(/(?<=.),$/, ""))
    .filter(Boolean)
    .map(patternOf);
}

/**
 * @param {string} query
 * @returns {((row: number) => boolean) | null}
 */
export function matcher(query) {
  const patterns = patternsOf(query).map((pattern) => new RegExp(pattern, "iu"));
  if (patterns.length === 0) return null;
  return (row) => patterns.every((pattern) => searched.some((column) => pattern.test(column.cell(row))));
}

/**
 * For each of a row's fields that has a word of the query, the text around it, with the words marked.
 * @param {number} row
 * @param {string} query
 * @returns {Map<import("./columns.js").Column, HTMLElement>}
 */
export function snippets(row, query) {
  const [patterns, found] = [patternsOf(query), new Map()];
  const any = new RegExp(patterns.join("|"), "giu");
  for (const column of patterns.length > 0 ? searched : []) {
    const text = column.cell(row);
    const matches = [...text.matchAll(any)];
    if (matches.length === 0) continue;
    const first = matches[0].index;
    const space = text.indexOf(" ", first - LEAD);
    let at =
      first <= LEAD || text.length <= SNIPPET ? 0 : space >= 0 && space < first ? space + 1 : first - LEAD;
    const [snippet, end] = [element("span", "", at > 0 ? "…" : ""), at + SNIPPET];
    for (const { index, 0: word } of matches.filter(({ index }) => index < end)) {
      snippet.append(text.slice(at, index), element("mark", "", word));
      at = index + word.length;
    }
    snippet.append(text.slice(at, end), Math.max(at, end) < text.length ? "…" : "");
    found.set(column, snippet);
  }
  return found;
}
