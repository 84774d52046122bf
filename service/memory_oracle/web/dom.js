export const byId = (id) => document.getElementById(id);

/** Strings among the children become text nodes, so nothing is ever read as HTML. */
export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** The text as nodes, in which no score such as 7–5 can break across lines. */
export const unbroken = (text) => text.split(/(\d+(?:–\d+)+)/).map((part, at) => (at % 2 ? Object.assign(element("span", part), { className: "score" }) : part));

/** A screen reader would say a status again each time that it is set. */
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** Adds a line to the notice at the top. No line replaces another. */
export const report = (problem) => byId("problem").appendChild(element("li", problem));

/** For when the control that has the focus goes away. */
export function focusTheView() {
  const controls = document.querySelectorAll("main :is(#board [tabindex='0'], #review-title, canvas, input, select)");
  [...controls].find((control) => control.offsetParent)?.focus();
}

export const next = (target, type) => new Promise((happened) => target.addEventListener(type, happened, { once: true }));

export const count = (number, noun) => `${number} ${noun}${Number(number) === 1 ? "" : "s"}`;

export const listed = (words) => new Intl.ListFormat("en-GB").format(words);

export const about = (amount, noun) => `about ${count(Number(amount.toFixed(1)), noun)}`;

export const sleep = (seconds) => new Promise((wake) => setTimeout(wake, 1000 * seconds));

/** The step that an arrow key asks for, as [right, down]. */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
