// The board of every page. It draws what it is given, and knows no rule of the game.

import { byId, fill, icon, make, onClick } from "../shared/dom.js";
import { blank, faceAt, SIDES } from "../shared/position.js";
import { recall, remember } from "../shared/storage.js";
import { lookOf, paint } from "./cell.js";

/** @import { Binding } from "../shared/keys.js" */
/** @import { Cell, Position } from "../shared/position.js" */
/** @import { Layer } from "./layers.js" */

const LARGE = 1500; // cells, past which rows out of sight are not laid out
const ZOOM = { step: 1.25, least: -4, most: 4 };
const LEAP = 8;
/** @type {Record<string, Cell>} */
const STEPS = { arrowleft: [0, -1], arrowright: [0, 1], arrowup: [-1, 0], arrowdown: [1, 0] };

export class Board {
  frame = byId("board");
  grid = make("div", { className: "cells", role: "grid", tabIndex: 0, ariaLabel: "Board" });
  /** What is put here lies over the cells. */
  field = make("div", { className: "field-of-cells" });
  position = blank(0, 0, null);
  /** @type {Cell | null} */
  cursor = null;
  /** @type {HTMLElement[]} */
  #cells = [];
  /** @type {string[]} */
  #looks = [];
  #zoom = 0;
  #columns = make("div", { className: "ruler of-columns", ariaHidden: "true" });
  #rows = make("div", { className: "ruler of-rows", ariaHidden: "true" });
  #edges = make("div", { className: "edges" });
  #cursorRing = make("div", { className: "ring", hidden: true });
  #pointedRing = make("div", { className: "ring pointed", hidden: true });

  constructor() {
    fill(this.field, this.grid, this.#edges, this.#cursorRing, this.#pointedRing);
    fill(this.frame, make("div", { className: "board" }, this.#columns, this.#rows, this.field));
    this.frame.classList.add("board-frame");
    this.grid.addEventListener("contextmenu", (event) => event.preventDefault());
    document.getElementById("zoom")?.replaceWith(zoomButtons());
    onClick("zoom-in", () => this.#zoomBy(1));
    onClick("zoom-out", () => this.#zoomBy(-1));
    document.addEventListener("pointerover", (event) => {
      this.#place(this.#pointedRing, cellNamedBy(event));
    });
    document.addEventListener("click", (event) => this.bringToEye(cellNamedBy(event)));
  }

  /** Repaints the cells that have changed.
   * @param {Position} position @param {(Layer | false | null | undefined)[]} layers */
  draw(position, ...layers) {
    const { width, height, cells, cut } = position;
    const isResized = width !== this.position.width || height !== this.position.height;
    this.position = position;
    if (isResized) this.#build();
    for (const side of SIDES) {
      this.#edges.style.setProperty(`border-${side}-width`, cut.includes(side) ? "2px" : "");
    }
    this.#cells.forEach((element, index) => {
      const face = cells.charAt(index);
      const marks = [];
      for (const layer of layers) {
        const mark = layer ? layer(Math.floor(index / width), index % width, face) : null;
        if (mark) marks.push(mark);
      }
      const look = lookOf(face, marks);
      const key = look.style + look.words + look.badge + look.level;
      if (key !== this.#looks[index]) paint(element, look);
      this.#looks[index] = key;
    });
  }

  /** @param {Cell} cell */
  elementAt([row, col]) {
    return this.#cells[row * this.position.width + col];
  }

  /** @param {{clientX: number, clientY: number}} point @returns {Cell | null} */
  cellAt({ clientX, clientY }) {
    const [grid, frame] = [this.grid.getBoundingClientRect(), this.frame.getBoundingClientRect()];
    const side = (grid.width - 1) / this.position.width;
    /** @type {Cell} */
    const cell = [
      Math.floor((clientY - grid.y - 1) / side),
      Math.floor((clientX - grid.x - 1) / side),
    ];
    const isInSight =
      frame.left <= clientX &&
      clientX < frame.right &&
      frame.top <= clientY &&
      clientY < frame.bottom;
    return isInSight && faceAt(this.position, cell) ? cell : null;
  }

  /** @param {Cell | null} cell */
  setCursor(cell) {
    if (this.cursor) this.elementAt(this.cursor)?.removeAttribute("id");
    this.cursor = this.#place(this.#cursorRing, cell) ? cell : null;
    const element = this.cursor && this.elementAt(this.cursor);
    if (!element) return this.grid.removeAttribute("aria-activedescendant");
    element.id = `cell-${cell?.join("-")}`;
    this.grid.setAttribute("aria-activedescendant", element.id);
  }

  /** Scrolls the board, and not the page, until the cell is in sight. @param {Cell} cell */
  reveal(cell) {
    const [box, frame] = [
      this.elementAt(cell)?.getBoundingClientRect(),
      this.frame.getBoundingClientRect(),
    ];
    if (!box) return;
    const margin = 2 * box.width + 20;
    this.frame.scrollBy(
      overhang(box.left - frame.left, box.right - frame.right, margin),
      overhang(box.top - frame.top, box.bottom - frame.bottom, margin),
    );
  }

  /** Scrolls the board until the cell is in its middle. @param {Cell} cell */
  centre(cell) {
    const box = this.elementAt(cell)?.getBoundingClientRect();
    if (!box) return;
    const frame = this.frame.getBoundingClientRect();
    this.frame.scrollBy(
      (box.left + box.right - frame.left - frame.right) / 2,
      (box.top + box.bottom - frame.top - frame.bottom) / 2,
    );
  }

  /** Scrolls the page too, as little as it can: on a phone, the words lie far below the board.
   * @param {Cell | null} cell */
  bringToEye(cell) {
    const element = cell && faceAt(this.position, cell) && this.elementAt(cell);
    if (!element) return;
    this.reveal(cell);
    const { top, bottom, height } = element.getBoundingClientRect();
    scrollBy(0, overhang(top, bottom - innerHeight, 2 * height));
  }

  /** The arrows' first press puts the cursor in the middle.
   * @param {() => void} [onMove] @returns {Binding} */
  arrows(onMove) {
    /** @param {string} key @param {KeyboardEvent} event */
    const run = (key, { shiftKey }) => {
      const { width, height } = this.position;
      const [down = 0, right = 0] = this.cursor ? (STEPS[key] ?? []) : [];
      const [row, col] = this.cursor ?? [height >> 1, width >> 1];
      const far = shiftKey ? LEAP : 1;
      /** @type {Cell} */
      const cell = [within(row + far * down, height), within(col + far * right, width)];
      this.setCursor(cell);
      this.grid.focus({ preventScroll: true });
      this.reveal(cell);
      onMove?.();
    };
    return { keys: Object.keys(STEPS), shown: "Arrows", does: "Move; with Shift, by 8 cells", run };
  }

  /** @returns {Binding} */
  get zooming() {
    const run = (/** @type {string} */ key) => this.#zoomBy(key === "-" ? -1 : 1);
    return { keys: ["+", "=", "-"], shown: "+ and -", does: "Zoom", run };
  }

  #build() {
    const { width, height } = this.position;
    this.setCursor(null);
    this.#place(this.#pointedRing, null);
    this.#cells = Array.from({ length: width * height }, () => make("div", { role: "gridcell" }));
    this.#looks = [];
    const rows = Array.from({ length: height }, (_, row) =>
      make("div", { role: "row" }, ...this.#cells.slice(row * width, (row + 1) * width)),
    );
    fill(this.grid, ...rows);
    fill(this.#columns, ...numbers(width));
    fill(this.#rows, ...numbers(height));
    this.grid.classList.toggle("large", width * height > LARGE);
    this.frame.style.setProperty("--width", `${width}`);
    this.frame.style.setProperty("--height", `${height}`);
    this.#zoomTo(Number(recall("sessionStorage", this.#zoomKey)) || 0);
  }

  /** @param {number} steps */
  #zoomBy(steps) {
    this.#zoomTo(this.#zoom + steps);
    remember("sessionStorage", this.#zoomKey, this.#zoom || null);
  }

  /** @param {number} zoom */
  #zoomTo(zoom) {
    this.#zoom = Math.min(Math.max(zoom, ZOOM.least), ZOOM.most);
    this.frame.style.setProperty("--zoom", `${ZOOM.step ** this.#zoom}`);
  }

  get #zoomKey() {
    return `zoom ${location.pathname} ${this.position.width}x${this.position.height}`;
  }

  /** Returns whether the cell is on the board. @param {HTMLElement} ring @param {Cell | null} cell */
  #place(ring, cell) {
    ring.hidden = !cell || !faceAt(this.position, cell);
    if (!cell || ring.hidden) return false;
    ring.style.setProperty("--row", `${cell[0]}`);
    ring.style.setProperty("--col", `${cell[1]}`);
    return true;
  }
}

function zoomButtons() {
  /** @param {string} way @param {string} picture @param {string} key */
  const button = (way, picture, key) => {
    const [id, ariaLabel] = [`zoom-${way}`, `Zoom ${way}`];
    const title = `${ariaLabel} (${key})`;
    return make("button", { id, className: "square", ariaLabel, title }, icon(picture));
  };
  const buttons = [button("out", "minus", "-"), button("in", "plus", "+")];
  return make("div", { className: "group", role: "group", ariaLabel: "Zoom" }, ...buttons);
}

/** How far to scroll a box to be `margin` inside a frame, by how far each end is past the frame's.
 * @param {number} start @param {number} end @param {number} margin */
const overhang = (start, end, margin) => Math.min(start - margin, 0) + Math.max(end + margin, 0);

/** @param {Event} event @returns {Cell | null} */
function cellNamedBy({ target }) {
  const named = target instanceof Element ? target.closest("[data-cell]") : null;
  const [row, col] = named?.getAttribute("data-cell")?.split(",").map(Number) ?? [];
  return row === undefined || col === undefined ? null : [row, col];
}

/** @param {number} place @param {number} count */
const within = (place, count) => Math.min(Math.max(place, 0), count - 1);

/** @param {number} length */
const numbers = (length) => Array.from({ length }, (_, number) => make("span", {}, `${number}`));
