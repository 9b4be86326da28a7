// A position in the address of the Analyse page. docs/browser.md describes the form.

import { COVERED, MOST_CELLS, SIDES } from "./position.js";
import { Refusal } from "./server.js";

/** @import { Position } from "./position.js" */

const VERSION = "1";

/** It holds only what chat programs leave in a link. @param {Position} position */
export function addressOf({ width, height, mines, cut, cells }) {
  const total = mines === null ? "" : `&mines=${mines}`;
  const sides = cut.length ? `&cut=${cut.join(",")}` : "";
  const faces = cells.replaceAll(COVERED, "c").toLowerCase();
  return `/analyse#v=${VERSION}&size=${width}x${height}${total}${sides}&cells=${faces}`;
}

/** @param {string} hash @returns {Position | null} */
export function positionIn(hash) {
  if (hash.length < 2) return null;
  const parts = new URLSearchParams(hash.slice(1));
  if (Number(parts.get("v")) > Number(VERSION)) {
    throw new Refusal("this address is from a later release: upgrade deminer");
  }
  const [, width = 0, height = 0] =
    /^(\d+)x(\d+)$/.exec(parts.get("size") ?? "")?.map(Number) ?? [];
  if (width * height > MOST_CELLS) {
    throw new Refusal(`the address is past the limit of ${MOST_CELLS.toLocaleString("en")} cells`);
  }
  const [faces, total] = [parts.get("cells") ?? "", parts.get("mines")];
  const cut = parts.get("cut")?.split(",") ?? [];
  const isSound =
    /^[0-8cfx]+$/.test(faces) &&
    faces.length === width * height &&
    cut.every((side) => SIDES.includes(side)) &&
    (total === null || (/^\d{1,9}$/.test(total) && !cut.length));
  if (!isSound) throw new Refusal("the position in the address is cut off or damaged");
  const cells = faces.replaceAll("c", COVERED).toUpperCase();
  const mines = total === null ? null : Number(total);
  return { width, height, mines, cut: SIDES.filter((side) => cut.includes(side)), cells };
}
