// The Analyse page.

import { Board } from "../board/board.js";
import { byId, onChoice, onClick, press } from "../shared/dom.js";
import { bindKeys } from "../shared/keys.js";
import { tell } from "../shared/messages.js";
import { isUntouched } from "../shared/position.js";
import { recall, remember } from "../shared/storage.js";
import { Analysis } from "./analysis.js";
import { Editor } from "./editor.js";
import { Efficient } from "./efficient.js";
import { dropReading, setUpIntake } from "./intake.js";
import { drawAnalysis } from "./overlay.js";
import { setUpScreenshot, showScreenshot } from "./screenshot.js";
import { setUpSetup, showSetup } from "./setup.js";
import { setUpSharing } from "./sharing.js";
import { setUpTools } from "./tools.js";
import { markChosenMove, showVerdict } from "./verdict.js";
import { firstSheet, onVisit, showInAddress } from "./visits.js";
import { Why } from "./why.js";

/** @import { Cell } from "../shared/position.js" */
/** @import { Sheet } from "./sheet.js" */

/** @type {Record<string, string>} */
const VIEWS = { m: "risks", w: "wins", p: "plain" };

let view = recall("localStorage", "view") ?? "risks";
let isJustOpened = true;
const board = new Board();
const editor = new Editor(firstSheet(), onChange);
const analysis = new Analysis(showAnswers);
const why = new Why(editor, draw);
const efficient = new Efficient(analysis, draw);
const tools = setUpTools(board, editor, choose);

/** Why the board shows mine chances, if win chances are asked for and cannot be had. */
function lackOfWins() {
  return view === "wins" && analysis.worth?.lack;
}

function draw() {
  drawAnalysis(board, editor.sheet, analysis, view, why.proof.layer, efficient.show());
  press("views", lackOfWins() ? "risks" : view);
}

function showAnswers() {
  draw();
  showVerdict(analysis, editor);
  markChosenMove(board.cursor, analysis.worth);
  // A board that scrolls opens where its best move is.
  const best = analysis.worth?.best?.cell;
  if (best && isJustOpened && !board.cursor) board.reveal(best);
  if (best) isJustOpened = false;
}

/** A page that shrank with an edit would jump if it were scrolled, and be painted all anew.
 * @param {boolean} isKept */
function keepHeight(isKept) {
  const workspace = byId("workspace");
  workspace.style.minHeight = isKept ? `${workspace.getBoundingClientRect().height}px` : "";
}

/** @param {Sheet | null} before */
function onChange(before) {
  const { sheet, position } = editor;
  const isEdit =
    before?.position.width === position.width && before.position.height === position.height;
  analysis.follow(sheet, isEdit);
  keepHeight(isEdit);
  efficient.follow(sheet);
  why.follow(isEdit ? board.cursor : null);
  showAnswers();
  showSetup(sheet);
  showScreenshot(sheet, board.cursor);
  if (before) showInAddress(sheet, false);
  byId("intake").classList.toggle("used", !isUntouched(position));
}

/** Shows another position, with nothing left over from the last. @param {Sheet} sheet */
function show(sheet) {
  dropReading();
  tools.putDown();
  board.setCursor(null);
  analysis.study = analysis.worth = null;
  isJustOpened = true;
  editor.change(sheet);
  byId("intake").classList.toggle("fresh", isUntouched(sheet.position));
}

/** @param {Sheet} sheet */
function open(sheet) {
  showInAddress(sheet, true);
  show(sheet);
}

/** @param {Cell | null} cell */
function choose(cell) {
  board.setCursor(cell);
  why.follow(board.cursor);
  draw();
  markChosenMove(board.cursor, analysis.worth);
  showScreenshot(editor.sheet, board.cursor);
}

/** @param {Cell | null | undefined} cell */
function goTo(cell) {
  if (!cell) return;
  choose(cell);
  board.reveal(cell);
}

/** @param {string} chosen */
function setView(chosen) {
  view = chosen;
  remember("localStorage", "view", view);
  tell(lackOfWins() || "");
  draw();
}

async function toggleEfficient() {
  const cell = await efficient.toggle(editor.sheet);
  if (cell) board.reveal(cell);
}

setUpSetup(editor);
setUpScreenshot(board, editor, goTo);
setUpSharing(editor, () => ({ view, effort: analysis.effort }));
onChoice("views", setView);
onChoice("moves", (value) =>
  goTo(analysis.worth?.moves.find((m) => m.cell.join() === value)?.cell),
);
onClick("why-close", () => choose(null));
onClick("deeper", () => analysis.deepen(editor.sheet));
onClick("efficient", toggleEfficient);
onVisit(show);
bindKeys([
  ...setUpIntake(editor, open),
  board.arrows(() => choose(board.cursor)),
  ...tools.bindings,
  {
    keys: ["b"],
    shown: "B",
    does: "Choose the best move",
    run: () => goTo(analysis.worth?.best?.cell),
  },
  { keys: ["e"], shown: "E", does: "Show the efficient move, or hide it", run: toggleEfficient },
  why.proof.binding,
  {
    keys: Object.keys(VIEWS),
    shown: "M, W and P",
    does: "Mine chances, win chances, or plain",
    run: (key) => setView(VIEWS[key] ?? view),
  },
  board.zooming,
]);
onChange(null);
byId("intake").classList.toggle("fresh", isUntouched(editor.position));
