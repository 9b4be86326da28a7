// The chance to win before each move, with the moves that took a risk or wasted clicks.

import { byId, fill, shape, write } from "../shared/dom.js";
import { percent } from "../shared/words.js";
import { hasEnded, markedMoves, signOf, styleOf } from "./game.js";

/** @import { Game } from "./game.js" */
/** @typedef {[made: number, chance: number]} Point */

const INSET = 8; // pixels above 100% and below 0%
const BAR = 7; // pixels of height for each click that a move wasted
const REACH = 22; // pixels from a dot within which a press means that dot

export class Graph {
  #svg = byId("graph", SVGSVGElement);
  #now = shape("line", { class: "now", y1: 0, y2: "100%" });
  /** @type {Game | null} */
  #game = null;
  /** @type {Point[] | null} */
  #points = null;
  #made = 0;
  /** @type {(number | null)[]} */
  #wasted = [];

  /** @param {(made: number) => void} seek */
  constructor(seek) {
    new ResizeObserver(() => this.#draw()).observe(this.#svg);
    const plot = byId("plot");
    let pressedAt = 0; // or infinity, once the press has become a drag
    plot.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      plot.setPointerCapture(event.pointerId);
      pressedAt = event.clientX;
    });
    plot.addEventListener("pointermove", (event) => {
      if (!plot.hasPointerCapture(event.pointerId)) return;
      if (Math.abs(event.clientX - pressedAt) < REACH / 2) return;
      pressedAt = Number.POSITIVE_INFINITY;
      seek(this.#moveAt(event));
    });
    plot.addEventListener("pointerup", (event) => {
      if (!plot.hasPointerCapture(event.pointerId)) return;
      if (Number.isFinite(pressedAt)) seek(this.#dotNear(event) ?? this.#moveAt(event));
    });
  }

  /** With no points yet, it shows the marked moves alone. @param {Game} game @param {Point[] | null} points */
  load(game, points) {
    const isOver = hasEnded(game.state);
    /** @type {Point} */
    const end = [game.moves.length, Number(game.state === "won")];
    this.#game = game;
    this.#points = isOver && points?.length ? [...points, end] : points;
    this.#draw();
    this.pointAt(this.#made);
  }

  /** @param {(number | null)[]} wasted the clicks, for each move */
  showWaste(wasted) {
    this.#wasted = wasted;
    this.#draw();
  }

  /** @param {number} made */
  pointAt(made) {
    this.#made = made;
    const x = `${(100 * made) / (this.#game?.moves.length || 1)}%`;
    this.#now.setAttribute("x1", x);
    this.#now.setAttribute("x2", x);
    // A flag changes no chance, so it has that of the next move that opens a cell.
    const chance = made ? this.#points?.find(([index]) => index >= made)?.[1] : undefined;
    const lack = this.#points?.length ? "" : "There is none for this game";
    const figure = chance === undefined ? "" : percent(chance);
    let note = figure ? `${figure} with good play` : lack;
    if (this.#game?.no_guess) note = `No-guess board${figure && `: ${figure}`}`;
    write("graph-note", this.#points ? note : "Searching each position…");
  }

  /** @param {PointerEvent} event */
  #moveAt({ clientX }) {
    const { left, width } = this.#svg.getBoundingClientRect();
    return Math.round(((clientX - left) / width) * (this.#game?.moves.length ?? 0));
  }

  /** @param {PointerEvent} event */
  #dotNear({ clientX, clientY }) {
    const dots = [...this.#svg.querySelectorAll(".dot")].map((dot) => {
      const { x, y, width } = dot.getBoundingClientRect();
      const distance = Math.hypot(x + width / 2 - clientX, y + width / 2 - clientY);
      return { made: Number(dot.getAttribute("data-made")), distance };
    });
    const [nearest] = dots.sort((one, other) => one.distance - other.distance);
    return nearest && nearest.distance <= REACH ? nearest.made : null;
  }

  #draw() {
    if (!this.#game) return;
    const { width, height } = this.#svg.getBoundingClientRect();
    const count = this.#game.moves.length || 1;
    const x = (/** @type {number} */ made) => (width * made) / count;
    const y = (/** @type {number} */ chance) => INSET + (height - 2 * INSET) * (1 - chance);

    const rules = [0, 0.5, 1].flatMap((chance) => [
      shape("line", { class: "rule", x1: 0, x2: width, y1: y(chance), y2: y(chance) }),
      shape("text", { x: -6, y: y(chance) }, `${100 * chance}%`),
    ]);
    const points = this.#points ?? [];
    const curve = points.map(([made, chance]) => `${x(made)},${y(chance)}`).join(" ");
    const base = [points.at(-1), points[0]].map((point) => `${x(point?.[0] ?? 0)},${y(0)}`);
    // Each lies at what it was worth, on a stem from the best.
    const marks = markedMoves(this.#game).map(({ index, judged }) => {
      const [cx, cy] = [x(index), y(judged.win_chance ?? 0)];
      return shape(
        "g",
        { class: styleOf(judged) },
        shape("line", {
          class: "stem",
          x1: cx,
          x2: cx,
          y1: cy,
          y2: y(judged.best_win_chance ?? 0),
        }),
        shape("circle", { class: "dot", cx, cy, r: 8, "data-made": index }),
        shape("text", { class: "sign", x: cx, y: cy }, signOf(judged)),
      );
    });
    const bars = this.#wasted.flatMap((clicks, made) => {
      if (!clicks) return [];
      const top = Math.max(y(0) - BAR * clicks, y(1));
      return shape("line", { class: "waste", x1: x(made), x2: x(made), y1: y(0), y2: top });
    });
    fill(
      this.#svg,
      ...rules,
      shape("polygon", { class: "area", points: `${curve} ${base.join(" ")}` }),
      shape("polyline", { class: "curve", points: curve }),
      ...bars,
      this.#now,
      ...marks,
    );
  }
}
