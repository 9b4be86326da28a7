// The Odds page.

import { byId, enable, fill, make, onClick, table, write } from "../shared/dom.js";
import { copy } from "../shared/files.js";
import { ask, Latest } from "../shared/server.js";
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
let summary = "";

async function calculate() {
  const typed = Object.fromEntries(fields.map(({ name, value }) => [name, value]));
  /** @type {Odds} */
  const odds = await ask("odds", typed, latest.next());
  const { faults, working = [], probability = 0, advice = "" } = odds;
  for (const field of fields) {
    field.ariaInvalid = `${field.name in faults}`;
    write(`${field.name}-fault`, faults[field.name] ?? "");
  }
  write("chance", working.at(-1)?.[1] ?? "–");
  write("advice", working.length ? advice : "Mend the marked field to see the odds.");
  byId("meter").style.setProperty("--share", `${100 * probability}%`);
  fill(
    byId("working"),
    working.length > 0 && table("Working", ["Figure", "Value", "From"], working),
  );
  const lines = working.map(([name, value, formula]) => `${name}: ${value} (${formula})`);
  summary = [...lines, advice].join("\n").trim();
  enable("copy", working.length > 0);
  if (!byId("levels").firstChild) showLevels(odds.levels);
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
  calculate();
}

form.addEventListener("input", calculate);
form.addEventListener("reset", () => enter(fields.map((field) => field.defaultValue)));
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  await calculate();
  (fields.find((field) => field.ariaInvalid === "true") ?? byId("answer")).focus();
});
onClick("copy", () => copy(summary, "figures"));
calculate();
