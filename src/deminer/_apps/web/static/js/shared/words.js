// How figures and cells are put to a player.

import { make } from "./dom.js";

/** @import { Cell } from "./position.js" */

/** To one decimal. Only certainty reads as 0% or 100%. @param {number} chance */
export function percent(chance) {
  if (chance === 0 || chance === 1) return `${100 * chance}%`;
  if (chance < 0.001) return "<0.1%";
  return chance > 0.999 ? ">99.9%" : `${(100 * chance).toFixed(1)}%`;
}

/** Short enough for a cell. @param {number} chance */
export function wholePercent(chance) {
  if (chance === 0 || chance === 1) return `${100 * chance}`;
  return chance < 0.005 ? "<1" : `${Math.min(Math.round(100 * chance), 99)}`;
}

/** @param {Cell} cell */
export const nameOf = ([row, col]) => `(${row}, ${col})`;

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** A sentence in which each cell that is named can be pointed at, to find it on the board.
 * @param {string} text */
export function prose(text) {
  return text.split(/(\(\d+, \d+\))/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    const place = make("span", { className: "place" }, piece);
    place.dataset.cell = piece.slice(1, -1);
    return place;
  });
}
