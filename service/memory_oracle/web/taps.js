// The cards that have been tapped, but not turned yet.

const DOUBLE_CLICK_MS = 400;

export class Taps {
  /** Whether a tap chooses a card at present. Any tap ends a wait. */
  open = false;
  #waiting = [];
  #last = { position: null, at: 0 };
  #onTap = () => {};

  get any() {
    return this.#waiting.length > 0;
  }

  /** `room` is how many may wait in line. It is 0 for a tap that can choose no card. */
  add(position, room) {
    if (this.open && this.#waiting.length < room && this.#waiting.at(-1) !== position) this.#waiting.push(position);
    this.#last = { position, at: Date.now() };
    this.#onTap();
  }

  isDoubleClick(position) {
    return !this.any && position === this.#last.position && Date.now() - this.#last.at < DOUBLE_CLICK_MS;
  }

  clear() {
    this.#waiting = [];
  }

  async arrival() {
    if (!this.any) await new Promise((tapped) => (this.#onTap = tapped));
  }

  async take() {
    while (!this.any) await this.arrival();
    return this.#waiting.shift();
  }
}
