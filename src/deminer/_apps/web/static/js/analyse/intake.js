// Every way in for a position: a paste, a drop, a file, typed text, and an example.

import { positionIn } from "../shared/address.js";
import { byId, onClick, write } from "../shared/dom.js";
import { chooseFile, onPasteOrDrop } from "../shared/files.js";
import { causeOf, tell, wasDropped } from "../shared/messages.js";
import { asText, blank, isUntouched } from "../shared/position.js";
import { ask, Latest, Refusal } from "../shared/server.js";
import { keepReplay } from "../shared/storage.js";
import { sheetOf } from "./editor.js";

/** @import { Binding } from "../shared/keys.js" */
/** @import { Editor, Sheet } from "./editor.js" */

const dialog = byId("typing", HTMLDialogElement);
const text = byId("text", HTMLTextAreaElement);
const latest = new Latest();

/** An edit is newer than whatever is still being read. */
export const dropReading = () => latest.next();

/** @param {Editor} editor @param {(sheet: Sheet) => void} open @returns {Binding[]} */
export function setUpIntake(editor, open) {
  /** @param {Blob | string} content */
  async function take(content) {
    const slow = setTimeout(() => tell("Reading…"), 300);
    try {
      const sheet = await read(content, latest.next());
      tell("");
      dialog.close();
      if (sheet) open(sheet);
    } catch (error) {
      if (wasDropped(error)) return;
      tell("");
      // A text can be mended, so it is shown with its fault.
      if (typeof content === "string" && content.length < 100_000) type(content, causeOf(error));
      else tell(`That could not be read. ${causeOf(error)}`, true);
    } finally {
      clearTimeout(slow);
    }
  }

  const browse = () => chooseFile(take);
  const typeAnew = () => {
    type(isUntouched(editor.position) ? "" : asText(editor.position), "");
    text.select();
  };
  onPasteOrDrop(take);
  onClick("open", browse);
  onClick("type", typeAnew);
  onClick("typing-cancel", () => dialog.close());
  byId("typing-form").addEventListener("submit", (event) => {
    event.preventDefault();
    take(text.value);
  });
  onClick("example", async () => {
    const seed = Math.floor(Math.random() * 2 ** 32);
    open(sheetOf(await ask("analyse/example", { seed }, latest.next())));
  });
  onClick("clear", () => {
    const { width, height, mines } = editor.position;
    open(sheetOf(blank(width, height, mines)));
  });
  return [
    { shown: "Ctrl-V", does: "Paste a screenshot, text or a link" },
    { keys: ["o"], shown: "O", does: "Open a file", run: browse },
    { keys: ["t"], shown: "T", does: "Type a position", run: typeAnew },
  ];
}

/** @param {string} content @param {string} fault */
function type(content, fault) {
  text.value = content;
  write("typing-fault", fault);
  if (!dialog.open) dialog.showModal();
}

/** A replay goes on to the Review page, and gives nothing.
 * @param {Blob | string} content @param {AbortSignal} signal @returns {Promise<Sheet | null>} */
async function read(content, signal) {
  const ownLink = typeof content === "string" && /^\s*\S*(#v=\d+&size=\S*)\s*$/.exec(content);
  const linked = ownLink && positionIn(ownLink[1] ?? "");
  if (linked) return sheetOf(linked);

  const file = new Blob([content]);
  const symbols = dialog.open ? byId("symbols", HTMLInputElement).value.trim() : "";
  const { is_replay, position, doubtful, notes, box } = await (symbols &&
  typeof content === "string"
    ? ask("analyse/typed", { text: content, symbols }, signal)
    : ask("analyse/read", file, signal));
  if (is_replay) {
    if (!(await keepReplay(file))) throw new Refusal("this is a replay: drop it on Review");
    location.assign("/review#file");
    return null;
  }
  const picture = box && (await createImageBitmap(file).catch(() => null));
  signal.throwIfAborted();
  return { position, doubtful, notes, shot: picture ? { picture, box } : null };
}
