// The form that chooses a game, and the list of those that are unfinished.

import { byId, fill, make, onClick, write } from "../shared/dom.js";
import { causeOf, wasDropped } from "../shared/messages.js";
import { capital } from "../shared/words.js";

/** @import { Game } from "./session.js" */
/** @typedef {{id: string, title: string, seconds: number}} Unfinished */
/** @typedef {Game & {unfinished: Unfinished[], levels: Record<string, string>}} Dealt */

const level = byId("level", HTMLSelectElement);
const kind = byId("kind", HTMLSelectElement);
const custom = ["width", "height", "mines"].map((id) => byId(id, HTMLInputElement));

/** @param {(level: string, kind: string) => Promise<void>} deal */
export function setUpDealing(deal) {
  /** @param {string} chosenKind */
  async function start(chosenKind) {
    const [width, height, mines] = custom.map((field) => field.value.trim());
    const wrong = level.value
      ? undefined
      : custom.find((field) => !/^\s*\d{1,9}\s*$/.test(field.value));
    for (const field of custom) field.ariaInvalid = `${field === wrong}`;
    write("deal-fault", wrong ? `Give a whole number for the ${wrong.id}.` : "");
    if (wrong) return;
    await deal(level.value || `${width}x${height}/${mines}`, chosenKind).catch((error) => {
      if (!wasDropped(error)) write("deal-fault", causeOf(error));
    });
  }

  level.addEventListener("change", () => {
    byId("custom").hidden = level.value !== "";
  });
  byId("deal").addEventListener("submit", (event) => {
    event.preventDefault();
    start(kind.value);
  });
  onClick("daily", () => start("daily"));
}

/** @param {Dealt} game */
export function showDealing(game) {
  const presets = Object.entries(game.levels).map(([name, value]) =>
    make("option", { value, title: value }, capital(name)),
  );
  fill(level, ...presets, make("option", { value: "" }, "Custom…"));
  level.value = Object.values(game.levels).includes(game.level) ? game.level : "";
  byId("custom").hidden = level.value !== "";
  const sizes = game.level.split(/\D/);
  custom.forEach((field, index) => {
    field.value = sizes[index] ?? "";
  });
  if (game.kind !== "daily") kind.value = game.kind;

  const links = game.unfinished.map(({ id, title, seconds }) => {
    const time = make("span", { className: "muted push" }, `${Math.floor(seconds)} s`);
    return make("li", {}, make("a", { className: "button", href: `#${id}` }, capital(title), time));
  });
  byId("unfinished").hidden = !links.length;
  fill(byId("games"), ...links);
}
