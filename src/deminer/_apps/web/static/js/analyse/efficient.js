// The efficient move. The server is asked for it only while its switch is on.

import { wayLayer } from "../board/layers.js";
import { byId, fill } from "../shared/dom.js";
import { causeOf, wasDropped } from "../shared/messages.js";
import { FLAG, faceAt } from "../shared/position.js";
import { ask, Latest } from "../shared/server.js";
import { recall, remember } from "../shared/storage.js";
import { nameOf, prose } from "../shared/words.js";
import { questionOf } from "./sheet.js";

/** @import { Cell } from "../shared/position.js" */
/** @import { Analysis } from "./analysis.js" */
/** @import { Sheet } from "./sheet.js" */
/** @typedef {{clicks: [verb: string, cell: Cell][], text: string}} Way */

const SEARCHING = "Searching…";

export class Efficient {
  #isOn = Boolean(recall("localStorage", "efficient"));
  #latest = new Latest();
  /** @type {() => Way} */
  #way = () => onlyWords("");
  #said = "";
  #analysis;
  #redraw;

  /** @param {Analysis} analysis @param {() => void} redraw */
  constructor(analysis, redraw) {
    this.#analysis = analysis;
    this.#redraw = redraw;
  }

  /** Writes the move's words, and gives its marks. */
  show() {
    const { clicks, text } = this.#way();
    if (text !== this.#said) fill(byId("efficient-move"), ...prose(text));
    this.#said = text;
    return wayLayer(clicks, "efficient", "efficient move");
  }

  /** Gives the move's cell, if it is now on show. @param {Sheet} sheet */
  toggle(sheet) {
    this.#isOn = !this.#isOn;
    remember("localStorage", "efficient", this.#isOn || null);
    const found = this.follow(sheet);
    this.#redraw();
    return found;
  }

  /** @param {Sheet} sheet @returns {Promise<Cell | undefined>} */
  async follow(sheet) {
    const signal = this.#latest.next();
    byId("efficient").ariaPressed = `${this.#isOn}`;
    this.#way = () => onlyWords(this.#isOn ? SEARCHING : "");
    if (!this.#isOn) return;
    try {
      /** @type {Way} */
      const way = await ask("analyse/efficient", questionOf(sheet), signal);
      this.#way = () => (way.clicks.length ? way : this.#guess(sheet, way.text));
    } catch (error) {
      if (wasDropped(error)) return;
      this.#way = () => onlyWords(causeOf(error));
    }
    this.#redraw();
    return this.#way().clicks[0]?.[1];
  }

  /** It is the page's best move, however hard that was searched for.
   * @param {Sheet} sheet @param {string} cause @returns {Way} */
  #guess({ position }, cause) {
    const { worth } = this.#analysis;
    const cell = worth?.best?.cell;
    if (!cell) return onlyWords(worth?.lack ?? SEARCHING);
    const verbs = faceAt(position, cell) === FLAG ? ["unflag", "open"] : ["open"];
    const aim = worth.wins ? "the chance to win" : "safety";
    return {
      clicks: verbs.map((verb) => [verb, cell]),
      text: `${cause}, ${aim} comes first: ${verbs.join(" and ")} ${nameOf(cell)}.`,
    };
  }
}

/** @param {string} text @returns {Way} */
const onlyWords = (text) => ({ clicks: [], text });
