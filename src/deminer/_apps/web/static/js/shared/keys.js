// A page's keys, and the list of them that it shows.

import { byId, make } from "./dom.js";

/**
 * @typedef {object} Binding
 * @property {string} shown
 * @property {string} does
 * @property {string[]} [keys] in lower case, with "ctrl+" for Ctrl or Command
 * @property {(key: string, event: KeyboardEvent) => unknown} [run]
 */

/** Whether a field or a dialogue has the keys. @param {Event} event */
export function isTyping({ target }) {
  const fields = "input:not([type=checkbox], [type=range]), select, textarea, dialog";
  return target instanceof Element && target.closest(fields) !== null;
}

/** Hands the keys back to the page after each click, which would leave them with its control. */
export function keepKeysAfterClicks() {
  document.addEventListener("click", ({ detail }) => {
    const control = document.activeElement;
    if (!detail || !(control instanceof HTMLElement)) return; // A key's click has no count.
    if (control.matches("a, button, summary, [type=checkbox], [type=range]")) control.blur();
  });
}

/** @param {KeyboardEvent} event */
function belongsToControl(event) {
  const { target, key } = event;
  if (!(target instanceof Element) || /^F\d/.test(key)) return false;
  if (isTyping(event)) return true;
  if (key === " " || key === "Enter") return target.matches("a, button, summary, [type=checkbox]");
  return /^(Arrow|Home|End|Page)/.test(key) && target.matches("[type=range], .table");
}

/** @param {Binding[]} bindings @param {() => boolean} [areLive] */
export function bindKeys(bindings, areLive = () => true) {
  const list = bindings.flatMap(({ shown, does }) => [make("dt", {}, shown), make("dd", {}, does)]);
  byId("keys").append(make("dl", {}, ...list));
  document.addEventListener("keydown", (event) => {
    if (event.altKey || belongsToControl(event) || !areLive()) return;
    const key = (event.ctrlKey || event.metaKey ? "ctrl+" : "") + event.key.toLowerCase();
    const binding = bindings.find(({ keys }) => keys?.includes(key));
    if (!binding) return;
    event.preventDefault();
    binding.run?.(key, event);
  });
}
