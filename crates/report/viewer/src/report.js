import { byId } from "./dom.js";

// What src/page/ writes into the page. A long list is a blob, which is known by its number.

/** @typedef {"apart" | "touching" | "continuum"} Standing */

/**
 * @typedef {number} Blob
 * @typedef {number[]} Color red, green and blue
 * @typedef {{ offset: number, factor: number, blob: Blob }} Floats
 * @typedef {{ name: string, figure: string, direction: string, meaning: string }} Score
 * @typedef {{ width: number, height: number, across: number, perSheet: number, slots: Blob, sheets: Blob[] }} Sheets
 * @typedef {{ count: number, x: Blob, y: Blob, z: Blob | null, clusters: Blob | null }} PackedPlaces with the finest clusters
 */

/**
 * @typedef {object} Telling
 * @property {string} name
 * @property {string | null} category its share is the mean
 * @property {number} mean
 * @property {number} elsewhere
 * @property {number} difference in standard deviations
 * @property {boolean} isMiddle
 */

/**
 * @typedef {object} Cluster
 * @property {string} name
 * @property {number | null} coverage the share of its rows that the name holds for
 * @property {[string, number, number] | null} rule with its precision and recall
 * @property {number} size
 * @property {string[]} keywords
 * @property {Telling[]} telling
 * @property {Color} color
 * @property {[number, number] | null} anchor where its name stands
 * @property {number} share of the places that the names stand among
 * @property {number[]} typical rows
 * @property {number | null} parent
 * @property {boolean} isJunk
 * @property {[number, number] | null} support separation and stability
 * @property {Standing | null} standing
 */

/**
 * @typedef {object} PackedColumn it has texts or floats
 * @property {string} name
 * @property {string} [key] its name in rows.csv
 * @property {"label" | "prose" | "text" | "number" | "value"} role
 * @property {boolean} [isNumber]
 * @property {Blob} [texts]
 * @property {Floats} [floats]
 * @property {number} [fill] what stood in for the values that are NaN
 */

/**
 * @typedef {object} PackedRows
 * @property {Blob} ids
 * @property {Blob | null} numbers each row's in the input, if some are left out
 * @property {number | null} idColumn the column of sentences that are the ids; `ids` are then the rows' numbers
 * @property {Blob | null} units
 * @property {Floats | null} distances
 * @property {Floats | null} outlierScores
 * @property {Floats | null} memberships
 * @property {Blob | null} novelGroups from 1, and 0 for a row that is not novel
 * @property {Floats | null} trust
 * @property {Blob | null} days 0 for a row without a date
 * @property {Blob | null} sampleRanks
 * @property {{ values: Floats, suggested: Blob } | null} doubts about the labels
 * @property {boolean} isTrustExact
 * @property {number} neighborCount
 * @property {boolean} areNeighborsByAllColumns
 * @property {Blob} neighbors
 * @property {{ rows: Blob, sizes: Blob, areExact: Blob } | null} duplicates the rows of one group after another
 * @property {PackedColumn[]} columns
 * @property {number} valuesLeftOut columns
 * @property {number | null} textLength where texts were cut
 */

/**
 * @typedef {object} PackedGas
 * @property {Blob} x
 * @property {Blob} y
 * @property {number} size the side of a unit, on the scale of the positions
 * @property {Blob} clusters
 * @property {Blob} ends
 * @property {Blob} strengths
 * @property {Blob} histograms
 * @property {Sheets | null} thumbnails
 */

/**
 * @typedef {object} News
 * @property {{ cluster: number, before: number, now: number }[]} changes of shares, the clearest first
 * @property {number} novelRows
 * @property {{ number: number, size: number, name: string, keywords: string[], examples: string[] }[]} groups
 */

/**
 * @typedef {{ cluster: number, fate: "new" | "split" | "merged" | "gone", earlier: string[] }} Change since an earlier model
 * @typedef {{ cluster: number, share_before: number, share: number, when: string }} Swing
 * @typedef {object} Trends as summary.json has them, and the periods
 * @property {string} column
 * @property {string} period
 * @property {boolean} is_last_incomplete
 * @property {Swing[]} rises
 * @property {Swing[]} falls
 * @property {{ name: string, firstDay: number }[]} spans
 */

/**
 * @typedef {object} Treatment what was done to one column of the input
 * @property {string} column
 * @property {string[]} steps
 * @property {number} filled
 * @property {number[]} codes
 * @property {string} [unit]
 * @property {number} [weight]
 */

/**
 * @typedef {object} Report
 * @property {string} title
 * @property {string | null} command
 * @property {string} version
 * @property {boolean} isApplied whether the rows are new ones, given to a saved model
 * @property {boolean} hasOwnMap
 * @property {Record<string, string | number | null>} settings
 * @property {{ verdict: string, columns: Treatment[] }} preparation
 * @property {string[]} warnings
 * @property {number} usedRows
 * @property {number} droppedRows
 * @property {number} junkRows of those
 * @property {number} columnCount
 * @property {boolean} lattice
 * @property {number} spacing the room of one row, on the scale of the positions
 * @property {string | null} scoreMethod
 * @property {Score[]} mapScores
 * @property {Score[]} clusterScores
 * @property {Color[]} palette
 * @property {Color} noColor
 * @property {[string, Color][] | null} labelColors
 * @property {Color[]} ramp
 * @property {string[]} emptyWords
 * @property {number} level the one that is `cluster`, from 0
 * @property {{ standing: Standing | null, clusters: Cluster[] }[]} levels
 * @property {PackedPlaces} places
 * @property {PackedPlaces | null} earlier those of the fitted rows, under new ones
 * @property {PackedRows} rows
 * @property {Sheets | null} thumbnails
 * @property {PackedGas | null} gas
 * @property {News | null} news
 * @property {Change[] | null} changes
 * @property {Trends | null} trends
 * @property {{ labels: string[], size: number }[] | null} confusions
 * @property {boolean} keepsRows whether the model can take other edits than names
 */

const text = byId("data", HTMLScriptElement).text;

/** @type {Report} */
export const report = JSON.parse(text);

/** Tells what the browser remembers of this report from what it remembers of another at the same address. */
export const fingerprint = (() => {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  return `gasmap ${text.length} ${hash}`;
})();
