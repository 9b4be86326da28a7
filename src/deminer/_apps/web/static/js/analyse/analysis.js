// Keeps the server's answers in step with the position: first the mine chances, then the search.

import { causeOf, wasDropped } from "../shared/messages.js";
import { ask, Latest } from "../shared/server.js";
import { questionOf } from "./sheet.js";

/** @import { Cell, Chances } from "../shared/position.js" */
/** @import { Advice } from "../shared/proof.js" */
/** @import { Sheet } from "./sheet.js" */
/**
 * @typedef {object} Study either the `risks` with their words, or a `conflict`
 * @property {string[]} [assumptions]
 * @property {Chances} [risks]
 * @property {string} [headline]
 * @property {string} [basis]
 * @property {string[]} [notes]
 * @property {Cell[]} [resting]
 * @property {[name: string, mines: number] | null} [likely_level]
 * @property {string} [conflict]
 * @property {Cell[]} [clues]
 * @property {string[]} [cut_that_fits]
 * @property {boolean} [blames_total]
 */
/**
 * @typedef {object} Worth with the `wins`, or else the `lack` that says why not
 * @property {Advice | null} best
 * @property {{cell: Cell, risk: number, win: number | null, is_in_doubt: boolean}[]} moves
 * @property {string[]} caveats
 * @property {string} [lack]
 * @property {Chances} [wins]
 * @property {number} [win_chance]
 * @property {boolean} [exact]
 * @property {string} [win_kind]
 * @property {Cell[][]} [fifty_fifties]
 * @property {Cell[]} [dead]
 */

const GRACE = 250; // After an edit, old figures stay up for so many ms, or the board would flicker.
const DEEP = 10;

export class Analysis {
  /** @type {Study | null} */
  study = null;
  /** @type {Worth | null} */
  worth = null;
  effort = 1;
  isBusy = false;
  #latest = new Latest();
  #expiry = { study: 0, worth: 0 };
  #onAnswer;

  /** @param {() => void} onAnswer */
  constructor(onAnswer) {
    this.#onAnswer = onAnswer;
  }

  /** @param {Sheet} sheet @param {boolean} isEdit whether it is near the last one */
  async follow(sheet, isEdit) {
    const [signal, question] = [this.#latest.next(), questionOf(sheet)];
    this.effort = 1;
    this.isBusy = true;
    for (const part of /** @type {const} */ (["study", "worth"])) {
      if (!isEdit) this[part] = null;
      this.#expiry[part] ||= setTimeout(() => this.#take(part, null), GRACE);
    }
    /** @type {Study} */
    const study = await ask("analyse/study", question, signal).catch((error) => {
      if (wasDropped(error)) throw error;
      return { conflict: causeOf(error) };
    });
    if (study.conflict) {
      this.isBusy = false;
      this.worth = null;
    }
    this.#take("study", study);
    if (!study.conflict) await this.#search(question, signal);
  }

  /** @param {Sheet} sheet */
  deepen(sheet) {
    if (this.isBusy) return;
    this.effort = DEEP;
    this.isBusy = true;
    this.#onAnswer();
    this.#search(questionOf(sheet), this.#latest.next());
  }

  /** @param {object} question @param {AbortSignal} signal */
  async #search(question, signal) {
    const asked = ask("analyse/worth", { ...question, effort: this.effort }, signal);
    const worth = await asked.catch((error) => {
      if (wasDropped(error)) throw error;
      return { best: null, moves: [], caveats: [], lack: causeOf(error) };
    });
    this.isBusy = false;
    this.#take("worth", worth);
  }

  /** @param {"study" | "worth"} part @param {any} answer */
  #take(part, answer) {
    clearTimeout(this.#expiry[part]);
    this.#expiry[part] = 0;
    this[part] = answer;
    this.#onAnswer();
  }
}
