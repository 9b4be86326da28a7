// A screenshot beside its reading, and the doubtful cells one after another, with or without it.

import { nameOfFace } from "../board/cell.js";
import { byId, fill, onChoice, onClick, press, write } from "../shared/dom.js";
import { faceAt, isSame } from "../shared/position.js";
import { counted, nameOf, prose } from "../shared/words.js";
import { correct } from "./correction.js";
import { faceButtons } from "./tools.js";

/** @import { Board } from "../board/board.js" */
/** @import { Cell } from "../shared/position.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Sheet } from "./sheet.js" */

const LONGEST_SIDE = 900; // of the canvas, in pixels
const whole = byId("shot-picture", HTMLCanvasElement);
const enlarged = byId("doubt-picture", HTMLCanvasElement);

/** The cell that was last clicked in the picture. @type {Cell | null} */
let clicked = null;

/** The chosen cell if it is doubtful or was chosen in the picture, or else the first in doubt.
 * @param {Sheet} sheet @param {Cell | null} chosen */
function inQuestion({ doubtful, shot }, chosen) {
  if (shot && chosen && isSame(chosen, clicked)) return chosen;
  return doubtful.find((cell) => isSame(cell, chosen)) ?? doubtful[0];
}

/** @param {Board} board @param {Editor} editor @param {(cell: Cell) => void} choose */
export function setUpScreenshot(board, editor, choose) {
  /** @param {string} [face] */
  function settle(face) {
    const cell = inQuestion(editor.sheet, board.cursor);
    clicked = null;
    if (cell) correct(editor, cell, face ?? faceAt(editor.position, cell));
  }
  fill(byId("doubt-faces"), ...faceButtons());
  onChoice("doubt-faces", settle);
  onClick("doubt-right", () => settle());
  onClick("doubts-right", () => editor.change({ doubtful: [], notes: [] }));
  onClick("shot-close", () => editor.change({ shot: null }));
  whole.addEventListener("click", ({ offsetX, offsetY }) => {
    const { width, height } = editor.position;
    const row = Math.floor((offsetY / whole.clientHeight) * height);
    clicked = [row, Math.floor((offsetX / whole.clientWidth) * width)];
    choose(clicked);
  });
}

/** @param {Sheet} sheet @param {Cell | null} chosen */
export function showScreenshot(sheet, chosen) {
  const { shot, position, doubtful } = sheet;
  byId("shot").hidden = !shot && !doubtful.length;
  whole.hidden = enlarged.hidden = byId("shot-close").hidden = !shot;
  if (byId("shot").hidden) return;
  byId("shot").classList.toggle("wide", position.width > 1.4 * position.height);
  const scale = LONGEST_SIDE / Math.max(position.width, position.height);
  whole.width = scale * position.width;
  whole.height = scale * position.height;
  drawCells(whole, sheet, [0, 0], scale, chosen);
  const count = `Check ${counted(doubtful.length, "doubtful cell")}.`;
  write(
    "shot-count",
    doubtful.length ? count : "No cell is in doubt. To correct one, click it here.",
  );
  byId("doubts-right").hidden = !doubtful.length;

  const cell = inQuestion(sheet, chosen);
  byId("doubt").hidden = !cell;
  if (!cell) return;
  const face = faceAt(position, cell);
  drawCells(
    enlarged,
    { ...sheet, doubtful: [cell] },
    [cell[0] - 1, cell[1] - 1],
    enlarged.width / 3,
    null,
  );
  const name = shot ? `The middle cell, ${nameOf(cell)},` : `Cell ${nameOf(cell)}`;
  const question = `${name} was read as “${nameOfFace(face)}”. What is it?`;
  fill(byId("doubt-question"), ...prose(question));
  press("doubt-faces", face);
}

/**
 * Fills a canvas with the picture's cells from `corner` on, each `side` pixels wide.
 * @param {HTMLCanvasElement} canvas @param {Sheet} sheet @param {Cell} corner
 * @param {number} side @param {Cell | null} chosen
 */
function drawCells(canvas, { shot, position, doubtful }, corner, side, chosen) {
  const pen = canvas.getContext("2d");
  if (!pen || !shot) return;
  const [left, top, right, bottom] = shot.box;
  pen.reset();
  pen.scale(side, side);
  pen.translate(-corner[1], -corner[0]);
  pen.save();
  pen.scale(position.width / (right - left), position.height / (bottom - top));
  pen.drawImage(shot.picture, -left, -top);
  pen.restore();

  /** @param {Cell} cell @param {string} colour @param {number[]} dashes */
  const ring = ([row, col], colour, dashes) => {
    pen.lineWidth = Math.max(0.07, 6 / side);
    pen.setLineDash([]);
    pen.strokeStyle = "#fff";
    pen.strokeRect(col, row, 1, 1);
    pen.setLineDash(dashes);
    pen.strokeStyle = colour;
    pen.strokeRect(col, row, 1, 1);
  };
  for (const cell of doubtful) ring(cell, "#e6007e", [0.25, 0.08]);
  if (chosen) ring(chosen, "#000", []);
}
