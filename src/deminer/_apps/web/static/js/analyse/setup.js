// The board's size, its total and its cut sides.

import { byId, write } from "../shared/dom.js";
import { MOST_CELLS } from "../shared/position.js";
import { positionOf } from "./sheet.js";

/** @import { Editor } from "./editor.js" */
/** @import { Sheet } from "./sheet.js" */

const level = byId("level", HTMLSelectElement);
const widthField = byId("width", HTMLInputElement);
const heightField = byId("height", HTMLInputElement);
const minesField = byId("mines", HTMLInputElement);
const sides = [...byId("cut").querySelectorAll("input")];

/** @param {Sheet} sheet */
export function showSetup(sheet) {
  const [{ width, height, mines }, analysed] = [sheet.position, positionOf(sheet)];
  widthField.value = `${width}`;
  heightField.value = `${height}`;
  if (document.activeElement !== minesField || totalTyped() !== mines) {
    minesField.value = `${mines ?? ""}`;
  }
  level.value = `${width}x${height}/${analysed.mines}`;
  level.selectedIndex = Math.max(level.selectedIndex, 0);
  for (const side of sides) side.checked = analysed.cut.includes(side.value);
  byId("total-aside").hidden = analysed.mines === mines;
  blame(null, "");
}

/** @param {Editor} editor */
export function setUpSetup(editor) {
  level.addEventListener("change", (event) => {
    const [width, height, mines] = level.value.split(/\D/).map(Number);
    if (!width || !height) return;
    editor.resize(width, height, event);
    editor.give({ mines, cut: [] }, event);
  });

  // A size waits for Enter or the next field: on the way from 16 to 20, a 2 would crop the board.
  for (const field of [widthField, heightField]) {
    field.addEventListener("change", () => {
      const [width, height] = [numberIn(widthField), numberIn(heightField)];
      if (!width || !height) {
        blame(width ? heightField : widthField, "Give a whole number, 1 or more.");
      } else if (width * height > MOST_CELLS) {
        blame(field, `These pages take up to ${MOST_CELLS.toLocaleString("en")} cells.`);
      } else editor.resize(width, height);
    });
  }

  // What is no total leaves it unknown: the digits that were typed on the way are not the user's.
  minesField.addEventListener("input", () => {
    editor.give({ mines: totalTyped() }, minesField);
    if (Number.isNaN(numberIn(minesField))) {
      blame(minesField, "Give a whole number, or nothing if it is unknown.");
    }
  });

  byId("cut").addEventListener("change", () => {
    const cut = sides.filter((side) => side.checked).map((side) => side.value);
    if (cut.length || editor.position.mines === null) return editor.give({ cut });
    // The total is back, and only it says that no side is cut.
    const position = { ...editor.position, cut: sides.map((side) => side.value) };
    editor.change({ position, assumed: [...new Set([...editor.sheet.assumed, "cut"])] });
  });
}

function totalTyped() {
  const mines = numberIn(minesField);
  return Number.isNaN(mines) ? null : mines;
}

/** Null for a blank, and NaN for what is no whole number. @param {HTMLInputElement} field */
function numberIn(field) {
  const text = field.value.trim();
  return text === "" ? null : Number(/^\d{1,9}$/.exec(text)?.[0]);
}

/** @param {HTMLInputElement | null} culprit @param {string} fault */
function blame(culprit, fault) {
  for (const field of [widthField, heightField, minesField]) {
    field.ariaInvalid = `${field === culprit}`;
  }
  write("setup-fault", fault);
}
