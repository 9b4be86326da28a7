// What the marks on a board mean. It lists those that are there.

import { byId, fill, make } from "../shared/dom.js";
import { COVERED, FLAG } from "../shared/position.js";
import { swatch } from "./cell.js";
import { MARKS } from "./layers.js";

/** @import { Board } from "./board.js" */
/** @import { Mark } from "./cell.js" */

/** @type {[face: string, mark: Mark][]} */
const ENTRIES = [
  [COVERED, { style: "risk", words: "% chance of a mine", text: "25", level: 0.25 }],
  [COVERED, { style: "worth", words: "% chance to win", text: "60", level: 0.9 }],
  [COVERED, MARKS.safe],
  [COVERED, MARKS.mine],
  [COVERED, MARKS.best],
  [COVERED, MARKS.played],
  [COVERED, MARKS.mistake],
  [COVERED, MARKS.wasted],
  [COVERED, MARKS.shorter],
  [COVERED, MARKS.efficient],
  [COVERED, MARKS.fifty],
  [COVERED, MARKS.exploded],
  [FLAG, MARKS.wrongFlag],
  ["1", MARKS.clue],
  ["1", MARKS.conflict],
  ["1", MARKS.doubt],
];

let listed = "";

/** @param {Board} board @param {string | null} [unclued] the risk of the cells left plain */
export function showLegend(board, unclued) {
  const shown = ENTRIES.filter(([, { style }]) => board.grid.querySelector(`.${style}`));
  const contents = `${shown.map(([, mark]) => mark.style)} ${unclued}`;
  if (contents === listed) return;
  listed = contents;
  fill(
    byId("legend"),
    ...shown.map(([face, mark]) => make("li", {}, swatch(face, mark), mark.words)),
    unclued && make("li", {}, swatch(COVERED), `${unclued} risk away from the numbers`),
  );
}
