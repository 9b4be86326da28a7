// A corrected cell teaches the reader all that look like it, so the picture is read again.

import { tell } from "../shared/messages.js";
import { EXPLODED, faceAt, isSame, valueOfFace, withFace } from "../shared/position.js";
import { ask } from "../shared/server.js";
import { counted } from "../shared/words.js";

/** @import { Entry } from "../shared/address.js" */
/** @import { Cell } from "../shared/position.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Sheet } from "./sheet.js" */

/** The cell and its lesson are undone together.
 * @param {Editor} editor @param {Cell} cell @param {string} face */
export async function correct(editor, cell, face) {
  const [gesture, before] = [Symbol(), editor.sheet.shot];
  editor.set(cell, face, gesture);
  if (!before || face === EXPLODED) return;
  const shot = { ...before, known: before.known.concat([[cell, face]]) };
  editor.change({ shot }, gesture);
  const known = shot.known.map(([place, shown]) => [...place, valueOfFace(shown)]);
  const question = new Blob([`${JSON.stringify({ known })}\n`, shot.file]);
  // The cell is set all the same if the picture can no longer be read.
  const reading = await ask("analyse/correct", question).catch(() => null);
  if (!reading || editor.sheet.shot !== shot) return;

  const { position } = editor;
  const sheet = withChanges(editor.sheet, shot.reading, reading);
  editor.change({ ...sheet, shot: { ...shot, reading } }, gesture);
  const taught = [...position.cells].filter((was, at) => was !== sheet.position.cells[at]).length;
  if (taught) tell(`That also corrected ${counted(taught, "cell")}.`);
}

/** The sheet with what changed between two readings, but for what the user has changed since.
 * @param {Sheet} sheet @param {Entry} old @param {Entry} now @returns {Entry} */
function withChanges({ position, doubtful, assumed, notes }, old, now) {
  for (const at of [...position.cells].keys()) {
    /** @type {Cell} */
    const cell = [Math.floor(at / position.width), at % position.width];
    const [was, is] = [faceAt(old.position, cell), faceAt(now.position, cell)];
    if (was !== is && was === faceAt(position, cell)) position = withFace(position, cell, is);
  }
  const has = (/** @type {Cell[]} */ cells, /** @type {Cell} */ cell) =>
    cells.some((other) => isSame(other, cell));
  doubtful = now.doubtful.filter((cell) => has(doubtful, cell) || !has(old.doubtful, cell));
  const extent = (/** @type {Pick<Entry, "position" | "assumed">} */ entry) =>
    JSON.stringify([entry.position.mines, entry.position.cut, entry.assumed]);
  if (extent({ position, assumed }) === extent(old)) {
    position = { ...position, mines: now.position.mines, cut: now.position.cut };
    assumed = now.assumed;
  }
  notes = now.notes.filter((note) => notes.includes(note) || !old.notes.includes(note));
  return { position, doubtful, assumed, notes };
}
