// The card beside the board: the position in a line, its chance to win, and the best moves.

import { byId, fill, make, write } from "../shared/dom.js";
import { isSame } from "../shared/position.js";
import { counted, nameOf, percent, prose } from "../shared/words.js";
import { positionOf } from "./sheet.js";

/** @import { Cell } from "../shared/position.js" */
/** @import { Analysis, Study, Worth } from "./analysis.js" */
/** @import { Editor } from "./editor.js" */

const MOST_FIFTY_FIFTIES = 3;

/** @type {Worth | null | undefined} */
let listed;

/** @param {Analysis} analysis @param {Editor} editor */
export function showVerdict({ study, worth, effort, isBusy }, editor) {
  const card = byId("verdict");
  card.ariaBusy = `${isBusy}`;
  card.classList.toggle("conflicted", Boolean(study?.conflict));
  write("headline", study?.conflict ? "This cannot be" : (study?.headline ?? "Thinking…"));
  write("basis", study?.basis ?? "");

  const chance = worth?.win_chance;
  byId("win").hidden = byId("win-meter").hidden = chance === undefined;
  if (chance !== undefined) {
    write("win-chance", percent(chance));
    write("win-kind", worth?.win_kind ?? "");
    byId("win-meter").style.setProperty("--share", `${100 * chance}%`);
  }

  const advice = study?.conflict ?? worth?.best?.text ?? (study && !worth ? "Searching…" : "");
  if (advice !== byId("advice").textContent) fill(byId("advice"), ...prose(advice));

  const notes = [...(worth?.caveats ?? []), ...(study?.notes ?? []), ...fiftyFifties(worth)];
  if (worth?.lack) notes.push(worth.lack);
  showNotes("notes", notes);
  showNotes("assumptions", study?.assumptions ?? []);
  showOffers(study, editor);
  byId("mines").classList.toggle("blamed", Boolean(study?.blames_total));

  byId("deeper").hidden = worth?.exact !== false || (effort > 1 && !isBusy);
  write("deeper", effort > 1 ? "Searching…" : "Search ten times as hard");
  if (worth !== listed) showMoves(worth);
  listed = worth;
}

/** @param {Cell | null} chosen @param {Worth | null} worth */
export function markChosenMove(chosen, worth) {
  const win = chosen && worth?.wins?.[chosen[0]]?.[chosen[1]];
  write("why-wins", win ? `wins ${percent(win)}` : "");
  for (const button of byId("moves").querySelectorAll("button")) {
    button.ariaCurrent = `${button.value === chosen?.join()}`;
  }
}

/** @param {string} id @param {string[]} notes */
function showNotes(id, notes) {
  fill(byId(id), ...notes.map((note) => make("li", {}, ...prose(note))));
}

/** Buttons that settle what was assumed, and for the edit that is most likely wanted.
 * @param {Study | null} study @param {Editor} editor */
function showOffers(study, editor) {
  const { position, doubtful, assumed, notes } = editor.sheet;
  const [{ mines }, cut = [], level] = [position, study?.cut_that_fits, study?.likely_level];
  /** @type {[isDue: unknown, text: string, edit: () => void][]} */
  const offers = [
    [notes.length && !doubtful.length, "It was read right", () => editor.change({ notes: [] })],
    [
      mines !== null && assumed.includes("mines"),
      `The total is ${mines}`,
      () => editor.give({ mines }),
    ],
    [
      positionOf(editor.sheet).mines !== mines,
      `It is a whole board, with ${counted(mines ?? 0, "mine")}`,
      () => editor.give({ mines, cut: [] }),
    ],
    [cut.length, `It fits if the board goes on: ${cut.join(", ")}`, () => editor.give({ cut })],
    [
      level && mines === null,
      `Take it for ${level?.[0]}, with ${level?.[1]} mines`,
      () => editor.give({ mines: level?.[1], cut: [] }),
    ],
  ];
  const due = offers.filter(([isDue]) => isDue);
  // A button that is made anew between a press and its release would lose the click.
  if (due.map(([, text]) => text).join("") === byId("offer").textContent) return;
  fill(byId("offer"), ...due.map(([, text, onclick]) => make("button", { onclick }, text)));
}

/** @param {Worth | null} worth */
function fiftyFifties(worth) {
  const groups = worth?.fifty_fifties ?? [];
  if (groups.length > MOST_FIFTY_FIFTIES) return [`${groups.length} unavoidable 50/50s.`];
  return groups.map((cells) => `An unavoidable 50/50: ${cells.map(nameOf).join(", ")}.`);
}

/** @param {Worth | null} worth */
function showMoves(worth) {
  const rows = (worth?.moves ?? []).map(({ cell, risk, win, is_in_doubt }) => {
    const among = (/** @type {Cell[]} */ cells = []) => cells.some((other) => isSame(other, cell));
    const isDead = risk > 0 && among(worth?.dead);
    const remark = among(worth?.fifty_fifties?.flat()) ? "50/50" : isDead && "tells nothing";
    const certainty = is_in_doubt ? "in doubt" : "safe";
    const button = make(
      "button",
      { value: cell.join() },
      make(
        "span",
        {},
        make("strong", {}, nameOf(cell)),
        remark && make("span", { className: "muted" }, remark),
      ),
      make("span", {}, risk ? percent(risk) : certainty, risk > 0 && unseen(" risk")),
      make("span", {}, win === null ? "–" : percent(win), win !== null && unseen(" to win")),
    );
    button.dataset.cell = button.value;
    return make("li", {}, button);
  });
  byId("best").hidden = !rows.length;
  fill(byId("moves"), ...rows);
}

/** @param {string} text */
const unseen = (text) => make("span", { className: "unseen" }, text);
