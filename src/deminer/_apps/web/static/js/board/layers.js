// What can be laid over a board. A layer gives a cell its mark, if it has one.

import { EXPLODED, FLAG, faceAt, isCovered, isSame } from "../shared/position.js";
import { percent, wholePercent } from "../shared/words.js";

/** @import { Cell, Chances, Position } from "../shared/position.js" */
/** @import { Step } from "../shared/proof.js" */
/** @import { Mark } from "./cell.js" */
/** @typedef {(row: number, col: number, face: string) => Mark | null | undefined} Layer */

/** @satisfies {Record<string, Mark>} */
export const MARKS = {
  safe: { style: "safe", words: "safe", text: "" },
  mine: { style: "mine", words: "mine", text: "" },
  exploded: { style: "exploded", words: "exploded", text: "" },
  wrongFlag: { style: "wrong-flag", words: "wrong flag", text: "" },
  best: { style: "best", words: "best move", badge: "★" },
  played: { style: "played", words: "the move played" },
  mistake: { style: "mistake", words: "the move played, a mistake" },
  wasted: { style: "wasted", words: "a wasted click" },
  shorter: { style: "shorter", words: "a shorter way, in order", badge: "1" },
  efficient: { style: "efficient", words: "efficient move, in order", badge: "1" },
  fifty: { style: "fifty", words: "50/50", badge: "½" },
  doubt: { style: "doubt", words: "perhaps misread", badge: "?" },
  conflict: { style: "conflict", words: "in conflict", badge: "!" },
  clue: { style: "clue", words: "clue of the proof" },
};

const MOST_STEPS = 6; // Of a longer proof, the whole shows only where it ends.
const PROMISING = 0.75; // The ramp of win chances starts at this share of the best.

/** @param {[Cell, Mark][]} pairs @returns {Layer} */
function layerOf(pairs) {
  const marks = new Map(pairs.map(([[row, col], mark]) => [row * 65_536 + col, mark]));
  return (row, col) => marks.get(row * 65_536 + col);
}

/** @param {Cell[]} cells @param {Mark} mark */
export const markLayer = (cells, mark) => layerOf(cells.map((cell) => [cell, mark]));

/** @param {number} risk @param {string} face */
function certainty(risk, face) {
  if (face === FLAG) return risk ? null : MARKS.wrongFlag;
  return risk ? MARKS.mine : MARKS.safe;
}

/** @param {Position} position @param {number} row @param {number} col */
function touchesNumber(position, row, col) {
  for (let near = 0; near < 9; near++) {
    const face = faceAt(position, [row + Math.floor(near / 3) - 1, col + (near % 3) - 1]);
    if (face && !isCovered(face)) return true;
  }
  return false;
}

/** @param {Position} position @param {Chances} risks @returns {Layer} */
export function riskLayer(position, risks) {
  return (row, col, face) => {
    const risk = risks[row]?.[col];
    if (typeof risk !== "number" || !isCovered(face)) return null;
    if (risk === 0 || risk === 1) return certainty(risk, face);
    const words = `${wholePercent(risk)}% chance of a mine`;
    if (!touchesNumber(position, row, col)) return { style: "unclued", words };
    return { style: "risk", words, text: wholePercent(risk), level: Math.round(100 * risk) / 100 };
  };
}

/** Cells that touch no number share one chance, so it is said once, and not written on each.
 * @param {Position} position @param {Chances} risks */
export function uncluedRisk(position, risks) {
  for (const [row, chances] of risks.entries()) {
    const risk = chances.find((p, col) => p && p < 1 && !touchesNumber(position, row, col));
    if (risk) return percent(risk);
  }
  return null;
}

/** @param {Chances} risks @param {Chances} wins @param {number} best @returns {Layer} */
export function winLayer(risks, wins, best) {
  return (row, col, face) => {
    const [risk, win] = [risks[row]?.[col], wins[row]?.[col]];
    if (typeof win !== "number" || !isCovered(face)) return null;
    if (risk === 0 || risk === 1) return certainty(risk, face);
    const level = Math.max((win / (best || 1) - PROMISING) / (1 - PROMISING), 0) ** 2;
    return { style: "worth", words: `wins ${wholePercent(win)}%`, text: wholePercent(win), level };
  };
}

/** `place` is a step's number, or 0 for all. @param {Step[]} steps @param {number} place */
export function proofLayer(steps, place) {
  /** @type {[Cell, Mark][]} */
  const pairs = [];
  for (const [index, step] of steps.slice(0, place || undefined).entries()) {
    const kind = step.are_mines ? "mine" : "safe";
    const isOnShow =
      (!place && steps.length <= MOST_STEPS) || index === (place || steps.length) - 1;
    for (const cell of isOnShow ? step.clues : []) pairs.push([cell, MARKS.clue]);
    for (const [cell, isMine] of isOnShow ? step.supposed : []) {
      const would = isMine ? "mine" : "safe";
      pairs.unshift([cell, { style: `supposed ${would}`, words: `supposed ${would}`, text: "" }]);
    }
    const badge = steps.length > 1 && (isOnShow || place) ? `${index + 1}` : undefined;
    const style = isOnShow ? `proved ${kind}` : kind;
    for (const cell of step.cells)
      pairs.push([cell, { style, words: `proved ${kind}`, text: "", badge }]);
  }
  const layer = layerOf(pairs);
  return /** @type {Layer} */ (
    (row, col, face) => (face === EXPLODED ? null : layer(row, col, face))
  );
}

/** Clicks, numbered in their order.
 * @param {[verb: string, cell: Cell][]} clicks @param {string} kind a style @param {string} name */
export function wayLayer(clicks, kind, name) {
  return layerOf(
    clicks.map(([, cell]) => {
      const here = [...clicks.entries()].filter(([, [, other]]) => isSame(other, cell));
      const verbs = here.map(([, [verb]]) => verb);
      const style = verbs.includes("flag") ? `${kind} to-flag` : kind;
      const badge = here.map(([index]) => index + 1).join();
      return [cell, { style, words: `${name}: ${verbs.join(" and ")}, click ${badge}`, badge }];
    }),
  );
}

/** The mines of a finished game, by flat index.
 * @param {Position} position @param {number[]} mines @param {boolean} isWon @returns {Layer} */
export function endLayer({ width }, mines, isWon) {
  const places = new Set(mines);
  const shown = { style: isWon ? "flag" : "shown-mine", words: "mine" };
  return (row, col, face) => {
    const isMine = places.has(row * width + col);
    if (face === FLAG) return isMine ? null : MARKS.wrongFlag;
    return isMine && isCovered(face) ? shown : null;
  };
}
