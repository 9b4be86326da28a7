// Editing by mouse, touch and keys.

import { nameOfFace, swatch } from "../board/cell.js";
import { byId, make, onChoice, press } from "../shared/dom.js";
import { COVERED, FLAG, faceAt, isSame } from "../shared/position.js";

/** @import { Board } from "../board/board.js" */
/** @import { Binding } from "../shared/keys.js" */
/** @import { Cell } from "../shared/position.js" */
/** @import { Editor } from "./editor.js" */

const NUMBERS = [..."012345678"];

export function faceButtons() {
  return [COVERED, FLAG, ...NUMBERS].map((value) => {
    const name = nameOfFace(value);
    return make("button", { type: "button", value, ariaLabel: name, title: name }, swatch(value));
  });
}

/**
 * @param {Board} board @param {Editor} editor @param {(cell: Cell | null) => void} choose
 * @returns {{bindings: Binding[], putDown: () => void}}
 */
export function setUpTools(board, editor, choose) {
  let tool = ""; // the face that a click paints, if any
  /** @type {{face: string} | null} */
  let stroke = null;
  let isTouch = false;

  /** @param {string} face */
  function pick(face) {
    tool = face;
    stroke = null;
    press("tools", face);
    board.frame.classList.toggle("painting", face !== "");
  }

  /** @param {Cell} cell */
  const flagged = (cell) => (faceAt(editor.position, cell) === FLAG ? COVERED : FLAG);

  /** @param {(cell: Cell) => string} face */
  function setChosen(face) {
    if (board.cursor) editor.set(board.cursor, face(board.cursor));
  }

  /** @param {MouseEvent} event */
  function paint(event) {
    const cell = stroke && board.cellAt(event);
    if (!stroke || !cell) return;
    // The edit goes first, or its question would wait behind one about the cell as it was.
    const [{ sheet }, isNewCell] = [editor, !isSame(cell, board.cursor)];
    board.setCursor(cell);
    editor.set(cell, stroke.face, stroke);
    if (isNewCell && editor.sheet === sheet) choose(cell);
  }

  byId("tools").append(...faceButtons());
  onChoice("tools", (face) => {
    // A finger has no keys, so a cell that it chose takes the next face that it taps.
    if (face && !tool && isTouch && board.cursor) setChosen(() => face);
    else pick(face === tool ? "" : face);
    if (isTouch) choose(null);
  });
  pick("");

  // A finger that scrolls the board sends no mouse events, and a tap sends them all.
  board.grid.addEventListener("pointerdown", (event) => {
    isTouch = event.pointerType === "touch";
  });
  board.grid.addEventListener("mousedown", (event) => {
    const cell = board.cellAt(event);
    if (!cell || event.button === 1) return;
    const face = event.button === 2 ? flagged(cell) : tool;
    if (!face) return choose(cell);
    stroke = { face };
    paint(event);
    if (isTouch) stroke = null;
  });
  addEventListener("mousemove", (event) => {
    if (!event.buttons) stroke = null;
    paint(event);
  });

  /** @type {Binding[]} */
  const bindings = [
    {
      keys: NUMBERS,
      shown: "0 to 8",
      does: "Give the chosen cell that number",
      run: (key) => setChosen(() => key),
    },
    { keys: ["f"], shown: "F, right click", does: "Flag it", run: () => setChosen(flagged) },
    {
      keys: ["c", "?", "backspace", "delete"],
      shown: "C, Delete",
      does: "Cover it",
      run: () => setChosen(() => COVERED),
    },
    {
      keys: ["z", "y", "ctrl+z", "ctrl+y"],
      shown: "Z and Y",
      does: "Undo and redo",
      run: (key, { shiftKey }) => (key.endsWith("y") || shiftKey ? editor.redo() : editor.undo()),
    },
    {
      keys: ["escape"],
      shown: "Esc",
      does: "Put the brush down, or choose no cell",
      run: () => (tool ? pick("") : choose(null)),
    },
  ];
  return { bindings, putDown: () => pick("") };
}
