// The bar that says who is winning, or alone which stars are likely. The game never waits for it.

import { ask, SLOW_MS } from "./api.js";
import { byId, element } from "./dom.js";
import { keyOf, starOutcomes, winOutcomes } from "./outcomes.js";
import { scoresOf } from "./seats.js";
import { parRequest, STAR_LEVEL } from "./stars.js";
import { stored } from "./storage.js";

const toggle = byId("show-chances");

export class Chances {
  #asking = false;
  #grades = null;

  constructor(game) {
    this.game = game;
    toggle.checked = stored("localStorage", "chances") !== false;
    toggle.onchange = () => {
      stored("localStorage", "chances", toggle.checked);
      this.#draw(null);
      this.update();
    };
    byId("chances").style.minHeight = "";
    byId("chances-title").textContent = game.alone ? "Your chance of" : "Chance to win";
    this.#draw(null);
  }

  /** One question at a time, and always about the latest attempt, however fast the game goes. */
  async update() {
    const { game } = this;
    if (!this.#wanted) return this.#draw(null);
    if (this.#asking) return;
    this.#asking = true;
    // The figures of an earlier attempt must not pass for the present ones.
    const slow = setTimeout(() => this.#draw(null, "Waiting for the server…"), SLOW_MS);
    let forecast = null;
    for (let made; this.#wanted && made !== game.attempts.length; ) {
      made = game.attempts.length;
      forecast = await this.#ask().catch(() => null);
    }
    clearTimeout(slow);
    this.#asking = false;
    this.#draw(forecast);
  }

  get #wanted() {
    return toggle.checked && !this.game.progress.over && !this.game.signal.aborted;
  }

  async #ask() {
    const { game } = this;
    const options = { signal: game.signal, quiet: true };
    const flips = game.attempts.flatMap((attempt) => attempt.positions);
    if (game.alone) this.#grades ??= (await ask("par", parRequest(game.deck, STAR_LEVEL), options)).stars;
    await game.ratingKnown;
    return game.ask("forecast", { flips, ratings: game.ratings }, options);
  }

  /** `words` take the place of the figures. */
  #draw(forecast, words) {
    const { game } = this;
    if (game.signal.aborted) return;
    byId("chances").hidden = !this.#wanted;
    const outcomes = game.alone ? starOutcomes(game, this.#grades, forecast) : winOutcomes(game, scoresOf(game), forecast);
    // A shorter key must not move the cards under a finger.
    if (game.attempts.length || words) byId("chances").style.minHeight = `${byId("chances").getBoundingClientRect().height}px`;
    byId("chances-key").replaceChildren(...(words ? [element("li", words)] : keyOf(outcomes)));
    byId("chances-bar").replaceChildren();
    for (const { chance, colour } of outcomes) {
      Object.assign(byId("chances-bar").appendChild(element("span")).style, { width: `${100 * chance}%`, background: colour });
    }
  }
}
