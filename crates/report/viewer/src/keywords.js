import { report } from "./report.js";
import { once, spread } from "./lists.js";
import { allRows } from "./rows.js";
import { ownColumns } from "./columns.js";
import { UNSPACED } from "./search.js";

// The words that set any rows apart, scored as the clusters' keywords are, but on a sample and with no stemmer.

const SAMPLE = 3000;
const MAX_CHARACTERS = 600;
const MAX_WRITTEN = 5000;
/** Scripts, tags, entities, links and quoted lines. */
const MARKUP = /<(script|style)\b[^]*?<\/\1>|<\/?[a-z][^<>]*>|&#?\w+;|(https?:\/\/|www\.)[^\s<]+|^>.*/gim;
const KEYWORDS = 8;
const RARE = 0.004;
const PARTICLES = new Set(["up", "off", "out", "down", "not", "no"]);

const emptyWords = new Set(report.emptyWords);
const segmenter = once(() => new Intl.Segmenter(undefined, { granularity: "word" }));

/** @param {string} word */
function isFull(word) {
  const isLetter = word.length === 1 && !UNSPACED.test(word);
  return /\p{L}/u.test(word) && !isLetter && !emptyWords.has(word) && !/^[\u3040-\u309f]+$/.test(word);
}

/** @param {number} row its words, and pairs of them */
function termsOf(row) {
  const cells = ownColumns("prose").map(({ cell }) =>
    cell(row).slice(0, MAX_WRITTEN).replace(MARKUP, " ").trim().slice(0, MAX_CHARACTERS),
  );
  const text = cells.join(". ").normalize("NFKC").toLowerCase().replace(/[’ʼ]/g, "'");
  const words = UNSPACED.test(text)
    ? Array.from(segmenter().segment(text), ({ segment }) => segment).filter((word) => word.trim())
    : (text.match(/[\p{L}\p{N}\p{M}]+(?:'\p{L}+)?|[^\s-]/gu) ?? []);
  const [terms, full] = [new Set(), words.map(isFull)];
  words.forEach((word, at) => {
    if (full[at]) terms.add(word);
    const counts = [at - 1, at].every((place) => full[place] || PARTICLES.has(words[place]));
    if (counts && (full[at] || full[at - 1])) terms.add(`${words[at - 1]} ${word}`);
  });
  return /** @type {Set<string>} */ (terms);
}

/** @param {Set<string>[]} texts */
function sharesIn(texts) {
  /** @type {Map<string, number>} */
  const shares = new Map();
  for (const terms of texts)
    for (const term of terms) shares.set(term, (shares.get(term) ?? 0) + 1 / texts.length);
  return shares;
}

const background = once(() => Array.from(spread(allRows(), SAMPLE), (row) => ({ row, terms: termsOf(row) })));

/** @type {(a: string, b: string) => boolean} */
function areAlike(a, b) {
  const stem = Math.max(4, Math.min(a.length, b.length) - 1);
  return a === b || (a.slice(0, stem) === b.slice(0, stem) && Math.max(a.length, b.length) <= stem + 3);
}

/** @param {Uint32Array} rows */
export function keywordsOf(rows) {
  if (ownColumns("prose").length === 0) return [];
  const [sample, isOwn] = [spread(rows, SAMPLE / 2), new Uint8Array(allRows().length)];
  rows.forEach((row) => (isOwn[row] = 1));
  const own = sharesIn(Array.from(sample, termsOf));
  const others = sharesIn(background().flatMap(({ row, terms }) => (isOwn[row] ? [] : [terms])));
  /** @param {string} term */
  const share = (term) => own.get(term) ?? 0;
  /** @param {string} term */
  const score = (term) => share(term) * Math.log((share(term) + RARE) / ((others.get(term) ?? 0) + RARE));
  const ranked = [...own.keys()]
    .filter((term) => share(term) * sample.length > (sample.length < 4 ? 0.5 : 1.5) && score(term) > 0)
    .map((term) => {
      // A pair brings both its words, but loses for the texts that have them apart.
      const words = term.split(" ").filter((word) => own.has(word));
      const together = share(term) / Math.max(...words.map(share));
      const gain = words.reduce((sum, word) => sum + score(word), 0) * Math.sqrt(together);
      return { term, words, gain: term.includes(" ") && together > 0.7 ? 1.2 * gain : gain };
    })
    .sort((a, b) => b.gain - a.gain);
  /** @type {typeof ranked} */
  const chosen = [];
  for (const found of ranked) {
    if (chosen.length === KEYWORDS || found.gain < 0.04 * ranked[0].gain) break;
    const repeats = chosen.some(({ words }) =>
      words.some((old) => found.words.some((word) => areAlike(old, word))),
    );
    if (!repeats) chosen.push(found);
  }
  return chosen.map(({ term }) => (UNSPACED.test(term) ? term.replace(" ", "") : term));
}
