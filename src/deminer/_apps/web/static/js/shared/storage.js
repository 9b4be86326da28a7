// What a page remembers. The browser may refuse, or be full, and the pages work all the same.

/** @typedef {"localStorage" | "sessionStorage"} Store */

/** @param {Store} store @param {string} key @returns {any} */
export function recall(store, key) {
  try {
    return JSON.parse(window[store].getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** Null forgets. Returns whether it worked. @param {Store} store @param {string} key @param {unknown} value */
export function remember(store, key, value) {
  try {
    window[store].removeItem(key);
    if (value !== null) window[store].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** Keeps a replay for this tab, over a reload or a change of page. @param {Blob} file */
export async function keepReplay(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const text = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return remember("sessionStorage", "replay", btoa(text));
}

export function keptReplay() {
  const text = recall("sessionStorage", "replay");
  return text ? new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]) : null;
}
