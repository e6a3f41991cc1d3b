// Helpers for lists of up to a million entries, where callbacks and iterators on typed arrays are slow.

/** @typedef {Uint32Array} Rows */

/**
 * @template T
 * @param {() => T} make
 * @returns {() => T}
 */
export function once(make) {
  /** @type {[T] | undefined} */
  let made;
  return () => (made ??= [make()])[0];
}

/**
 * @param {number} count
 * @param {(index: number) => unknown} isWanted
 * @returns {Rows}
 */
export function indicesWhere(count, isWanted) {
  const found = new Uint32Array(count);
  let length = 0;
  for (let index = 0; index < count; index++) if (isWanted(index)) found[length++] = index;
  return found.slice(0, length);
}

/**
 * @param {number} count
 * @param {(index: number) => number} code
 */
export function codes(count, code) {
  const made = new Uint32Array(count);
  for (let index = 0; index < count; index++) made[index] = code(index);
  return made;
}

/**
 * How often each code occurs.
 * @param {Uint32Array} all
 * @param {number} kinds
 */
export function tally(all, kinds) {
  const counts = new Uint32Array(kinds);
  for (let index = 0; index < all.length; index++) counts[all[index]]++;
  return counts;
}

/**
 * Rows in the order of their ranks, and else as they were.
 * @param {Rows} rows
 * @param {number} ranks
 * @param {(row: number) => number} rankOf
 */
export function byRank(rows, ranks, rankOf) {
  const own = codes(rows.length, (index) => rankOf(rows[index]));
  const [next, sorted] = [tally(own, ranks), new Uint32Array(rows.length)];
  for (let [rank, start] = [0, 0]; rank < ranks; rank++) [next[rank], start] = [start, start + next[rank]];
  for (let index = 0; index < rows.length; index++) sorted[next[own[index]]++] = rows[index];
  return sorted;
}

/**
 * Up to so many, spread over all. The steps are uneven, since rows often repeat in a rhythm.
 * @param {Rows} rows
 * @param {number} most
 */
export function spread(rows, most) {
  if (rows.length <= most) return rows;
  const step = Math.floor(rows.length / most);
  return codes(
    most,
    (at) => rows[Math.floor((at * rows.length) / most) + Math.floor(((at * 0.618034) % 1) * step)],
  );
}

/** @param {Float64Array} values */
export function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (let index = 0; index < values.length; index++) {
    if (values[index] < low) low = values[index];
    if (values[index] > high) high = values[index];
  }
  return { low, high, span: high - low };
}

const collator = new Intl.Collator("en", { numeric: true });

/**
 * Numbers first and by value, as in the pictures, and then as a dictionary would.
 * @param {string} a
 * @param {string} b
 */
export function compareNames(a, b) {
  const first = a.trim() === "" || Number.isNaN(Number(a)) ? Infinity : Number(a);
  const second = b.trim() === "" || Number.isNaN(Number(b)) ? Infinity : Number(b);
  return first === second ? collator.compare(a, b) : first - second;
}
