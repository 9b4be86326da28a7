// What the analysis puts on the board.

import { swatch } from "../board/cell.js";
import { MARKS, markLayer, riskLayer, uncluedRisk, winLayer } from "../board/layers.js";
import { showLegend } from "../board/legend.js";
import { byId, fill, make } from "../shared/dom.js";
import { COVERED, faceAt, isCovered } from "../shared/position.js";
import { positionOf } from "./sheet.js";

/** @import { Board } from "../board/board.js" */
/** @import { Layer } from "../board/layers.js" */
/** @import { Analysis } from "./analysis.js" */
/** @import { Sheet } from "./sheet.js" */

/** For a cell that is certain only if what is in doubt is right, by its risk: 0, and then 1. */
const UNPROVED = [
  { style: "unproved if-safe", words: "perhaps safe: it rests on a doubt", text: "?" },
  { style: "unproved if-mine", words: "perhaps a mine: it rests on a doubt", text: "?" },
];

/** Win chances give way to mine chances where there are none.
 * @param {Board} board @param {Sheet} sheet @param {Analysis} analysis
 * @param {string} view @param {Layer} proof @param {Layer | null} efficient */
export function drawAnalysis(board, sheet, { study, worth }, view, proof, efficient) {
  const position = positionOf(sheet);
  const risks = view === "plain" ? null : study?.risks;
  const wins = view === "wins" ? worth?.wins : null;
  const best = worth?.best?.cell;
  const doubts = markLayer(sheet.doubtful, MARKS.doubt);
  const resting = markLayer(study?.resting ?? [], MARKS.doubt);
  const chances =
    risks && (wins ? winLayer(risks, wins, worth?.win_chance ?? 0) : riskLayer(position, risks));

  /** @type {Layer} */
  function unproved(row, col, face) {
    const isShown = (risks || proof(row, col, face)) && isCovered(face) && resting(row, col, face);
    return isShown ? UNPROVED[study?.risks?.[row]?.[col] ?? -1] : null;
  }
  /** @param {Layer} layer @param {Layer} other @returns {Layer} */
  const unless = (layer, other) => (row, col, face) =>
    other(row, col, face) ? null : layer(row, col, face);

  board.draw(
    position,
    chances && unless(chances, resting),
    unproved,
    risks && markLayer(worth?.fifty_fifties?.flat() ?? [], MARKS.fifty),
    risks && markLayer(best && isCovered(faceAt(position, best)) ? [best] : [], MARKS.best),
    efficient,
    unless(unless(proof, resting), doubts),
    markLayer(study?.clues ?? [], MARKS.conflict),
    doubts,
  );
  showLegend(board, risks && !wins ? uncluedRisk(position, risks) : null);
  const shown = UNPROVED.filter(({ style }) => board.grid.getElementsByClassName(style).length);
  fill(byId("unproved"), ...shown.map((mark) => make("li", {}, swatch(COVERED, mark), mark.words)));
}
