// How one cell looks and is read out: its face, and the marks that layers put on it.

import { make } from "../shared/dom.js";
import { COVERED, EXPLODED, FLAG } from "../shared/position.js";

/**
 * @typedef {object} Mark
 * @property {string} style classes of marks.css
 * @property {string} words for a screen reader
 * @property {string} [text] in place of the face's
 * @property {string} [badge] a sign in the corner
 * @property {number} [level] from 0 to 1, along the style's ramp of colour
 */

/** @type {Record<string, string>} */
const NAMES = { [COVERED]: "covered", [FLAG]: "flag", [EXPLODED]: "exploded" };

/** @param {string} face */
export const nameOfFace = (face) => NAMES[face] ?? face;

/** A later mark's text, badge and level win. @param {string} face @param {Mark[]} marks */
export function lookOf(face, marks) {
  const text = face in NAMES || face === "0" ? "" : face;
  const look = {
    style: NAMES[face] ?? `n${face}`,
    words: nameOfFace(face),
    text,
    badge: "",
    level: 0,
  };
  for (const mark of marks) {
    look.style += ` ${mark.style}`;
    look.words += `, ${mark.words}`;
    look.text = mark.text ?? look.text;
    look.badge = mark.badge ?? look.badge;
    look.level = mark.level ?? look.level;
  }
  return look;
}

/** @param {HTMLElement} element @param {ReturnType<typeof lookOf>} look */
export function paint(element, { style, words, text, badge, level }) {
  element.className = `cell ${style}`;
  element.ariaLabel = words;
  element.textContent = text;
  if (badge) element.dataset.badge = badge;
  else delete element.dataset.badge;
  if (style.includes("risk") || style.includes("worth"))
    element.style.setProperty("--level", `${level}`);
}

/** A cell outside the board, for a button or a legend. @param {string} face @param {Mark[]} marks */
export function swatch(face, ...marks) {
  const element = make("span", { ariaHidden: "true" });
  paint(element, lookOf(face, marks));
  element.ariaLabel = null;
  if (face === "0") element.textContent = face;
  return element;
}
