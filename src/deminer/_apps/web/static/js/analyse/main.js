// The Analyse page.

import { Board } from "../board/board.js";
import { addressOf, positionIn } from "../shared/address.js";
import { byId, onChoice, onClick, press } from "../shared/dom.js";
import { bindKeys } from "../shared/keys.js";
import { causeOf, tell } from "../shared/messages.js";
import { blank, isUntouched } from "../shared/position.js";
import { recall, remember } from "../shared/storage.js";
import { Analysis } from "./analysis.js";
import { Editor, sheetOf } from "./editor.js";
import { dropReading, setUpIntake } from "./intake.js";
import { drawAnalysis } from "./overlay.js";
import { setUpScreenshot, showScreenshot } from "./screenshot.js";
import { setUpSetup, showSetup } from "./setup.js";
import { setUpSharing, showInAddress } from "./sharing.js";
import { setUpTools } from "./tools.js";
import { markChosenMove, showVerdict } from "./verdict.js";
import { Why } from "./why.js";

/** @import { Cell } from "../shared/position.js" */
/** @import { Sheet } from "./editor.js" */

/** @type {Record<string, string>} */
const VIEWS = { m: "risks", w: "wins", p: "plain" };

let view = recall("localStorage", "view") ?? "risks";
let isJustOpened = true;
const board = new Board();
const editor = new Editor(sheetOf(firstPosition() ?? blank(9, 9, 10)), onChange);
const analysis = new Analysis(showAnswers);
const why = new Why(editor, draw);

/** @param {string} hash */
function positionOrMessage(hash) {
  try {
    return positionIn(hash);
  } catch (error) {
    tell(causeOf(error), true);
    return null;
  }
}

/** The address lags a quick edit, so after a reload the tab's own memory comes first. */
function firstPosition() {
  const kept = new URL(recall("sessionStorage", "position") ?? "", location.href).hash;
  const [visit] = performance.getEntriesByType("navigation");
  const isReload = visit instanceof PerformanceNavigationTiming && visit.type === "reload";
  return positionOrMessage(isReload ? kept : location.hash || kept);
}

/** Why the board shows mine chances, if win chances are asked for and cannot be had. */
function lackOfWins() {
  return view === "wins" && analysis.worth?.lack;
}

function draw() {
  drawAnalysis(board, editor.sheet, analysis, view, why.proof.layer);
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
  dropReading();
  analysis.follow(sheet, isEdit);
  keepHeight(isEdit);
  why.follow(isEdit ? board.cursor : null);
  showAnswers();
  showSetup(position);
  showScreenshot(sheet, board.cursor);
  if (before) showInAddress(position);
  else remember("sessionStorage", "position", addressOf(position));
  byId("intake").classList.toggle("fresh", isUntouched(position) && !sheet.shot);
}

/** @param {Sheet} sheet */
function open(sheet) {
  board.setCursor(null);
  analysis.study = analysis.worth = null;
  isJustOpened = true;
  editor.change(sheet);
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

setUpSetup(editor);
setUpScreenshot(board, editor, goTo);
setUpSharing(editor, () => ({ view, effort: analysis.effort }));
onChoice("views", setView);
onChoice("moves", (value) =>
  goTo(analysis.worth?.moves.find((m) => m.cell.join() === value)?.cell),
);
onClick("why-close", () => choose(null));
onClick("deeper", () => analysis.deepen(editor.sheet));
addEventListener("hashchange", ({ newURL }) => {
  const position = positionOrMessage(new URL(newURL).hash);
  if (position) open(sheetOf(position));
});
bindKeys([
  ...setUpIntake(editor, open),
  board.arrows(() => choose(board.cursor)),
  ...setUpTools(board, editor, choose),
  {
    keys: ["b"],
    shown: "B",
    does: "Choose the best move",
    run: () => goTo(analysis.worth?.best?.cell),
  },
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
if (!location.hash && !isUntouched(editor.position)) showInAddress(editor.position);
