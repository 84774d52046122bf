// The hint, the cards that a memory holds, and a word on bots that play by a rule of thumb.

import { byId, setText } from "./dom.js";
import { whyPractice } from "./practice.js";
import { YOU } from "./seats.js";

/** Hints and the review share these fields, so whoever follows the hints makes no mistake. */
export const bestPlay = ({ alone }) => ({ objective: alone ? "solo" : "margin" });

export class Help {
  hint = null;
  /** The positions in the memory that is on show, or null if none is. */
  remembered = null;
  #hintWanted = false;

  constructor(game) {
    this.game = game;
    byId("hint").onclick = () => {
      this.#hintWanted = true;
      game.draw();
      this.#showHint().catch(() => {});
    };
    // Left on, it would make the next game practice before the player noticed.
    byId("show-memory").checked = false;
    byId("show-memory").onchange = () => this.#showMemory().catch(() => {});
    byId("hint").hidden = byId("memory-switch").hidden = !game.names.includes(YOU);
    byId("memory-label").textContent = game.alone ? "Show the cards I have seen" : "Show the next bot's memory";
    byId("rule-of-thumb").hidden = true;
    if (game.bots[0]?.M) this.#checkTheBots().catch(() => {});
  }

  /** Called before each of your flips. */
  offer() {
    this.#showMemory().catch(() => {});
    if (this.#hintWanted) this.#showHint().catch(() => {});
  }

  /** A hint is for one move, even if it has not come yet. */
  dropHint() {
    [this.hint, this.#hintWanted] = [null, false];
  }

  draw() {
    const why = this.game.names.includes(YOU) && whyPractice(this.game.progress);
    setText("advice", this.#advice());
    setText("practice", why ? `This game does not count for your rating, since ${why}.` : "");
  }

  #advice() {
    const { hint, game } = this;
    if (hint) return `${hint.explanation} Try ${game.board.place(hint.position)}.${hint.basis === "heuristic" ? " This is a rule of thumb." : ""}`;
    if (this.#hintWanted && !game.yourMove) return "Your hint will come when it is your move.";
    if (this.remembered?.length === 0) return game.alone ? "You have seen none of these cards." : "The bot remembers no cards.";
    return "";
  }

  async #showHint() {
    const style = bestPlay(this.game);
    let advice = await this.#askOnYourMove(style);
    // No stop is on offer now, so get the same card with no word of stopping.
    if (advice?.stalemate) advice = await this.#askOnYourMove({ ...style, passing: "never" });
    if (!advice) return;
    [this.hint, this.#hintWanted] = [advice, false];
    // The hint names a row and a column.
    this.game.board.keepColumns();
    this.#show(true);
  }

  async #showMemory() {
    const { bots, player, names, flipsShown } = this.game;
    const next = bots.find((bot) => bot.player === (player + 1) % names.length);
    // The skip puts that bot on, so the advice lists what it will remember.
    const asBot = next && { level: next.level, M: next.M, flips: [...flipsShown, { event: "skip" }] };
    const advice = byId("show-memory").checked && (await this.#askOnYourMove(asBot ?? { level: 9 }));
    // It may have been switched off while the answer was on its way.
    if (!byId("show-memory").checked) this.remembered = null;
    else if (advice) this.remembered = advice.memory.map((card) => card.position);
    this.#show(this.remembered?.length > 0);
  }

  #show(helped) {
    this.game.progress.helped ||= helped;
    this.game.save();
    this.game.draw();
  }

  /** Null if it is not your move, or you have moved on meanwhile. */
  async #askOnYourMove(request) {
    const { game } = this;
    const flips = game.progress.flips.join();
    const advice = game.yourMove ? await game.ask("advise", { ...request, seed: game.seed }) : null;
    return game.yourMove && flips === game.progress.flips.join() ? advice : null;
  }

  async #checkTheBots() {
    const { M, objective } = this.game.bots[0];
    const { basis } = await this.game.ask("advise", { M, objective, flips: [] }, { quiet: true });
    byId("rule-of-thumb").hidden = basis === "solved";
  }
}
