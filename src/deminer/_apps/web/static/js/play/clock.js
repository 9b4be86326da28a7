// A stopwatch.

export class Clock {
  #banked = 0;
  /** @type {number | null} */
  #since = null;

  get milliseconds() {
    return Math.round(this.#banked + (this.#since === null ? 0 : performance.now() - this.#since));
  }

  /** It runs on from this time, unless it is past that already. @param {number} least */
  start(least) {
    this.#banked += Math.max(least - this.milliseconds, 0);
    this.#since ??= performance.now();
  }

  /** Stops it at this time. @param {number} milliseconds */
  set(milliseconds) {
    this.#banked = milliseconds;
    this.#since = null;
  }
}
