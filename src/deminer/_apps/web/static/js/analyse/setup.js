// The board's size, its total and its cut sides.

import { byId, write } from "../shared/dom.js";
import { MOST_CELLS, resized } from "../shared/position.js";

/** @import { Position } from "../shared/position.js" */
/** @import { Editor } from "./editor.js" */

const level = byId("level", HTMLSelectElement);
const widthField = byId("width", HTMLInputElement);
const heightField = byId("height", HTMLInputElement);
const minesField = byId("mines", HTMLInputElement);
const sides = [...byId("cut").querySelectorAll("input")];

/** @param {Position} position */
export function showSetup({ width, height, mines, cut }) {
  widthField.value = `${width}`;
  heightField.value = `${height}`;
  if (document.activeElement !== minesField || numberIn(minesField) !== mines) {
    minesField.value = `${mines ?? ""}`;
  }
  level.value = `${width}x${height}/${mines}`;
  level.selectedIndex = Math.max(level.selectedIndex, 0);
  for (const side of sides) side.checked = cut.includes(side.value);
  blame(null, "");
}

/** @param {Editor} editor */
export function setUpSetup(editor) {
  /** @param {number} width @param {number} height @param {Partial<Position>} [more] */
  function resize(width, height, more) {
    const position = { ...resized(editor.position, width, height), ...more };
    const isNewSize = width !== editor.position.width || height !== editor.position.height;
    editor.change({ position, notes: [], ...(isNewSize && { doubtful: [], shot: null }) });
  }

  level.addEventListener("change", () => {
    const [width, height, mines] = level.value.split(/\D/).map(Number);
    if (width && height) resize(width, height, { mines, cut: [] });
  });

  // A size waits for Enter or the next field: on the way from 16 to 20, a 2 would crop the board.
  for (const field of [widthField, heightField]) {
    field.addEventListener("change", () => {
      const [width, height] = [numberIn(widthField), numberIn(heightField)];
      if (!width || !height) {
        blame(width ? heightField : widthField, "Give a whole number, 1 or more.");
      } else if (width * height > MOST_CELLS) {
        blame(field, `These pages take up to ${MOST_CELLS.toLocaleString("en")} cells.`);
      } else resize(width, height);
    });
  }

  minesField.addEventListener("input", () => {
    const [mines, { cells }] = [numberIn(minesField), editor.position];
    if (Number.isNaN(mines)) blame(minesField, "Give a whole number, or nothing if it is unknown.");
    else if (mines && mines > cells.length) blame(minesField, `There are ${cells.length} cells.`);
    else editor.change({ position: { ...editor.position, mines, cut: [] }, notes: [] }, minesField);
  });

  // A board that goes on has mines out of sight, and so no total.
  byId("cut").addEventListener("change", () => {
    const cut = sides.filter((side) => side.checked).map((side) => side.value);
    editor.change({ position: { ...editor.position, mines: null, cut }, notes: [] });
  });
}

/** Null for a blank, and NaN for what is no whole number. @param {HTMLInputElement} field */
function numberIn(field) {
  const text = field.value.trim();
  return text === "" ? null : Number(/^\d+$/.exec(text)?.[0]);
}

/** @param {HTMLInputElement | null} culprit @param {string} fault */
function blame(culprit, fault) {
  for (const field of [widthField, heightField, minesField]) {
    field.ariaInvalid = `${field === culprit}`;
  }
  write("setup-fault", fault);
}
