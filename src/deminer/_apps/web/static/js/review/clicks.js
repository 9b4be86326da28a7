// The clicks that a game wasted: their list, their marks on the board, and what was better.

import { MARKS, wayLayer } from "../board/layers.js";
import { byId, fill, make } from "../shared/dom.js";
import { prose } from "../shared/words.js";
import { followInList } from "./report.js";

/** @import { Cell } from "../shared/position.js" */
/**
 * @typedef {object} Loss wasted clicks that came together
 * @property {number[]} moves
 * @property {number} at the move before which `better` could be played
 * @property {number} clicks
 * @property {string} title
 * @property {string} cost
 * @property {string} text
 * @property {[verb: string, cell: Cell][]} better
 */
/** @typedef {{overview: string, wasted: (number | null)[], losses: Loss[]}} Clicks */

export class Waste {
  /** @type {Clicks | null} */
  #clicks = null;

  /** @param {Clicks | null} clicks */
  load(clicks) {
    this.#clicks = clicks;
    const rows = (clicks?.losses ?? []).map(({ at, clicks, title, cost }) => {
      const button = make(
        "button",
        { value: `${at}` },
        make("span", { className: "sign", ariaHidden: "true" }, `+${clicks}`),
        make("strong", {}, `${at + 1}.`),
        title,
        make("span", { className: "muted push" }, cost),
      );
      return make("li", {}, button);
    });
    byId("waste").hidden = !rows.length;
    fill(byId("losses"), ...rows);
    // On a phone it is under the board, far from the button that asks for it.
    if (rows.length) byId("waste").scrollIntoView({ block: "end" });
  }

  /** The places of the moves that wasted a click. */
  get moves() {
    return this.#clicks?.losses.flatMap(({ moves }) => moves) ?? [];
  }

  /** For the move itself, if it was wasted. @param {number} made */
  markAt(made) {
    const clicks = this.#clicks?.wasted[made];
    return clicks ? { ...MARKS.wasted, badge: `+${clicks}` } : null;
  }

  /** What was better, on the one position that it fits. @param {number} made */
  layerAt(made) {
    const loss = this.#lossAt(made);
    return wayLayer(loss?.at === made ? loss.better : [], "shorter", "shorter");
  }

  /** @param {number} made @param {boolean} isRunning */
  follow(made, isRunning) {
    const loss = this.#lossAt(made);
    followInList("losses", loss?.at ?? made);
    const text = loss && !isRunning ? loss.text : "";
    if (text !== byId("loss").textContent) fill(byId("loss"), ...prose(text));
  }

  /** @param {number} made */
  #lossAt(made) {
    return this.#clicks?.losses.find(({ moves }) => moves.includes(made));
  }
}
