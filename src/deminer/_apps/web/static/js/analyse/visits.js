// Keeps the sheet in the address, where a reload, Back, a new tab and a link all find it.

import { entryIn } from "../shared/address.js";
import { causeOf, tell } from "../shared/messages.js";
import { blank } from "../shared/position.js";
import { recall, remember } from "../shared/storage.js";
import { addressOfSheet, sheetOf } from "./sheet.js";

/** @import { Sheet } from "./sheet.js" */

const PAUSE = 120; // in ms. To change the address is slow, and browsers limit how often it is done.
let [timer, unwritten] = [0, ""];

/** With no address, the tab's last sheet. So too where a reload came before the edit was written. */
export function firstSheet() {
  const { address = "", over } = recall("sessionStorage", "sheet") ?? {};
  const isKept = !location.hash || location.hash === over;
  const sheet = sheetIn(isKept ? new URL(address, location.href).hash : location.hash);
  const first = sheet ?? sheetOf({ position: blank(9, 9, 10) });
  if (isKept) showInAddress(first, false);
  else if (sheet) keep(addressOfSheet(sheet));
  return first;
}

/** For Back, Forward, and an address that is typed over this one.
 * @param {(sheet: Sheet) => void} show */
export function onVisit(show) {
  addEventListener("popstate", () => {
    unwritten = "";
    const sheet = sheetIn(location.hash);
    if (sheet) show(sheet);
  });
}

/** A new position is a visit of its own, and an edit changes the present one.
 * @param {Sheet} sheet @param {boolean} isNew */
export function showInAddress(sheet, isNew) {
  const address = addressOfSheet(sheet);
  if (isNew) {
    write();
    if (!location.href.endsWith(address)) history.pushState(null, "", address);
  }
  unwritten = address;
  keep(address, location.hash);
  clearTimeout(timer);
  timer = setTimeout(write, PAUSE);
}

function write() {
  if (!unwritten) return;
  if (!location.href.endsWith(unwritten)) history.replaceState(null, "", unwritten);
  keep(unwritten, location.href.endsWith(unwritten) ? undefined : location.hash);
  unwritten = "";
}

/** @param {string} address @param {string} [over] the hash on show, if that lags behind */
const keep = (address, over) => remember("sessionStorage", "sheet", { address, over });

/** @param {string} hash */
function sheetIn(hash) {
  try {
    const entry = entryIn(hash);
    return entry && sheetOf(entry);
  } catch (error) {
    tell(causeOf(error), true);
    return null;
  }
}
