// The Odds page. Its address holds the fields as they were typed.

import { byId, enable, fill, make, onClick, table, write } from "../shared/dom.js";
import { copy } from "../shared/files.js";
import { ask, Latest } from "../shared/server.js";
import { pushState, readState, replaceState } from "../shared/state.js";
import { capital } from "../shared/words.js";

/** @typedef {[name: string, value: string, formula: string]} Line */
/**
 * @typedef {object} Odds with the `working` only if there are no `faults`
 * @property {Record<string, string>} faults
 * @property {[name: string, size: string, cells: string, density: string][]} levels
 * @property {Line[]} [working]
 * @property {number} [probability]
 * @property {string} [advice]
 */

const form = byId("form", HTMLFormElement);
const fields = [...form.querySelectorAll("input")];
const latest = new Latest();
const PATIENCE = 200; // ms for which old figures stay up, or each key would make them flicker
let summary = "";
let timer = 0;

const typed = () => Object.fromEntries(fields.map(({ name, value }) => [name, value]));

/** An empty field is a fault only to one who has asked for the answer. @param {boolean} isAsked */
async function calculate(isAsked) {
  summary = "";
  timer ||= setTimeout(() => showFigures({}, ""), PATIENCE);
  /** @type {Odds} */
  const odds = await ask("odds", typed(), latest.next());
  clearTimeout(timer);
  timer = 0;
  for (const field of fields) {
    const fault = (isAsked || field.value.trim() ? odds.faults[field.name] : "") ?? "";
    field.ariaInvalid = `${fault !== ""}`;
    write(`${field.name}-fault`, fault);
  }
  const todo = firstAtFault() ? "Mend the marked field" : "Give the width, height and mines";
  showFigures(odds, odds.advice ?? `${todo} to see the odds.`);
  if (!byId("levels").firstChild) showLevels(odds.levels);
}

const firstAtFault = () => fields.find((field) => field.ariaInvalid === "true");

/** @param {Partial<Odds>} odds @param {string} advice */
function showFigures({ working = [], probability = 0 }, advice) {
  write("chance", working.at(-1)?.[1] ?? "–");
  write("advice", advice);
  byId("meter").style.setProperty("--share", `${100 * probability}%`);
  fill(
    byId("working"),
    working.length > 0 && table("Working", ["Figure", "Value", "From"], working),
  );
  const lines = working.map(([name, value, formula]) => `${name}: ${value} (${formula})`);
  summary = [...lines, advice].join("\n").trim();
  enable("copy", working.length > 0);
}

/** @param {Odds["levels"]} levels */
function showLevels(levels) {
  const rows = levels.map(([name, size, ...figures]) => {
    const onclick = () => enter([...size.split(/\D/), "0", "0"]);
    return [make("button", { className: "link", onclick }, capital(name)), size, ...figures];
  });
  fill(byId("levels"), table("Levels", ["Level", "Size", "Cells", "Density"], rows));
}

/** @param {string[]} values */
function enter(values) {
  for (const [index, field] of fields.entries()) field.value = values[index] ?? "";
  pushState(typed());
  calculate(false);
}

/** With no address, the fields are expert's. */
function followAddress() {
  const address = readState();
  for (const field of fields) {
    field.value = address.get(field.name) ?? (location.hash ? "" : field.defaultValue);
  }
  calculate(false);
}

form.addEventListener("input", () => {
  replaceState(typed());
  calculate(false);
});
form.addEventListener("reset", (event) => {
  event.preventDefault();
  enter([]);
  fields[0]?.focus();
});
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  await calculate(true);
  (firstAtFault() ?? byId("answer")).focus();
});
onClick("copy", () => summary && copy(summary, "figures"));
addEventListener("hashchange", followAddress);
followAddress();
