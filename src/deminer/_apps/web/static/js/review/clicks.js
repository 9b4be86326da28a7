// The clicks that a game wasted: their list, their marks on the board, and what was better.

import { MARKS, wayLayer } from "../board/layers.js";
import { byId, fill, make } from "../shared/dom.js";
import { prose } from "../shared/words.js";
import { followInList } from "./report.js";

/** @import { Cell } from "../shared/position.js" */
/**
 * @typedef {object} Loss wasted clicks that came together
 * @property {number[]} moves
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
    const rows = (clicks?.losses ?? []).map(({ moves: [first = 0], clicks, title, cost }) => {
      const button = make(
        "button",
        { value: `${first}` },
        make("span", { className: "sign", ariaHidden: "true" }, `+${clicks}`),
        make("strong", {}, `${first + 1}.`),
        title,
        make("span", { className: "muted push" }, cost),
      );
      return make("li", {}, button);
    });
    byId("losses").hidden = !rows.length;
    fill(byId("losses"), ...rows);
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

  /** What was better. @param {number} made */
  layerAt(made) {
    return wayLayer(this.#lossAt(made)?.better ?? []);
  }

  /** @param {number} made @param {boolean} isRunning */
  follow(made, isRunning) {
    const loss = this.#lossAt(made);
    followInList("losses", loss?.moves[0] ?? made);
    const text = loss && !isRunning ? loss.text : "";
    if (text !== byId("loss").textContent) fill(byId("loss"), ...prose(text));
  }

  /** @param {number} made */
  #lossAt(made) {
    return this.#clicks?.losses.find(({ moves }) => moves.includes(made));
  }
}
