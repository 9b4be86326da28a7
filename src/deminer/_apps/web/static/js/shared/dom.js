// Finds and makes elements. Text only ever enters a page as text nodes.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function byId(id, kind) {
  /** @type {unknown} */
  const found = document.getElementById(id);
  if (found instanceof (kind ?? HTMLElement)) return /** @type {T} */ (found);
  throw new Error(`the page lacks #${id}`);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  fill(element, ...children);
  return element;
}

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Child[]} children */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  fill(element, ...children);
  return element;
}

/** @param {string} name */
export const icon = (name) => shape("svg", {}, shape("use", { href: `#i-${name}` }));

/** @param {string} id @param {() => unknown} action */
export function onClick(id, action) {
  byId(id).addEventListener("click", () => action());
}

/** Writes only a change, which spares a layout and a screen reader's repeating itself.
 * @param {string} id @param {string} text */
export function write(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** @param {string} id @param {boolean} isEnabled */
export function enable(id, isEnabled) {
  byId(id, HTMLButtonElement).disabled = !isEnabled;
}

/** Presses the one button of a group that has this value.
 * @param {string} id @param {string} value */
export function press(id, value) {
  for (const button of byId(id).querySelectorAll("button")) {
    button.ariaPressed = `${button.value === value}`;
  }
}

/** @param {string} id @param {(value: string) => unknown} action */
export function onChoice(id, action) {
  byId(id).addEventListener("click", ({ target }) => {
    const button = target instanceof Element && target.closest("button");
    if (button) action(button.value);
  });
}

/** @param {string} id @param {Record<string, string>} figures */
export function showFigures(id, figures) {
  const pairs = Object.entries(figures).map(([name, value]) =>
    make("div", {}, make("dt", {}, name), make("dd", {}, value)),
  );
  fill(byId(id), ...pairs);
}

/** @param {string} label @param {string[]} headings @param {Child[][]} rows */
export function table(label, headings, rows) {
  const head = make("tr", {}, ...headings.map((text) => make("th", { scope: "col" }, text)));
  const body = rows.map((row) => {
    const cells = row.map((content, column) => {
      const cell = column ? make("td", {}, content) : make("th", { scope: "row" }, content);
      cell.dataset.heading = headings[column]; // for a screen too narrow for columns
      return cell;
    });
    return make("tr", {}, ...cells);
  });
  return make(
    "div",
    { className: "table", tabIndex: 0, role: "group", ariaLabel: label },
    make("table", {}, make("thead", {}, head), make("tbody", {}, ...body)),
  );
}
