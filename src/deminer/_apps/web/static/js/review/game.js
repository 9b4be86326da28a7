// A reviewed game, as the server gives it, and the signs of its verdicts.

/** @import { Cell, Position } from "../shared/position.js" */
/** @import { Advice } from "../shared/proof.js" */
/**
 * @typedef {object} Judged
 * @property {string} verdict
 * @property {Cell} cell
 * @property {Cell | null} better
 * @property {number} risk
 * @property {number | null} win_chance
 * @property {number | null} best_win_chance
 * @property {Cell | null} exploded
 * @property {Cell[]} wrong_flags
 * @property {Advice} advice
 */
/**
 * @typedef {object} Move
 * @property {number} milliseconds
 * @property {string} action
 * @property {Cell} cell
 * @property {number[]} changed cells, by flat index
 * @property {string} faces what they come to show
 * @property {Judged} [judged]
 * @property {string} [text] of a move that is not the player's
 */
/** @typedef {Record<"milliseconds" | "x" | "y" | "held", number[]>} Track */
/**
 * @typedef {object} Game
 * @property {string} [name] of a game that is not the player's
 * @property {Position} start
 * @property {number[]} mines
 * @property {string} state
 * @property {string} player
 * @property {number} milliseconds
 * @property {Record<string, string>} figures
 * @property {string[]} overview
 * @property {boolean} no_guess
 * @property {string[]} games the titles of all in its file
 * @property {Move[]} moves
 * @property {Track | null} track
 */

/** @param {string} state */
export const hasEnded = (state) => state === "won" || state === "lost";

/** As in chess. @type {Record<string, string>} */
const SIGNS = { "poor guess": "?!", "needless guess": "?", blunder: "??" };

/** @param {Judged} judged */
export const signOf = ({ verdict }) => SIGNS[verdict] ?? "!";

/** @param {Judged} judged */
export const styleOf = ({ verdict }) => verdict.replace(" ", "-");

/** @param {Judged} judged */
export const isMistake = ({ verdict }) => verdict in SIGNS;

/** The moves that took a risk. @param {Game} game */
export function markedMoves({ moves }) {
  return moves.flatMap(({ judged }, index) => (judged?.risk ? [{ index, judged }] : []));
}

/** How many of some ascending numbers are at most `limit`. @param {number[]} numbers @param {number} limit */
export function countUpTo(numbers, limit) {
  let [low, high] = [0, numbers.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((numbers[middle] ?? 0) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
