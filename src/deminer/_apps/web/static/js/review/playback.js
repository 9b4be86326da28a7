// A moment of a game, which runs on by the clock or goes to a move.

import { countUpTo } from "./game.js";

/** @import { Game } from "./game.js" */

export class Playback {
  made = 0; // moves
  milliseconds = 0;
  speed = 1;
  isRunning = false;
  #frame = 0;
  #times;
  #faces;
  #onChange;

  /** @param {Game} game @param {(hasMoved: boolean) => void} onChange */
  constructor(game, onChange) {
    this.game = game;
    this.position = game.start;
    this.#faces = [...game.start.cells];
    this.#times = game.moves.map((move) => move.milliseconds);
    this.#onChange = onChange;
  }

  get isAtEnd() {
    return this.made === this.#times.length;
  }

  /** Stops just before the next move, with the pointer about to make it. @param {number} made */
  seek(made) {
    this.stop();
    this.#make(Math.min(Math.max(made, 0), this.#times.length));
    this.milliseconds = this.#times[this.made] ?? this.#times.at(-1) ?? 0;
    this.#onChange(true);
  }

  toggle() {
    if (this.isRunning) {
      this.stop();
      return this.#onChange(true);
    }
    if (this.isAtEnd) this.seek(0);
    this.isRunning = true;
    this.#tick(performance.now());
    this.#onChange(true);
  }

  stop() {
    this.isRunning = false;
    cancelAnimationFrame(this.#frame);
  }

  /** @param {number} last */
  #tick(last) {
    this.#frame = requestAnimationFrame(() => {
      const [now, before] = [performance.now(), this.made];
      const end = this.#times.at(-1) ?? 0;
      this.milliseconds = Math.min(this.milliseconds + (now - last) * this.speed, end);
      this.#make(countUpTo(this.#times, this.milliseconds));
      if (this.isAtEnd) this.stop();
      else this.#tick(now);
      this.#onChange(this.made !== before || this.isAtEnd);
    });
  }

  /** @param {number} made */
  #make(made) {
    if (made === this.made) return;
    if (made < this.made) [this.made, this.#faces] = [0, [...this.game.start.cells]];
    for (const { changed, faces } of this.game.moves.slice(this.made, made)) {
      for (const [place, index] of changed.entries()) this.#faces[index] = faces.charAt(place);
    }
    this.made = made;
    this.position = { ...this.game.start, cells: this.#faces.join("") };
  }
}
