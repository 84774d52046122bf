// Draws the cards, and reports taps. A face is in the page only while it may be seen.

import { ARROWS, byId, element } from "./dom.js";

const LEAST_CARD_PX = 40;
const MOST_CARD_PX = 130;

/** Shows a card in one of five states: named, up, remembered, taken or down. Returns that in words. */
export function drawCard(card, state, look) {
  const seen = state === "up" || state === "remembered";
  card.dataset.state = state;
  card.classList.add("card");
  card.classList.toggle("red", seen && Boolean(look.red));
  card.firstChild.textContent = seen ? look.text : "";
  return { named: "named, still face down", up: look.label, remembered: `face down, remembered as ${look.label}`, taken: "taken", down: "face down" }[state];
}

export class Board {
  #removed = new AbortController();

  /**
   * `onTap` gets a position, or null for a tap beside the cards.
   * `keptColumns` are those of a game that has begun, in which no card may change its neighbours.
   */
  constructor(grid, deck, onTap, keptColumns) {
    Object.assign(this, { grid, deck });
    if (Number.isInteger(keptColumns) && keptColumns > 0 && keptColumns <= deck.columns) this.keptColumns = keptColumns;
    this.cards = deck.board.map((_, position) => {
      const card = element("button", element("span"));
      card.tabIndex = position === 0 ? 0 : -1;
      card.onclick = () => onTap(position);
      card.onfocus = () => this.cards.forEach((each) => (each.tabIndex = each === card ? 0 : -1));
      card.onkeydown = (event) => this.#moveFocus(position, event);
      return card;
    });
    grid.parentElement.onclick = ({ target }) => void (target.closest(".card") || onTap(null));
    grid.classList.toggle("standard", deck.name === "standard");
    grid.replaceChildren(...this.cards);
    // A phone's address bar changes the height as it scrolls, which must not move the cards.
    const refit = () => {
      if (innerWidth === this.fittedTo) return;
      this.#fit();
      this.bringIntoView(this.view.cards.up);
    };
    const { signal } = this.#removed;
    addEventListener("resize", refit, { signal });
    byId("rules").addEventListener("toggle", () => this.columns && this.#fit(), { signal });
    // To the browser, a control that lies under the scores is in view.
    byId("table").addEventListener("focusin", ({ target }) => target.matches(":is(.tools, #board) :focus-visible") && this.#uncover([target]), { signal });
  }

  remove() {
    this.#removed.abort();
  }

  keepColumns() {
    return (this.keptColumns = this.columns);
  }

  focus() {
    this.cards.find((card) => card.tabIndex === 0).focus({ preventScroll: true });
    this.grid.closest("section").scrollIntoView({ block: "nearest" });
  }

  /** The last card matters most. Someone who has gone on to the form below is left there. */
  bringIntoView(positions) {
    if (document.activeElement.form || this.grid.getBoundingClientRect().bottom < 0) return;
    this.#uncover(positions.map((position) => this.cards[position]));
  }

  #uncover(controls) {
    byId("table").style.setProperty("--covered", `${byId("standing").offsetHeight}px`);
    for (const control of controls) control.scrollIntoView({ block: "nearest" });
  }

  /** `view.cards` lists positions by state. The first state that has a card wins. */
  draw(view = this.view) {
    this.view = view;
    if (!this.columns) return this.#fit();
    const { cards, hinted, open } = view;
    this.cards.forEach((card, position) => {
      const state = Object.keys(cards).find((each) => cards[each].includes(position)) ?? "down";
      const words = drawCard(card, state, this.deck.look(this.deck.board[position]));
      card.classList.toggle("hinted", position === hinted);
      card.setAttribute("aria-label", `${this.place(position)}: ${words}`);
      // Not `disabled`, which would drop the keyboard's focus.
      card.setAttribute("aria-disabled", !open || state === "taken");
    });
  }

  place(position) {
    const [row, column] = this.#asShown(Math.floor(position / this.columns), position % this.columns);
    return `row ${row + 1}, column ${column + 1}`;
  }

  /** Gives a grid of this deck's cards the rows and columns that the board has on the screen. */
  arrange(grid) {
    const [rows, columns] = this.#asShown(this.#rows, this.columns);
    grid.classList.toggle("on-its-side", this.onItsSide);
    grid.style.setProperty("--rows", rows);
    grid.style.setProperty("--columns", columns);
  }

  get #rows() {
    return Math.ceil(this.deck.board.length / this.columns);
  }

  #asShown(down, across) {
    return this.onItsSide ? [across, down] : [down, across];
  }

  /** As many columns as fit, up to the deck's own, and cards that keep the board on the screen. */
  #fit() {
    const { grid, deck } = this;
    const style = getComputedStyle(grid);
    const gap = parseFloat(style.columnGap);
    const width = grid.parentElement.clientWidth + gap;
    const [around, rules] = ["--around", "--rules"].map((name) => parseFloat(style.getPropertyValue(name)));
    const height = innerHeight - around - rules + gap;
    this.fittedTo = innerWidth;
    const room = Math.max(1, Math.floor(width / (LEAST_CARD_PX + gap)));
    this.columns = this.keptColumns ?? Math.min(deck.columns, room);
    // When a phone is turned, rows may become columns: each card keeps its neighbours and its size.
    const tooTall = this.#rows * (LEAST_CARD_PX + gap) > height;
    this.onItsSide = this.#rows < this.columns ? this.columns > room : this.#rows > this.columns && tooTall && this.#rows <= room;

    const [rows, columns] = this.#asShown(this.#rows, this.columns);
    const tallest = Math.max(LEAST_CARD_PX, height / rows - gap);
    const across = Math.min(width / columns - gap, Math.max(LEAST_CARD_PX, tallest * deck.shape), MOST_CARD_PX);
    this.arrange(grid);
    grid.style.setProperty("--card-width", `${Math.floor(across)}px`);
    grid.style.setProperty("--card-height", `${Math.floor(Math.min(tallest, across / deck.shape))}px`);
    this.draw();
  }

  #moveFocus(position, event) {
    if (!(event.key in ARROWS)) return;
    const [right, down] = this.#asShown(...ARROWS[event.key]);
    this.cards[position + right + down * this.columns]?.focus();
    event.preventDefault();
  }
}
