// Holds the sheet, and every edit of it, with undo and redo.

import { enable, onClick } from "../shared/dom.js";
import { faceAt, isSame, resized, withFace } from "../shared/position.js";

/** @import { Cell, Position } from "../shared/position.js" */
/** @import { Sheet } from "./sheet.js" */

const MOST_UNDONE = 1000;

export class Editor {
  /** @type {Sheet[]} */
  #past = [];
  /** @type {Sheet[]} */
  #future = [];
  /** @type {unknown} */
  #gesture = null;
  #onChange;

  /** @param {Sheet} sheet @param {(before: Sheet) => void} onChange */
  constructor(sheet, onChange) {
    this.sheet = sheet;
    this.#onChange = onChange;
    onClick("undo", () => this.undo());
    onClick("redo", () => this.redo());
    this.#showButtons();
  }

  /** As it was entered. */
  get position() {
    return this.sheet.position;
  }

  /** Changes in a row that name one `gesture`, such as a drag, are undone together.
   * @param {Partial<Sheet>} change @param {unknown} [gesture] */
  change(change, gesture = null) {
    if (gesture === null || gesture !== this.#gesture) {
      this.#past = [...this.#past.slice(-MOST_UNDONE), this.sheet];
    }
    this.#future = [];
    this.#become({ ...this.sheet, ...change }, gesture);
  }

  /** A doubtful cell that is set, even to what it was, is in doubt no more.
   * @param {Cell} cell @param {string} face @param {unknown} [gesture] */
  set(cell, face, gesture) {
    const position = withFace(this.position, cell, face);
    const doubtful = this.sheet.doubtful.filter((other) => !isSame(other, cell));
    if (position.cells !== this.position.cells || doubtful.length < this.sheet.doubtful.length) {
      const isLastDoubt = !doubtful.length && this.sheet.doubtful.length > 0;
      this.change({ position, doubtful, ...(isLastDoubt && { notes: [] }) }, gesture);
    }
  }

  /** The user gives the total, the cut sides or both, which are then assumed no more.
   * @param {Partial<Pick<Position, "mines" | "cut">>} given @param {unknown} [gesture] */
  give(given, gesture) {
    const assumed = this.sheet.assumed.filter((name) => !(name in given));
    this.change({ position: { ...this.position, ...given }, assumed }, gesture);
  }

  /** Each cell that is left keeps its doubt.
   * @param {number} width @param {number} height @param {unknown} [gesture] */
  resize(width, height, gesture) {
    if (width === this.position.width && height === this.position.height) return;
    const position = resized(this.position, width, height);
    const doubtful = this.sheet.doubtful.filter((cell) => faceAt(position, cell));
    this.change({ position, doubtful, shot: null }, gesture);
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  /** @param {Sheet[]} from @param {Sheet[]} to */
  #travel(from, to) {
    const sheet = from.pop();
    if (!sheet) return;
    to.push(this.sheet);
    this.#become(sheet, null);
  }

  /** @param {Sheet} sheet @param {unknown} gesture */
  #become(sheet, gesture) {
    const before = this.sheet;
    this.sheet = sheet;
    this.#gesture = gesture;
    this.#showButtons();
    this.#onChange(before);
  }

  #showButtons() {
    enable("undo", this.#past.length > 0);
    enable("redo", this.#future.length > 0);
  }
}
