// The chosen cell: why it is what it is, and what it may show.

import { swatch } from "../board/cell.js";
import { MARKS } from "../board/layers.js";
import { byId, fill, make, write } from "../shared/dom.js";
import { wasDropped } from "../shared/messages.js";
import { COVERED, faceAt, isCovered } from "../shared/position.js";
import { Proof } from "../shared/proof.js";
import { ask, Latest } from "../shared/server.js";
import { nameOf, wholePercent } from "../shared/words.js";
import { questionOf } from "./sheet.js";

/** @import { Cell } from "../shared/position.js" */
/** @import { Editor } from "./editor.js" */

const A_MINE = 9; // the last of the outcomes

export class Why {
  #latest = new Latest();
  #editor;
  #onChange;

  /** @param {Editor} editor @param {() => void} onChange */
  constructor(editor, onChange) {
    this.proof = new Proof(byId("proof"), onChange);
    this.#editor = editor;
    this.#onChange = onChange;
  }

  /** @param {Cell | null} cell */
  async follow(cell) {
    const [signal, { position, sheet }] = [this.#latest.next(), this.#editor];
    this.proof.show(null);
    byId("reveals").hidden = true;
    byId("why").hidden = !cell || !isCovered(faceAt(position, cell));
    if (!cell || byId("why").hidden) return;
    write("why-title", `Cell ${nameOf(cell)}`);
    try {
      const answer = await ask("analyse/why", { ...questionOf(sheet), cell }, signal);
      write("why-title", answer.title);
      this.proof.show(answer.explanation);
      if (answer.outcomes && answer.explanation.risk < 1) this.#showOutcomes(cell, answer.outcomes);
      this.#onChange();
    } catch (error) {
      // The verdict's card says what is wrong with the position.
      if (!wasDropped(error)) byId("why").hidden = true;
    }
  }

  /** @param {Cell} cell @param {number[]} chances */
  #showOutcomes(cell, chances) {
    const most = Math.max(...chances);
    const columns = chances.map((chance, number) => {
      if (!chance) return null;
      const column = make("span", { className: "column" });
      column.style.setProperty("--share", `${chance / most}`);
      const figure = `${wholePercent(chance)}%`;
      if (number === A_MINE) {
        const labels = { role: "img", ariaLabel: `${figure}: a mine` };
        return make("span", labels, figure, column, swatch(COVERED, MARKS.mine));
      }
      const words = make("span", { className: "unseen" }, ` for a ${number}: try it`);
      const onclick = () => this.#editor.set(cell, `${number}`);
      const title = `See what follows from a ${number}`;
      return make("button", { title, onclick }, figure, words, column, swatch(`${number}`));
    });
    fill(byId("outcomes"), ...columns);
    byId("reveals").hidden = false;
  }
}
