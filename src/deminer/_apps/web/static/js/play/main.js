// The Play page.

import { Board } from "../board/board.js";
import { endLayer } from "../board/layers.js";
import { byId, onClick } from "../shared/dom.js";
import { bindKeys } from "../shared/keys.js";
import { tell } from "../shared/messages.js";
import { ask, Latest } from "../shared/server.js";
import { Coach } from "./coach.js";
import { setUpDealing, showDealing } from "./dealing.js";
import { watchMouse } from "./mouse.js";
import { Session } from "./session.js";
import { watchTouch } from "./touch.js";
import { showClock, showCounters, showPressed } from "./view.js";

/** @import { Cell } from "../shared/position.js" */
/** @import { Dealt } from "./dealing.js" */
/** @import { Hand } from "./mouse.js" */
/** @import { Action } from "./session.js" */

const board = new Board();
const coach = new Coach(board, draw);
const latest = new Latest();
/** @type {[Action, Cell][]} */
let held = [];
/** @type {Session} */
let session;

/** @type {Hand} */
const hand = {
  move(action, cell) {
    session.move(action, cell);
    drawPressed();
  },
  hold(action, cell) {
    held = cell && !session.game.result ? [[action, cell]] : [];
    drawPressed();
  },
};

function draw() {
  const { position, result, state } = session.game;
  const end = result && endLayer(position, result.mines, state === "won");
  board.draw(position, end, ...coach.layers(session.game));
}

function drawPressed() {
  /** @type {[Action, Cell][]} */
  const waiting = session.waiting.map(([, action, ...cell]) => [action, cell]);
  showPressed(board, [...held, ...waiting]);
  board.frame.classList.toggle("dealing", waiting.length > 0 && session.game.state === "ready");
}

function show() {
  const address = `#${session.game.id}`; // A loss that is taken back goes on as another game.
  if (location.hash !== address) history.replaceState(null, "", address);
  coach.follow(session.game);
  draw();
  drawPressed();
  showCounters(session.game);
  showClock(session);
}

/** @param {"open" | "deal" | "again"} route @param {Record<string, unknown>} question */
async function begin(route, question) {
  const signal = latest.next();
  // A game that is given up need not wait for its board, which may be long in coming.
  if (!question.gives_up || session.game.state !== "ready") await session?.report();
  /** @type {Dealt} */
  const game = await ask(`play/${route}`, { id: session?.game.id, ...question }, signal);
  tell(""); // Whatever was wrong was so of the last game.
  session?.close(question.gives_up === true);
  session = new Session(game, show);
  coach.reset();
  showDealing(game);
  show();
  // Space and Enter belong to the board again, and not to the button that began the game.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  if (route !== "open") byId("new").scrollIntoView({ block: "nearest" });
}

function followAddress() {
  const id = location.hash.slice(1);
  return id === "daily" ? begin("deal", { level: "expert", kind: "daily" }) : begin("open", { id });
}

/** There is one daily board, so it is kept, and the next is another that needs no guess. */
function next() {
  const { level, kind } = session.game;
  const isDaily = kind === "daily";
  begin("deal", { level, kind: isDaily ? "no guess" : kind, gives_up: !isDaily });
}

/** @param {Action} action */
const atCursor = (action) => () => board.cursor && hand.move(action, board.cursor);
/** @param {() => unknown} action */
const ifOver = (action) => () => session.game.result && action();
const again = ifOver(() => begin("again", {}));
const hint = () => coach.hint(session);
const chances = () => coach.toggleChances(session.game);
const takeBack = () => session.game.can_take_back && session.takeBack();

await followAddress();

const flagging = byId("flagging");
watchMouse(board, hand);
watchTouch(board, hand, () => flagging.ariaPressed === "true");
setUpDealing((level, kind) => begin("deal", { level, kind }));
onClick("flagging", () => {
  flagging.ariaPressed = `${flagging.ariaPressed !== "true"}`;
});
onClick("new", next);
onClick("next", next);
onClick("again", again);
onClick("hint", hint);
onClick("chances", chances);
onClick("take-back", takeBack);
addEventListener("hashchange", followAddress);
addEventListener("pagehide", () => session.keep());
addEventListener("blur", () => session.report());
setInterval(() => session.report(), 1000);
setInterval(() => showClock(session), 100);
bindKeys([
  { shown: "Left click, tap", does: "Open a cell, or chord on a number" },
  { shown: "Right click, long press", does: "Flag" },
  { shown: "Both buttons, middle", does: "Chord" },
  board.arrows(),
  { keys: [" ", "enter"], shown: "Space, Enter", does: "Open, or chord", run: atCursor("reveal") },
  { keys: ["f"], shown: "F", does: "Flag", run: atCursor("flag") },
  { keys: ["c"], shown: "C", does: "Chord", run: atCursor("chord") },
  { keys: ["h", "?"], shown: "H", does: "Hint; again, for each of its steps", run: hint },
  { keys: ["p"], shown: "P", does: "Mine chances", run: chances },
  { keys: ["u"], shown: "U", does: "Take back the move that lost", run: takeBack },
  { keys: ["f2"], shown: "F2", does: "Give up, and deal another", run: next },
  { keys: ["n"], shown: "N", does: "After a game: the next", run: ifOver(next) },
  { keys: ["a"], shown: "A", does: "After a game: the same board", run: again },
  {
    keys: ["r"],
    shown: "R",
    does: "After a game: its review",
    run: ifOver(() => byId("review").click()),
  },
  board.zooming,
]);
