export const byId = (id) => document.getElementById(id);

/** Strings among the children become text nodes, so nothing is ever read as HTML. */
export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** Shows a message in a notice, or hides the notice if there is none. */
export function notify(id, message) {
  byId(id).textContent = message ?? "";
  byId(id).hidden = !message;
}

export const sleep = (seconds) => new Promise((wake) => setTimeout(wake, 1000 * seconds));

/** The step that an arrow key asks for, as [right, down]. */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
