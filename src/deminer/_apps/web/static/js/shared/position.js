// A position as the pages hold it. It is never changed, so undo needs only to keep the old ones.

/** @typedef {[row: number, col: number]} Cell */
/** @typedef {(number | null)[][]} Chances */
/**
 * @typedef {object} Position
 * @property {number} width
 * @property {number} height
 * @property {number | null} mines
 * @property {string[]} cut the sides past which the board goes on
 * @property {string} cells a face for each, row after row
 */

export const COVERED = "?";
export const FLAG = "F";
export const EXPLODED = "X";
export const SIDES = ["left", "top", "right", "bottom"];
export const MOST_CELLS = 40_000;

/** @type {Record<string, number>} */
const VALUES = { [COVERED]: -1, [FLAG]: -2, [EXPLODED]: -3 };

/** @param {string} face */
export const valueOfFace = (face) => VALUES[face] ?? +face;

/** @param {string} face */
export const isCovered = (face) => face === COVERED || face === FLAG;

/** @param {Position} position */
export const isUntouched = ({ cells }) => /^\?*$/.test(cells);

/** @param {Cell | null | undefined} one @param {Cell | null | undefined} other */
export const isSame = (one, other) => one?.[0] === other?.[0] && one?.[1] === other?.[1];

/** @param {number} width @param {number} height @param {number | null} mines @returns {Position} */
export function blank(width, height, mines) {
  return { width, height, mines, cut: [], cells: COVERED.repeat(width * height) };
}

/** Nothing, for a place off the board. @param {Position} position @param {Cell} cell */
export function faceAt({ width, cells }, [row, col]) {
  return col >= 0 && col < width ? cells.charAt(row * width + col) : "";
}

/** @param {Position} position @param {Cell} cell @param {string} face @returns {Position} */
export function withFace(position, [row, col], face) {
  const { cells } = position;
  const index = row * position.width + col;
  return { ...position, cells: cells.slice(0, index) + face + cells.slice(index + 1) };
}

/** The cell and its neighbours. @param {Position} position @param {Cell} cell @returns {Cell[]} */
export function around(position, [row, col]) {
  const cells = [-1, 0, 1].flatMap((down) =>
    [-1, 0, 1].map((right) => /** @type {Cell} */ ([row + down, col + right])),
  );
  return cells.filter((cell) => faceAt(position, cell));
}

/** @param {Position} position */
function rowsOf({ width, height, cells }) {
  return Array.from({ length: height }, (_, row) => cells.slice(row * width, (row + 1) * width));
}

/** Keeps the top left corner.
 * @param {Position} position @param {number} width @param {number} height @returns {Position} */
export function resized(position, width, height) {
  const rows = rowsOf(position).map((row) => row.slice(0, width).padEnd(width, COVERED));
  const cells = rows.slice(0, height).join("");
  return { ...position, width, height, cells: cells.padEnd(width * height, COVERED) };
}

/** As the server takes it. @param {Position} position */
export function asQuestion(position) {
  const cells = rowsOf(position).map((row) => [...row].map(valueOfFace));
  return { cells, mines: position.mines, cut: position.cut };
}

/** In deminer's text form. @param {Position} position */
export function asText(position) {
  const { width, height, mines, cut } = position;
  const total = mines ?? `?${cut.length ? ` cut ${cut.join(",")}` : ""} v2`;
  return [`${width}x${height}/${total}`, ...rowsOf(position), ""].join("\n");
}
