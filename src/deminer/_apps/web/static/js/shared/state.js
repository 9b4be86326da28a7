// A page's state lies in its address, after the #, so a reload, Back and a new tab all restore it.

/** @typedef {Record<string, string | number | boolean | null>} State */

// Browsers drop or refuse more than 100 changes of address in 10 s. So after a burst, as when a
// key is held down, the rest are spaced out.
const BURST = { changes: 50, milliseconds: 10_000 };
const SPACING = 250; // ms
let recent = 0;
let timer = 0;
/** The address that is yet to be written. @type {string | null} */
let waiting = null;

export const readState = () => new URLSearchParams(location.hash.slice(1));

/** A part that is true is written as its name, and one that is false or null is left out.
 * @param {State} state */
export function hashOf(state) {
  const parts = Object.entries(state).flatMap(([name, value]) => {
    if (value === false || value === null) return [];
    return value === true ? name : `${new URLSearchParams({ [name]: `${value}` })}`;
  });
  return `#${parts.join("&")}`;
}

function flush() {
  if (waiting !== null && waiting !== location.hash) {
    history.replaceState(null, "", waiting);
    recent++;
    setTimeout(() => recent--, BURST.milliseconds);
  }
  forget();
}

function forget() {
  clearTimeout(timer);
  [timer, waiting] = [0, null];
}

/** Changes the present entry of the history. @param {State} state */
export function replaceState(state) {
  waiting = hashOf(state);
  if (recent < BURST.changes) flush();
  else timer ||= setTimeout(flush, SPACING);
}

/** Adds an entry to the history, so that Back leads to the present one. @param {State} state */
export function pushState(state) {
  flush();
  if (hashOf(state) !== location.hash) history.pushState(null, "", hashOf(state));
}

addEventListener("click", flush, { capture: true }); // It may be on a link.
addEventListener("popstate", forget);
