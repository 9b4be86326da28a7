// A piece of advice, whose proof can be stepped through on the board.

import { proofLayer } from "../board/layers.js";
import { fill, icon, make } from "./dom.js";
import { prose } from "./words.js";

/** @import { Cell } from "./position.js" */
/** @import { Binding } from "./keys.js" */
/**
 * @typedef {object} Step
 * @property {Cell[]} cells
 * @property {boolean} are_mines
 * @property {Cell[]} clues
 * @property {[Cell, boolean][]} supposed
 * @property {string} text
 * @property {string | null} pattern
 */
/** @typedef {{text: string, cell: Cell | null, steps: Step[], pattern: string | null}} Advice */

export class Proof {
  /** @type {Advice | null} */
  advice = null;
  #place = 0; // 0 for the whole, or a step's number
  #text = make("p", { ariaLive: "polite" });
  #counter = make("span");
  #stepper;
  #element;
  #onStep;

  /** @param {HTMLElement} element @param {() => void} onStep */
  constructor(element, onStep) {
    this.#element = element;
    this.#onStep = onStep;
    /** @param {string} name @param {string} ariaLabel @param {number} by */
    const button = (name, ariaLabel, by) =>
      make("button", { className: "square", ariaLabel, onclick: () => this.step(by) }, icon(name));
    this.#stepper = make(
      "div",
      { className: "row stepper" },
      this.#counter,
      button("back", "The step before", -1),
      button("next", "The next step", 1),
    );
    element.classList.add("prose");
    fill(element, this.#stepper, this.#text);
    this.show(null);
  }

  /** @param {Advice | null} advice */
  show(advice) {
    this.advice = advice;
    this.#place = 0;
    this.#write();
  }

  /** @param {number} by */
  step(by) {
    const places = this.#steps.length + 1;
    if (places <= 2) return;
    this.#place = (this.#place + by + places) % places;
    this.#write();
    this.#onStep();
  }

  get layer() {
    return proofLayer(this.#steps, this.#place);
  }

  /** @returns {Binding} */
  get binding() {
    const run = (/** @type {string} */ key) => this.step(key === "," ? -1 : 1);
    return { keys: [",", "."], shown: ", and .", does: "Step through a proof", run };
  }

  get #steps() {
    return this.advice?.steps ?? [];
  }

  #write() {
    const count = this.#steps.length;
    const { text = "", pattern = null } = this.#steps[this.#place - 1] ?? this.advice ?? {};
    this.#element.hidden = !text;
    this.#stepper.hidden = count < 2;
    this.#counter.textContent = this.#place
      ? `Step ${this.#place} of ${count}`
      : `A proof in ${count} steps`;
    fill(this.#text, pattern && make("span", { className: "chip" }, pattern), ...prose(text));
  }
}
