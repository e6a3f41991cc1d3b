import { report } from "./report.js";
import { asWritten, unpackDoubles, unpackFloats, unpackTexts } from "./blobs.js";
import { once } from "./lists.js";
import { clustersAt, duplicateNumbers, novelGroups, places, rowCount, sampleRanks, units } from "./rows.js";
import { nameOf, nameOfGroup } from "./names.js";
import { figure } from "./figures.js";

// Everything that is known of each row, in one shape for the table, the colours, search and export.

/**
 * @typedef {object} Column
 * @property {string} name
 * @property {string} key its name in an export
 * @property {"id" | "cluster" | "novel" | "result" | "place" | "label" | "prose" | "text" | "number" | "value"} role
 * @property {(row: number) => string} cell as it is exported
 * @property {(row: number) => string} text as it is read
 * @property {(() => Float64Array) | null} numbers NaN where there is none
 * @property {number} [fill] what stood in for those
 * @property {number} [level] of clusters
 * @property {"low" | "high"} [worst] the end that needs looking at
 * @property {string} [note]
 */

/** @typedef {Pick<Column, "cell" | "text" | "numbers">} Cells */

/** @type {(blob: import("./report.js").Blob, isNumber?: boolean) => Cells} */
function texts(blob, isNumber = false) {
  const all = once(() => unpackTexts(blob));
  const numbers = once(() => new Float64Array(all().map((cell) => (cell.trim() ? Number(cell) : NaN))));
  /** @param {number} row */
  const cell = (row) => all()[row];
  return { cell, text: cell, numbers: isNumber ? numbers : null };
}

/** @type {(packed: import("./report.js").Floats, fill?: number) => Cells} */
function floats(packed, fill) {
  const numbers = once(() => unpackFloats(packed));
  /** @param {number} row */
  const cell = (row) => (Number.isNaN(numbers()[row]) ? "" : String(asWritten(numbers()[row], packed)));
  return {
    cell,
    text: (row) => cell(row) || (fill === undefined ? "" : `${figure(fill)} (filled in)`),
    numbers,
  };
}

/** @type {(numbers: () => Float64Array) => Cells} */
function exact(numbers) {
  return { cell: (row) => String(numbers()[row]), text: (row) => figure(numbers()[row]), numbers };
}

/** @type {(name: string, key: string, packed: import("./report.js").Floats | null, more?: Partial<Column>) => Column | null} */
function result(name, key, packed, more) {
  if (!packed) return null;
  const cells = floats(packed);
  return {
    name,
    key,
    role: "result",
    ...cells,
    text: (row) => figure(Number(cells.cell(row) || NaN)),
    ...more,
  };
}

/** @param {number} row */
const isJunk = (row) => report.levels[report.level].clusters[clustersAt[report.level]()[row]].isJunk;

/** @type {(level: number) => Column} */
function ofLevel(level) {
  return {
    name: level === report.level ? "cluster" : `cluster at level ${level + 1}`,
    key: `cluster_${level + 1}`,
    role: "cluster",
    level,
    cell: (row) => (isJunk(row) ? "" : String(clustersAt[level]()[row])),
    text: (row) => nameOf(level, clustersAt[level]()[row]),
    numbers: null,
  };
}

const packed = report.rows;

/** @type {Column} */
export const idColumn = {
  name: packed.idColumn === null ? "id" : "row",
  key: "id",
  role: "id",
  ...texts(packed.ids),
};

export const levelColumns = report.levels.map((_, level) => ofLevel(level));
export const clusterColumn = levelColumns.at(report.level) ?? null;

/** @type {Column | null} */
export const novelColumn =
  packed.novelGroups === null
    ? null
    : {
        name: "new group",
        key: "novel_group",
        role: "novel",
        note: "Rows that are unlike those that the model was fitted on.",
        cell: (row) => (novelGroups()[row] > 0 ? String(novelGroups()[row] - 1) : ""),
        text: (row) => (novelGroups()[row] > 0 ? nameOfGroup(novelGroups()[row] - 1) : ""),
        numbers: null,
      };

export const outlierColumn = result("outlier score", "outlier_score", packed.outlierScores, {
  worst: "high",
  note: "A row's distance from its unit, over what is usual in its cluster. About 1 is normal.",
});

export const trustColumn = result("trust", "trustworthiness", packed.trust, {
  worst: "low",
  note: `Whether a row's neighbours on the map are also near it in the data; 1 is best.${packed.isTrustExact ? "" : " Estimated, to about 0.01."}`,
});

const membershipColumn = result("membership", "membership", packed.memberships, {
  worst: "low",
  note: "The share of a row's nearest rows that are in its cluster.",
});

export const doubtColumn = result("label doubt", "label_doubt", packed.doubts?.values ?? null, {
  worst: "high",
  note: "The chance that a row's label is wrong, going by the labels of the rows around it.",
});

/** @type {Column | null} */
export const suggestedColumn = packed.doubts && {
  name: "suggested label",
  key: "suggested_label",
  role: "result",
  ...texts(packed.doubts.suggested),
};

/** @type {Column | null} */
export const rankColumn =
  packed.sampleRanks === null
    ? null
    : {
        name: "sample rank",
        key: "sample_rank",
        role: "result",
        note: "An order in which to label rows, so that any first few cover the data.",
        ...exact(once(() => new Float64Array(sampleRanks()))),
      };

/** @type {Column[]} */
const own = packed.columns.map(
  ({ name, key = name, role, isNumber, texts: blob = 0, floats: values, fill }) => ({
    name,
    key,
    role,
    fill,
    ...(values ? floats(values, fill) : texts(blob, isNumber)),
  }),
);

/** @param {Column["role"][]} roles */
export function ownColumns(...roles) {
  return roles.flatMap((role) => own.filter((column) => column.role === role));
}

export const labelColumn = ownColumns("label").at(0) ?? null;

/** @type {(name: string, numbers: () => Float64Array) => Column} */
const place = (name, numbers) => ({ name, key: name, role: "place", ...exact(numbers) });
const { z } = report.places;
const axes = [
  place("x", () => places.x),
  place("y", () => places.y),
  z === null
    ? null
    : place(
        "z",
        once(() => unpackDoubles(z)),
      ),
];
const unitColumn =
  packed.units === null
    ? null
    : place(
        "unit",
        once(() => new Float64Array(units())),
      );
const distanceColumn = result("distance from its unit", "distance", packed.distances);

/** In the order of their worth to a reader. */
export const columns = [
  idColumn,
  ...ownColumns("prose"),
  clusterColumn,
  novelColumn,
  labelColumn,
  outlierColumn,
  trustColumn,
  ...ownColumns("text", "number", "value"),
  doubtColumn,
  suggestedColumn,
  membershipColumn,
  rankColumn,
  ...levelColumns.filter((column) => column !== clusterColumn),
  unitColumn,
  distanceColumn,
  ...axes,
].filter((column) => column !== null);

export const exportedIds = (packed.idColumn === null ? idColumn : own[packed.idColumn]).cell;

/** @param {number} row */
const nameInExport = (row) => novelColumn?.text(row) || (clusterColumn?.text(row) ?? "");

/** The columns of rows.csv in its order, and then the rest. */
export function exportedColumns() {
  /** @type {({ key: string, cell: (row: number) => string } | null)[]} */
  const results = [
    { key: "id", cell: exportedIds },
    clusterColumn && { key: "cluster", cell: clusterColumn.cell },
    unitColumn,
    distanceColumn,
    outlierColumn,
    ...axes,
    ...own.filter((_, index) => packed.columns[index].key !== undefined),
    ...levelColumns,
    membershipColumn,
    clusterColumn && { key: "cluster_name", cell: nameInExport },
    novelColumn && { key: "novel", cell: (row) => String(Number(novelGroups()[row] > 0)) },
    novelColumn,
    {
      key: "duplicate_group",
      cell: (row) => (duplicateNumbers()[row] ? String(duplicateNumbers()[row] - 1) : ""),
    },
    rankColumn,
    doubtColumn,
    suggestedColumn,
    trustColumn,
    ...own.filter((_, index) => packed.columns[index].key === undefined),
  ];
  const taken = new Set();
  return results.flatMap((column) => {
    if (!column) return [];
    let { key } = column;
    while (taken.has(key)) key = `input_${key}`;
    taken.add(key);
    return [{ key, cell: column.cell }];
  });
}

/** @type {Map<Column, { names: string[], of: Uint32Array }>} */
const categorised = new Map();

/**
 * A column's different texts, and each row's place among them.
 * @param {Column} column
 */
export function categoriesOf(column) {
  const known = categorised.get(column);
  if (known) return known;
  /** @type {Map<string, number>} */
  const numbers = new Map();
  const of = new Uint32Array(rowCount);
  for (let row = 0; row < rowCount; row++) {
    const text = column.text(row);
    of[row] = numbers.get(text) ?? numbers.set(text, numbers.size).size - 1;
  }
  const made = { names: [...numbers.keys()], of };
  // A cluster's name may change.
  if (column.role !== "cluster") categorised.set(column, made);
  return made;
}
