// What comes in by paste, drop or choice, and what goes out to a file or the clipboard.

import { make } from "./dom.js";
import { isTyping } from "./keys.js";
import { tell } from "./messages.js";

/** @param {(content: Blob | string) => unknown} take */
export function onPasteOrDrop(take) {
  /** @param {Event} event @param {DataTransfer | null} data */
  const receive = (event, data) => {
    const content = data?.files[0] ?? (isTyping(event) ? "" : data?.getData("text/plain"));
    if (!content) return;
    event.preventDefault();
    take(content);
  };
  /** @param {boolean} isOver */
  const light = (isOver) => document.body.classList.toggle("dropping", isOver);

  document.addEventListener("paste", (event) => receive(event, event.clipboardData));
  document.addEventListener("dragleave", () => light(false));
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    light(true);
  });
  document.addEventListener("drop", (event) => {
    light(false);
    if (!isTyping(event)) event.preventDefault();
    receive(event, event.dataTransfer);
  });
}

/** @param {(file: Blob) => unknown} take */
export function chooseFile(take) {
  const input = make("input", { type: "file" });
  input.addEventListener("change", () => input.files?.[0] && take(input.files[0]));
  input.click();
}

/** @param {BlobPart} content @param {string} name */
export function download(content, name) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} text @param {string} what */
export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page that came from another machine has no clipboard but that of the copy command.
    /** @param {ClipboardEvent} event */
    const put = (event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", put);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", put);
    if (!isCopied) return tell("The browser does not let this page copy.", true);
  }
  tell(`Copied the ${what}.`);
}
