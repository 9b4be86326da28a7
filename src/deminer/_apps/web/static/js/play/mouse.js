// The classic mouse: the right button flags as it goes down, and all else acts as it comes up.

import { faceAt, isCovered } from "../shared/position.js";

/** @import { Board } from "../board/board.js" */
/** @import { Cell } from "../shared/position.js" */
/** @import { Action } from "./session.js" */
/**
 * @typedef {object} Hand
 * @property {(action: Action, cell: Cell) => void} move
 * @property {(move: [Action, Cell] | null) => void} hold shows what letting go would open
 */

const [LEFT, MIDDLE, RIGHT] = [0, 1, 2];
const BOTH = 3; // in `buttons`

/** Pointer events would not tell of a second button. @param {Board} board @param {Hand} hand */
export function watchMouse(board, hand) {
  /** "either" began on an open cell: it opens a covered one, and chords on a number.
   * @type {Action | "either" | null} */
  let held = null;
  /** Where the right button went down on an open cell: a click, unless a chord comes of it.
   * @type {Cell | null} */
  let idleFlag = null;

  /** What letting go would do. A press on a covered cell never comes to be a chord.
   * @param {MouseEvent} event @returns {[Action, Cell] | null} */
  function moveAt(event) {
    const cell = board.cellAt(event);
    if (!held || !cell) return null;
    if (held === "chord") return ["chord", cell];
    if (isCovered(faceAt(board.position, cell))) return ["reveal", cell];
    return held === "either" ? ["chord", cell] : null;
  }

  function letGo() {
    held = idleFlag = null;
    hand.hold(null);
  }

  board.grid.addEventListener("mousedown", (event) => {
    event.preventDefault(); // The middle button would scroll.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    const { button, buttons, shiftKey, ctrlKey } = event;
    const cell = board.cellAt(event);
    const isOnCovered = cell !== null && isCovered(faceAt(board.position, cell));
    if (button === MIDDLE || (buttons & BOTH) === BOTH || (button === LEFT && shiftKey)) {
      held = "chord";
    } else if (button === RIGHT || (button === LEFT && ctrlKey)) {
      if (isOnCovered) hand.move("flag", cell);
      else idleFlag = cell;
    } else if (button === LEFT) held = isOnCovered ? "reveal" : "either";
    hand.hold(moveAt(event));
  });

  addEventListener("mousemove", (event) => {
    if (held) hand.hold(moveAt(event));
  });

  // The first button to come up makes a chord, and the second does nothing.
  addEventListener("mouseup", (event) => {
    if (!held && !idleFlag) return;
    const move = moveAt(event);
    if (move) hand.move(...move);
    else if (!held && idleFlag) hand.move("flag", idleFlag);
    letGo();
  });
  addEventListener("blur", letGo);
}
