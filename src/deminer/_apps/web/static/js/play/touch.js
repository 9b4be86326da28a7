// A tap opens and a long press flags, or the other way round. A finger that moves is scrolling.

import { openingOf } from "./view.js";

/** @import { Board } from "../board/board.js" */
/** @import { Cell } from "../shared/position.js" */
/** @import { Hand } from "./mouse.js" */
/** @import { Action } from "./session.js" */

const LONG_PRESS = 320; // ms
const SLIP = 12; // pixels

/** @param {Board} board @param {Hand} hand @param {() => boolean} tapFlags */
export function watchTouch(board, hand, tapFlags) {
  /** @type {Map<number, {action: Action, cell: Cell, x: number, y: number, timer: number}>} */
  const fingers = new Map();

  /** @param {number} id */
  function forget(id) {
    clearTimeout(fingers.get(id)?.timer);
    if (fingers.delete(id)) hand.hold(null);
  }

  /** @param {number} id @param {boolean} isLong */
  function act(id, isLong) {
    const finger = fingers.get(id);
    if (!finger) return;
    const flags = isLong !== tapFlags() && finger.action === "reveal";
    hand.move(flags ? "flag" : finger.action, finger.cell);
    if (isLong) navigator.vibrate?.(15);
    forget(id);
  }

  board.grid.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "mouse") return;
    event.preventDefault(); // Or mouse events would follow.
    const { pointerId: id, clientX: x, clientY: y } = event;
    const cell = board.cellAt(event);
    if (!cell) return;
    const action = openingOf(board, cell);
    fingers.set(id, { action, cell, x, y, timer: setTimeout(() => act(id, true), LONG_PRESS) });
    hand.hold([action, cell]);
  });
  addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    const finger = fingers.get(pointerId);
    if (finger && Math.hypot(clientX - finger.x, clientY - finger.y) > SLIP) forget(pointerId);
  });
  addEventListener("pointerup", ({ pointerId }) => act(pointerId, false));
  addEventListener("pointercancel", ({ pointerId }) => forget(pointerId));
}
