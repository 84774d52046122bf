// Draws the cards, and reports taps. A face is in the page only while it may be seen.

import { ARROWS, byId, element } from "./dom.js";

export class Board {
  constructor(deck, onTap) {
    this.deck = deck;
    this.cards = deck.board.map((_, position) => {
      const card = element("button", element("span"));
      card.className = "card";
      card.tabIndex = position === 0 ? 0 : -1;
      card.onclick = () => onTap(position);
      card.onfocus = () => this.cards.forEach((each) => (each.tabIndex = each === card ? 0 : -1));
      card.onkeydown = (event) => this.#moveFocus(position, event);
      return card;
    });
    const board = byId("board");
    board.classList.toggle("standard", deck.name === "standard");
    board.style.setProperty("--columns", deck.columns);
    board.style.setProperty("--rows", deck.board.length / deck.columns);
    board.replaceChildren(...this.cards);
  }

  /** `up` and `remembered` list {position, card}, as the API does. */
  draw({ up, taken, remembered, hinted, open }) {
    this.cards.forEach((card, position) => {
      const [turned, recalled] = [up, remembered].map((list) => list.find((at) => at.position === position));
      const state = turned ? "up" : taken.includes(position) ? "taken" : recalled ? "remembered" : "down";
      const look = turned || state === "remembered" ? this.deck.look((turned ?? recalled).card) : {};
      const label = { up: look.label, taken: "taken", remembered: `face down, remembered as ${look.label}`, down: "face down" };
      card.dataset.state = state;
      card.firstChild.textContent = look.text ?? "";
      card.classList.toggle("red", Boolean(look.red));
      card.classList.toggle("hinted", position === hinted);
      card.setAttribute("aria-label", `${this.place(position)}: ${label[state]}`);
      // Not `disabled`, which would drop the keyboard's focus.
      card.setAttribute("aria-disabled", !open || state === "up" || state === "taken");
    });
  }

  place(position) {
    return `row ${Math.floor(position / this.deck.columns) + 1}, column ${(position % this.deck.columns) + 1}`;
  }

  #moveFocus(position, event) {
    if (!(event.key in ARROWS)) return;
    const [right, down] = ARROWS[event.key];
    this.cards[position + right + down * this.deck.columns]?.focus();
    event.preventDefault();
  }
}
