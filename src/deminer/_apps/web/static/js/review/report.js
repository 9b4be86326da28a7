// The cards beside the board: the game in figures, its marked moves, and the move at hand.

import { addressOf } from "../shared/address.js";
import { byId, fill, make, showFigures, write } from "../shared/dom.js";
import { FLAG } from "../shared/position.js";
import { capital, nameOf, percent, prose } from "../shared/words.js";
import { hasEnded, markedMoves, signOf, styleOf } from "./game.js";

/** @import { Advice } from "../shared/proof.js" */
/** @import { Game, Move } from "./game.js" */
/** @import { Playback } from "./playback.js" */

/** `hashFor` gives the address of each game of the file, counted from 1 as `pick` is.
 * @param {Game} game @param {number} pick @param {(pick: number) => string} hashFor */
export function showReport(game, pick, hashFor) {
  const { start, state, player } = game;
  const { time, ...figures } = game.figures;
  const result = { won: "Won in", lost: "Lost after" }[state] ?? "Unfinished after";
  write("game-title", `${result} ${time}`);
  const level = `${start.width}x${start.height}/${start.mines}`;
  const about = [level, game.no_guess && "no guess", player && `by ${player}`];
  write("game-about", about.filter(Boolean).join(", "));
  showFigures("figures", figures);
  fill(byId("overview"), ...game.overview.map((text) => make("p", {}, ...prose(text))));

  const rows = markedMoves(game).map(({ index, judged }) => {
    const button = make(
      "button",
      { value: `${index}`, className: styleOf(judged) },
      make("span", { className: "sign", ariaHidden: "true" }, signOf(judged)),
      make("strong", {}, `${index + 1}.`),
      capital(judged.verdict === "first" ? "first click" : judged.verdict),
      make("span", { className: "muted push" }, `${percent(judged.risk)} risk`),
      judged.exploded && make("strong", {}, "lost"),
    );
    return make("li", {}, button);
  });
  fill(byId("moments"), ...rows);

  const games = game.games.map((title, index) => {
    const link = {
      className: "button",
      href: hashFor(index + 1),
      ariaCurrent: `${index + 1 === pick}`,
    };
    return make("li", {}, make("a", link, make("strong", {}, `${index + 1}.`), title));
  });
  byId("set").hidden = games.length < 2;
  fill(byId("games"), ...games);
  scrollListTo(games[pick - 1]);
}

/** Such as 30x16-99-won-45.12s.evf. @param {Game} game */
export function fileNameOf({ start: { width, height, mines }, state, milliseconds }) {
  const result = hasEnded(state) ? state : "unfinished";
  return `${width}x${height}-${mines}-${result}-${(milliseconds / 1000).toFixed(2)}s.evf`;
}

/** Scrolls the list, and not the page. @param {HTMLElement | undefined} row */
function scrollListTo(row) {
  const list = row?.closest("ol");
  if (!row || !list) return;
  const least = row.offsetTop + row.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, least), row.offsetTop);
}

/** Marks the row of a move, and scrolls to it or to the next. @param {string} id @param {number} made */
export function followInList(id, made) {
  const buttons = [...byId(id).querySelectorAll("button")];
  for (const button of buttons) button.ariaCurrent = `${button.value === `${made}`}`;
  scrollListTo(buttons.find(({ value }) => Number(value) >= made) ?? buttons.at(-1));
}

/** Of a move that has no verdict. @param {Move} move */
function describe({ action, cell, faces }) {
  if (!faces) return `A click at ${nameOf(cell)}, which does nothing.`;
  if (action !== "flag") return `A click at ${nameOf(cell)}.`;
  return faces === FLAG
    ? `A flag at ${nameOf(cell)}.`
    : `The flag at ${nameOf(cell)} is taken off.`;
}

/** Gives the advice on the move that is about to be made.
 * @param {Playback} playback @returns {Advice | null} */
export function showMoment({ game, made, position, isRunning }) {
  const move = game.moves[made];
  const place = move ? `Move ${made + 1} of ${game.moves.length}` : "The end";
  write("move-title", game.name ? `${place} ${move ? "in" : "of"} ${game.name}` : place);
  byId("analyse", HTMLAnchorElement).href = addressOf(position);
  followInList("moments", made);
  if (!move || isRunning) return null;
  const text = move.text ?? describe(move);
  return move.judged?.advice ?? { text, cell: null, steps: [], pattern: null };
}
