// Every way out for a position: the address, the clipboard and files.

import { addressOf } from "../shared/address.js";
import { onChoice, onClick } from "../shared/dom.js";
import { copy, download } from "../shared/files.js";
import { asQuestion, asText } from "../shared/position.js";
import { askForFile } from "../shared/server.js";
import { remember } from "../shared/storage.js";

/** @import { Position } from "../shared/position.js" */
/** @import { Editor } from "./editor.js" */

const PAUSE = 250; // in ms. To change the address is slow, and browsers limit how often it is done.
let timer = 0;

/** @param {Position} position */
export function showInAddress(position) {
  const address = addressOf(position);
  remember("sessionStorage", "position", address);
  clearTimeout(timer);
  timer = setTimeout(() => history.replaceState(null, "", address), PAUSE);
}

/** @param {Editor} editor @param {() => {view: string, effort: number}} shown */
export function setUpSharing(editor, shown) {
  onClick("copy-link", () => copy(location.origin + addressOf(editor.position), "link"));
  onClick("copy-text", () => copy(asText(editor.position), "position"));
  onChoice("save", async (format) => {
    const { position } = editor;
    const question = { ...asQuestion(position), ...shown(), format };
    const file =
      format === "txt" ? asText(position) : await askForFile("analyse/picture", question);
    download(file, `position.${format}`);
  });
}
