// The hint, the cards that a memory holds, and a word on bots that play by a rule of thumb.

import { byId } from "./dom.js";
import { YOU } from "./seats.js";

/** Hints and the review share these fields, so whoever follows the hints makes no mistake. */
export function bestPlay({ names, bots }) {
  const objective = names.includes(YOU) ? undefined : bots[0].objective;
  // Three or four players are solved only as the best reply to level 9.
  return { level: 10, objective, opponent: names.length > 2 ? {} : undefined };
}

export class Help {
  hint = null;
  remembered = [];

  constructor(game) {
    this.game = game;
    byId("hint").onclick = () => this.#showHint().catch(() => {});
    byId("show-memory").onchange = () => this.showMemory();
    byId("hint").hidden = byId("memory-switch").hidden = !game.names.includes(YOU);
    byId("memory-label").textContent = game.alone ? "Show the cards I have seen" : "Show the next bot's memory";
    byId("rule-of-thumb").hidden = true;
    if (game.bots[0]?.M) this.#checkTheBots().catch(() => {});
  }

  showMemory() {
    this.#askForMemory().catch(() => {});
  }

  draw() {
    const { hint, game } = this;
    const basis = hint?.basis === "heuristic" ? " This is a rule of thumb." : "";
    byId("hint").setAttribute("aria-disabled", !game.yourMove);
    byId("advice").textContent = hint ? `${hint.explanation} Try ${game.board.place(hint.position)}.${basis}` : "";
  }

  async #showHint() {
    const style = bestPlay(this.game);
    let advice = await this.#askOnYourMove(style);
    // No stop is on offer now, so get the same card with no word of stopping.
    if (advice?.stalemate) advice = await this.#askOnYourMove({ ...style, passing: "never" });
    this.hint = advice;
    // The hint names a row and a column.
    this.game.board.keepColumns();
    this.#show(Boolean(advice));
  }

  async #askForMemory() {
    const { bots, player, names, progress } = this.game;
    const next = bots.find((bot) => bot.player === (player + 1) % names.length);
    // The skip puts that bot on, so the advice lists what it will remember.
    const asBot = next && { level: next.level, M: next.M, flips: [...progress.flips, { event: "skip" }] };
    const advice = byId("show-memory").checked && (await this.#askOnYourMove(asBot ?? { level: 9 }));
    if (advice !== null) this.remembered = advice ? advice.memory.map((card) => card.position) : [];
    this.#show(this.remembered.length > 0);
  }

  #show(helped) {
    this.game.progress.helped ||= helped;
    this.game.save();
    this.game.draw();
  }

  /** Null if it is not your move, or you have moved on meanwhile. */
  async #askOnYourMove(request) {
    const { game } = this;
    const flips = game.progress.flips.length;
    const advice = game.yourMove ? await game.ask("advise", { ...request, seed: game.seed }) : null;
    return game.yourMove && flips === game.progress.flips.length ? advice : null;
  }

  async #checkTheBots() {
    const { M, objective } = this.game.bots[0];
    const { basis } = await this.game.ask("advise", { M, objective, flips: [] }, { quiet: true });
    byId("rule-of-thumb").hidden = basis === "solved";
  }
}
