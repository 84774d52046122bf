// A picture of the board during one attempt.

import { drawCard } from "./board.js";
import { element } from "./dom.js";

/** `better` are the cards to have turned instead. Those that had been seen show their faces. */
export function smallBoard({ deck, board }, { positions, seen, taken }, better = []) {
  const cards = deck.board.map((face, position) => {
    const turned = positions.includes(position);
    const known = better.includes(position) && seen.has(position);
    const card = element("span", element("span"));
    drawCard(card, turned || known ? "up" : taken.includes(position) ? "taken" : "down", deck.look(face));
    card.classList.toggle("turned", turned);
    if (turned) card.dataset.order = positions.indexOf(position) + 1;
    card.classList.toggle("better", better.includes(position) && !turned);
    return card;
  });
  const grid = element("div", ...cards);
  const places = (some) => some.map((position) => board.place(position)).join(" and ");
  const instead = better.every((position) => seen.has(position)) ? places(better) : "any card not seen yet";
  const words = [positions.length ? `Turned, in order: ${places(positions)}.` : "Every card is face down.", instead && `Better: ${instead}.`];
  grid.className = `board small-board${deck.name === "standard" ? " standard" : ""}`;
  board.arrange(grid);
  grid.setAttribute("role", "img");
  grid.setAttribute("aria-label", words.join(" ").trim());
  return grid;
}
