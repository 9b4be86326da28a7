// The player's pointer. A game that has only its clicks glides from each to the next.

import { make } from "../shared/dom.js";
import { countUpTo } from "./game.js";

/** @import { Board } from "../board/board.js" */
/** @import { Game, Track } from "./game.js" */

const GLIDE = 400; // The pointer sets off at most so many ms before it arrives.

export class Pointer {
  #element = make("div", { className: "pointer" });
  /** @type {Track} */
  #track = { milliseconds: [], x: [], y: [], held: [] };
  #board;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
    board.field.append(this.#element);
  }

  /** @param {Game} game */
  load({ track, moves }) {
    this.#track = track ?? {
      milliseconds: moves.map((move) => move.milliseconds),
      x: moves.map(({ cell }) => cell[1] + 0.5),
      y: moves.map(({ cell }) => cell[0] + 0.5),
      held: [],
    };
  }

  /** @param {number} time @param {boolean} isShown */
  show(time, isShown) {
    const { milliseconds: times, x, y, held } = this.#track;
    const last = Math.max(countUpTo(times, time) - 1, 0);
    const arrives = times[last + 1] ?? Number.POSITIVE_INFINITY;
    const leaves = Math.max(times[last] ?? 0, arrives - GLIDE);
    const share = time > leaves ? (time - leaves) / (arrives - leaves) : 0;
    /** @param {number[]} places @param {number} most */
    const between = (places, most) => {
      const [from = 0, to = from] = places.slice(last, last + 2);
      return `${Math.min(Math.max(from + share * (to - from), 0), most)}`;
    };
    const { width, height } = this.#board.position;
    this.#element.hidden = !isShown || !times.length;
    this.#element.style.setProperty("--x", between(x, width));
    this.#element.style.setProperty("--y", between(y, height));
    this.#element.classList.toggle("held", Boolean(held[last]));
  }
}
