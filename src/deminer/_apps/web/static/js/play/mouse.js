// The classic mouse: the right button flags as it goes down, and all else acts as it comes up.

import { faceAt, isCovered } from "../shared/position.js";

/** @import { Board } from "../board/board.js" */
/** @import { Cell } from "../shared/position.js" */
/** @import { Action } from "./session.js" */
/**
 * @typedef {object} Hand
 * @property {(action: Action, cell: Cell) => void} move
 * @property {(action: Action, cell: Cell | null) => void} hold shows what letting go would open
 */

const [LEFT, MIDDLE, RIGHT] = [0, 1, 2];
const BOTH = 3; // in `buttons`

/** Pointer events would not tell of a second button. @param {Board} board @param {Hand} hand */
export function watchMouse(board, hand) {
  /** @type {Action | null} */
  let held = null;

  function letGo() {
    held = null;
    hand.hold("reveal", null);
  }

  board.grid.addEventListener("mousedown", (event) => {
    event.preventDefault(); // The middle button would scroll.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    const { button, buttons, shiftKey, ctrlKey } = event;
    const cell = board.cellAt(event);
    if (button === MIDDLE || (buttons & BOTH) === BOTH || (button === LEFT && shiftKey)) {
      held = "chord";
    } else if (button === RIGHT || (button === LEFT && ctrlKey)) {
      // On an open cell it is the first half of a chord, and no click of its own.
      if (cell && isCovered(faceAt(board.position, cell))) hand.move("flag", cell);
    } else if (button === LEFT) held = "reveal";
    if (held) hand.hold(held, cell);
  });

  addEventListener("mousemove", (event) => {
    if (held) hand.hold(held, board.cellAt(event));
  });

  // The first button to come up makes a chord, and the second does nothing.
  addEventListener("mouseup", (event) => {
    if (!held) return;
    const cell = board.cellAt(event);
    if (cell) hand.move(held, cell);
    letGo();
  });
  addEventListener("blur", letGo);
}
