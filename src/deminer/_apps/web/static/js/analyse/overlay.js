// What the analysis puts on the board.

import { MARKS, markLayer, riskLayer, uncluedRisk, winLayer } from "../board/layers.js";
import { showLegend } from "../board/legend.js";
import { faceAt, isCovered } from "../shared/position.js";

/** @import { Board } from "../board/board.js" */
/** @import { Layer } from "../board/layers.js" */
/** @import { Analysis } from "./analysis.js" */
/** @import { Sheet } from "./editor.js" */

/** Win chances give way to mine chances where there are none.
 * @param {Board} board @param {Sheet} sheet @param {Analysis} analysis
 * @param {string} view @param {Layer} proof */
export function drawAnalysis(board, { position, doubtful }, { study, worth }, view, proof) {
  const risks = view === "plain" ? null : study?.risks;
  const wins = view === "wins" ? worth?.wins : null;
  const best = worth?.best?.cell;
  const layers = risks
    ? [
        wins ? winLayer(risks, wins, worth?.win_chance ?? 0) : riskLayer(position, risks),
        markLayer(worth?.fifty_fifties?.flat() ?? [], MARKS.fifty),
        markLayer(best && isCovered(faceAt(position, best)) ? [best] : [], MARKS.best),
        markLayer(study?.resting ?? [], MARKS.resting),
      ]
    : [];
  const faults = [markLayer(study?.clues ?? [], MARKS.conflict), markLayer(doubtful, MARKS.doubt)];
  board.draw(position, ...layers, proof, ...faults);
  showLegend(board, risks && !wins ? uncluedRisk(position, risks) : null);
}
