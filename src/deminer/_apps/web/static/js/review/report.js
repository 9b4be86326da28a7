// The cards beside the board: the game in figures, its marked moves, and the move at hand.

import { addressOf } from "../shared/address.js";
import { byId, fill, make, showFigures, write } from "../shared/dom.js";
import { capital, nameOf, percent, prose } from "../shared/words.js";
import { markedMoves, signOf, styleOf } from "./game.js";

/** @import { Advice } from "../shared/proof.js" */
/** @import { Game } from "./game.js" */
/** @import { Playback } from "./playback.js" */

/** @param {Game} game */
export function showReport(game) {
  const { start, state, player } = game;
  const { time, ...figures } = game.figures;
  const result = { won: "Won in", lost: "Lost after" }[state] ?? "Unfinished after";
  write("game-title", `${result} ${time}`);
  write("game-about", `${start.width}x${start.height}/${start.mines}${player && `, by ${player}`}`);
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
      judged.fatal && make("strong", {}, "lost"),
    );
    return make("li", {}, button);
  });
  byId("marked").hidden = !rows.length;
  fill(byId("moments"), ...rows);
}

/** Gives the advice on the move that is about to be made.
 * @param {Playback} playback @returns {Advice | null} */
export function showMoment({ game, made, position, isRunning }) {
  const move = game.moves[made];
  write("move-title", move ? `Move ${made + 1} of ${game.moves.length}` : "The end");
  byId("analyse", HTMLAnchorElement).href = addressOf(position);
  for (const button of byId("moments").querySelectorAll("button")) {
    button.ariaCurrent = `${button.value === `${made}`}`;
  }
  if (!move || isRunning) return null;
  const text = `${move.action === "flag" ? "A flag" : "A click"} at ${nameOf(move.cell)}.`;
  return move.judged?.advice ?? { text, cell: null, steps: [], pattern: null };
}
