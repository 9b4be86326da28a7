// The efficient move. The server is asked for it only while its switch is on.

import { MARKS, markLayer } from "../board/layers.js";
import { byId, fill } from "../shared/dom.js";
import { causeOf, wasDropped } from "../shared/messages.js";
import { ask, Latest } from "../shared/server.js";
import { recall, remember } from "../shared/storage.js";
import { prose } from "../shared/words.js";
import { questionOf } from "./sheet.js";

/** @import { Layer } from "../board/layers.js" */
/** @import { Cell } from "../shared/position.js" */
/** @import { Sheet } from "./sheet.js" */

export class Efficient {
  /** @type {Layer | null} */
  layer = null;
  #isOn = Boolean(recall("localStorage", "efficient"));
  #latest = new Latest();
  #redraw;

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.#redraw = redraw;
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
    this.layer = null;
    say(this.#isOn ? "Searching…" : "");
    if (!this.#isOn) return;
    try {
      const { cell, verb, text } = await ask("analyse/efficient", questionOf(sheet), signal);
      this.layer = markLayer([cell], { ...MARKS.efficient, words: `efficient move: ${verb}` });
      say(text);
      this.#redraw();
      return cell;
    } catch (error) {
      if (!wasDropped(error)) say(causeOf(error));
    }
  }
}

/** @param {string} text */
const say = (text) => fill(byId("efficient-move"), ...prose(text));
