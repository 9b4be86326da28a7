// The ways out for a position: the clipboard and files.

import { onChoice, onClick } from "../shared/dom.js";
import { copy, download } from "../shared/files.js";
import { askForFile } from "../shared/server.js";
import { addressOfSheet, questionOf, textOf } from "./sheet.js";

/** @import { Editor } from "./editor.js" */

/** @param {Editor} editor @param {() => {view: string, effort: number}} shown */
export function setUpSharing(editor, shown) {
  onClick("copy-link", () => copy(location.origin + addressOfSheet(editor.sheet), "link"));
  onClick("copy-text", () => copy(textOf(editor.sheet), "position"));
  onChoice("save", async (format) => {
    const question = { ...questionOf(editor.sheet), ...shown(), format };
    const file =
      format === "txt" ? textOf(editor.sheet) : await askForFile("analyse/picture", question);
    download(file, `position.${format}`);
  });
}
