// Keeps the sheet in the address, where a reload, Back, a new tab and a link all find it.

import { entryIn } from "../shared/address.js";
import { causeOf, tell } from "../shared/messages.js";
import { blank } from "../shared/position.js";
import { recall, remember } from "../shared/storage.js";
import { addressOfSheet, sheetOf } from "./sheet.js";

/** @import { Sheet } from "./sheet.js" */

const PAUSE = 120; // in ms. To change the address is slow, and browsers limit how often it is done.
let [timer, unwritten] = [0, ""];

/** The address lags a quick edit, so after a reload the tab's own memory comes first. */
export function firstSheet() {
  const [visit] = performance.getEntriesByType("navigation");
  const isReload = visit instanceof PerformanceNavigationTiming && visit.type === "reload";
  const kept = new URL(recall("sessionStorage", "position") ?? "", location.href).hash;
  const hash = isReload ? kept || location.hash : location.hash || kept;
  const sheet = sheetIn(hash);
  const first = sheet ?? sheetOf({ position: blank(9, 9, 10) });
  if (sheet || !hash) showInAddress(first, false);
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
  addEventListener("pageshow", ({ persisted }) => persisted && keep(unwritten || location.hash));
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
  keep(address);
  clearTimeout(timer);
  timer = setTimeout(write, PAUSE);
}

function write() {
  if (!location.href.endsWith(unwritten)) history.replaceState(null, "", unwritten);
  unwritten = "";
}

/** @param {string | null} address */
const keep = (address) => remember("sessionStorage", "position", address);

/** @param {string} hash */
function sheetIn(hash) {
  try {
    const entry = entryIn(hash);
    return entry && sheetOf(entry);
  } catch (error) {
    tell(causeOf(error), true);
    keep(null);
    return null;
  }
}
