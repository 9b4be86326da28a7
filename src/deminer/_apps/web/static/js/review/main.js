// The Review page.

import { Board } from "../board/board.js";
import { endLayer, MARKS, markLayer } from "../board/layers.js";
import { showLegend } from "../board/legend.js";
import { byId, fill, onChoice, onClick, write } from "../shared/dom.js";
import { chooseFile, download, onPasteOrDrop } from "../shared/files.js";
import { gamesTable } from "../shared/games.js";
import { bindKeys } from "../shared/keys.js";
import { tell, wasDropped } from "../shared/messages.js";
import { Proof } from "../shared/proof.js";
import { ask, askForFile, Latest } from "../shared/server.js";
import { keepReplay, keptReplay } from "../shared/storage.js";
import { isMistake, markedMoves, signOf } from "./game.js";
import { Graph } from "./graph.js";
import { Playback } from "./playback.js";
import { Pointer } from "./pointer.js";
import { showMoment, showReport } from "./report.js";

const board = new Board();
const pointer = new Pointer(board);
const graph = new Graph();
const proof = new Proof(byId("proof"), draw);
const [slider, speed] = [byId("seek", HTMLInputElement), byId("speed", HTMLInputElement)];
const [opening, graphing] = [new Latest(), new Latest()];
/** @type {Playback} */
let playback;
let file = new Blob();

function draw() {
  const { game, position, made, isAtEnd, isRunning } = playback;
  const isOver = isAtEnd && (game.state === "won" || game.state === "lost");
  const move = isRunning ? undefined : game.moves[made];
  const judged = move?.judged?.risk ? move.judged : null;
  const mark = judged && isMistake(judged) ? MARKS.mistake : MARKS.played;
  const played = { ...mark, badge: judged ? signOf(judged) : undefined };
  board.draw(
    position,
    isOver && endLayer(position, game.mines, game.state === "won"),
    proof.layer,
    judged?.better && markLayer([judged.better], MARKS.best),
    move && markLayer([judged?.cell ?? move.cell], played),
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
    slider.value = `${made}`;
    byId("run").ariaLabel = isRunning ? "Pause" : "Play";
    byId("run-icon", SVGUseElement).setAttribute("href", isRunning ? "#i-pause" : "#i-play");
    if (next) board.reveal(next.cell);
  }
  // At rest on a move, the pointer would hide that move's mark.
  pointer.show(milliseconds, isRunning || milliseconds !== (next?.milliseconds ?? milliseconds));
  write("progress", `${(milliseconds / 1000).toFixed(2)} s`);
}

/** @param {Blob} chosen @param {AbortSignal} signal */
async function open(chosen, signal) {
  const slow = setTimeout(() => tell("Judging the moves…"), 300);
  const game = await ask("review/game", chosen, signal).finally(() => clearTimeout(slow));
  tell("");
  file = chosen;
  playback?.stop();
  playback = new Playback(game, show);
  playback.speed = 2 ** speed.valueAsNumber;
  byId("choose").hidden = true;
  byId("game").hidden = false;
  slider.max = `${game.moves.length}`;
  pointer.load(game);
  graph.load(game, null);
  showReport(game);
  ask("review/graph", chosen, graphing.next()).then(
    ({ points }) => graph.load(game, points),
    (error) => {
      if (!wasDropped(error)) graph.load(game, []);
      throw error;
    },
  );
}

/** @param {Blob | string} content */
async function take(content) {
  const dropped = new Blob([content]);
  await open(dropped, opening.next());
  playback.seek(0);
  await keepReplay(dropped);
  history.pushState(null, "", "#file");
}

async function followAddress() {
  const [parts, signal] = [new URLSearchParams(location.hash.slice(1)), opening.next()];
  const [number, id] = [parts.get("game"), parts.get("played")];
  try {
    let chosen = parts.has("file") ? keptReplay() : null;
    if (number) chosen = new Blob([await askForFile("records/game", { number: +number }, signal)]);
    if (id) chosen = new Blob([await askForFile("play/record", { id }, signal)]);
    if (!chosen) return offerGames(signal);
    await open(chosen, signal);
    const fatal = markedMoves(playback.game).find(({ judged }) => judged.fatal);
    playback.seek(history.state?.made ?? fatal?.index ?? 0);
  } catch (error) {
    if (!wasDropped(error)) offerGames(signal);
    throw error;
  }
}

/** @param {AbortSignal} signal */
async function offerGames(signal) {
  playback?.stop();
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
onClick("save", async () => download(await askForFile("review/evf", file), "game.evf"));
// Coming back from Analyse leads to the same moment.
onClick("analyse", () => history.replaceState({ made: playback.made }, ""));
onChoice("moments", (index) => playback.seek(Number(index)));
slider.addEventListener("input", () => playback.seek(slider.valueAsNumber));
speed.addEventListener("input", () => {
  playback.speed = 2 ** speed.valueAsNumber;
  speed.ariaValueText = `${Number(playback.speed.toPrecision(2))}×`;
  write("speed-shown", speed.ariaValueText);
});
addEventListener("hashchange", followAddress);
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
