// The Review page. Its address names the file, the game in it and the move, and the page follows it.

import { Board } from "../board/board.js";
import { endLayer, MARKS, markLayer } from "../board/layers.js";
import { showLegend } from "../board/legend.js";
import { byId, fill, onChoice, onClick, write } from "../shared/dom.js";
import { chooseFile, download, onPasteOrDrop } from "../shared/files.js";
import { gamesTable } from "../shared/games.js";
import { bindKeys, keepKeysAfterClicks } from "../shared/keys.js";
import { tell, wasDropped } from "../shared/messages.js";
import { Proof } from "../shared/proof.js";
import { putAway, takeOut } from "../shared/replays.js";
import { ask, askForFile, Latest } from "../shared/server.js";
import { hashOf, pushState, readState, replaceState } from "../shared/state.js";
import { hasEnded, isMistake, markedMoves, signOf } from "./game.js";
import { Graph } from "./graph.js";
import { Playback } from "./playback.js";
import { Pointer } from "./pointer.js";
import { fileNameOf, showMoment, showReport } from "./report.js";

/** @import { State } from "../shared/state.js" */
/** @import { Game } from "./game.js" */
/**
 * @typedef {object} Choice
 * @property {State} source the part of the address that names the file
 * @property {Blob} file
 * @property {number} pick which of its games, from 1
 * @property {boolean} noGuess by the user's word
 */

const board = new Board();
const pointer = new Pointer(board);
const graph = new Graph((made) => playback.seek(made));
const proof = new Proof(byId("proof"), draw);
const [speed, promise] = [byId("speed", HTMLInputElement), byId("no-guess", HTMLInputElement)];
const [opening, graphing] = [new Latest(), new Latest()];
/** @type {Playback} */
let playback;
/** What is on show, unless the address has moved on to something else. @type {Choice | null} */
let shown = null;

/** @param {Choice} choice @returns {State} */
function stateOf({ source, pick, noGuess }) {
  const pace = speed.valueAsNumber ? Number((2 ** speed.valueAsNumber).toPrecision(3)) : null;
  return { ...source, pick: pick > 1 && pick, "no-guess": noGuess, speed: pace };
}

function showInAddress() {
  if (shown) replaceState({ ...stateOf(shown), move: playback.made + 1 });
}

/** @param {Choice} choice */
function questionOn({ file, pick, noGuess }) {
  return new Blob([JSON.stringify({ pick, no_guess: noGuess }), "\n", file]);
}

function draw() {
  const { game, position, made, isAtEnd, isRunning } = playback;
  const isOver = isAtEnd && hasEnded(game.state);
  const move = isRunning ? undefined : game.moves[made];
  const judged = move?.judged?.risk ? move.judged : null;
  const mark = judged && isMistake(judged) ? MARKS.mistake : MARKS.played;
  const played = { ...mark, badge: judged ? signOf(judged) : undefined };
  board.draw(
    position,
    isOver && endLayer(position, game.mines, game.state === "won"),
    proof.layer,
    judged?.better && markLayer([judged.better], MARKS.best),
    judged?.exploded && markLayer([judged.exploded], MARKS.exploded),
    judged && markLayer(judged.wrong_flags, MARKS.wrongFlag),
    move && markLayer([move.cell], played),
  );
  showLegend(board);
}

/** @param {boolean} hasMoved */
function show(hasMoved) {
  const { game, made, milliseconds, isRunning } = playback;
  const next = game.moves[made];
  if (hasMoved) {
    proof.show(showMoment(playback));
    draw();
    graph.pointAt(made);
    showInAddress();
    byId("run").ariaLabel = isRunning ? "Pause" : "Play";
    byId("run-icon", SVGUseElement).setAttribute("href", isRunning ? "#i-pause" : "#i-play");
    if (next) board.reveal(next.cell);
  }
  // At rest on a move, the pointer would hide that move's mark.
  pointer.show(milliseconds, isRunning || milliseconds !== (next?.milliseconds ?? milliseconds));
  write("progress", `${(milliseconds / 1000).toFixed(2)} s`);
}

/** @param {Choice} choice @param {AbortSignal} signal @returns {Promise<Game>} */
async function judge(choice, signal) {
  const slow = setTimeout(() => tell("Judging the moves…"), 300);
  const game = await ask("review/game", questionOn(choice), signal).finally(() =>
    clearTimeout(slow),
  );
  tell("");
  return game;
}

/** With no move given, a lost game opens at the one that lost it.
 * @param {Choice} choice @param {Game} game @param {number} [move] from 1 */
function open(choice, game, move) {
  shown = choice;
  playback?.stop();
  playback = new Playback(game, show);
  byId("choose").hidden = true;
  byId("game").hidden = false;
  promise.checked = choice.noGuess || game.no_guess;
  promise.disabled = game.no_guess && !choice.noGuess; // The file says so itself.
  pointer.load(game);
  graph.load(game, null);
  showReport(game, choice.pick, (pick) => hashOf(stateOf({ ...choice, pick })));
  showSpeed();
  playback.seek((move || (game.state === "lost" ? game.moves.length : 1)) - 1);
  const next = game.moves[playback.made];
  if (next) board.centre(next.cell);
  ask("review/graph", questionOn(choice), graphing.next()).then(
    ({ points }) => graph.load(game, points),
    (error) => {
      if (!wasDropped(error)) graph.load(game, []);
      throw error;
    },
  );
}

/** A file that is no replay changes nothing. @param {Blob | string} content */
async function take(content) {
  const signal = opening.next();
  const choice = { source: {}, file: new Blob([content]), pick: 1, noGuess: false };
  const game = await judge(choice, signal);
  choice.source = { file: (await putAway(choice.file)).name };
  signal.throwIfAborted();
  pushState(stateOf(choice));
  scrollTo(0, 0);
  open(choice, game);
}

/** @param {URLSearchParams} address @param {AbortSignal} signal
 * @returns {Promise<Pick<Choice, "source" | "file"> | null>} */
async function fileIn(address, signal) {
  const [game, played] = [address.get("game"), address.get("played")];
  /** @param {string} route @param {object} question */
  const fetched = async (route, question) => new Blob([await askForFile(route, question, signal)]);
  if (game) return { source: { game }, file: await fetched("records/game", { number: +game }) };
  if (played) return { source: { played }, file: await fetched("play/record", { id: played }) };
  if (!address.has("file")) return null;
  const name = `${address.get("file")}`;
  return { source: { file: name }, file: await takeOut(name) };
}

async function followAddress() {
  const [address, signal] = [readState(), opening.next()];
  const number = (/** @type {string} */ name) => Number(address.get(name)) || 0;
  shown = null;
  playback?.stop();
  speed.valueAsNumber = number("speed") > 0 ? Math.log2(Math.min(number("speed"), 32)) : 0;
  try {
    const found = await fileIn(address, signal);
    if (!found) return offerGames(signal);
    const choice = { ...found, pick: number("pick") || 1, noGuess: address.has("no-guess") };
    open(choice, await judge(choice, signal), Math.round(number("move")));
  } catch (error) {
    if (!wasDropped(error)) offerGames(signal);
    throw error;
  }
}

function showSpeed() {
  playback.speed = 2 ** speed.valueAsNumber;
  speed.ariaValueText = `${Number(playback.speed.toPrecision(2))}×`;
  write("speed-shown", speed.ariaValueText);
}

async function save() {
  const name = fileNameOf(playback.game);
  if (shown) download(await askForFile("review/evf", questionOn(shown)), name);
}

/** @param {AbortSignal} signal */
async function offerGames(signal) {
  graphing.next();
  byId("choose").hidden = false;
  byId("game").hidden = true;
  const { headings, latest } = await ask("records", {}, signal);
  fill(byId("yours"), gamesTable("Your last games", headings.entries, latest));
}

/** @param {number} way */
function toMarkedMove(way) {
  const ahead = markedMoves(playback.game).filter(({ index }) => (index - playback.made) * way > 0);
  playback.seek(ahead.at(way > 0 ? 0 : -1)?.index ?? way * playback.game.moves.length);
}

const step = (/** @type {number} */ by) => playback.seek(playback.made + by);
const FAR = Number.POSITIVE_INFINITY;

onPasteOrDrop(take);
onClick("open", () => chooseFile(take));
onClick("first", () => step(-FAR));
onClick("back", () => step(-1));
onClick("run", () => playback.toggle());
onClick("forward", () => step(1));
onClick("last", () => step(FAR));
onClick("save", save);
onChoice("moments", (index) => playback.seek(Number(index)));
speed.addEventListener("input", () => {
  showSpeed();
  showInAddress();
});
promise.addEventListener("change", () => {
  if (!shown) return;
  pushState({ ...stateOf({ ...shown, noGuess: promise.checked }), move: playback.made + 1 });
  followAddress();
});
addEventListener("hashchange", followAddress);
keepKeysAfterClicks();
bindKeys(
  [
    { keys: [" "], shown: "Space", does: "Play or pause", run: () => playback.toggle() },
    {
      keys: ["arrowleft", "arrowright"],
      shown: "Left, Right",
      does: "One move back or on",
      run: (key) => step(key === "arrowleft" ? -1 : 1),
    },
    {
      keys: ["arrowup", "arrowdown"],
      shown: "Up, Down",
      does: "The marked move before, or the next",
      run: (key) => toMarkedMove(key === "arrowup" ? -1 : 1),
    },
    {
      keys: ["home", "end"],
      shown: "Home, End",
      does: "The start, or the end",
      run: (key) => step(key === "home" ? -FAR : FAR),
    },
    { keys: ["a"], shown: "A", does: "Open in Analyse", run: () => byId("analyse").click() },
    proof.binding,
    board.zooming,
  ],
  () => !byId("game").hidden,
);
followAddress();
