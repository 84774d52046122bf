// One game. The server says whose turn it is, what is legal, what matches, and what the bot turns.

import * as api from "./api.js";
import { Board } from "./board.js";
import { deal } from "./decks.js";
import { byId, element, sleep } from "./dom.js";
import { showReview } from "./review.js";

const YOU = "You";
/** The longest that a bot's first card, or a match, is dwelt on. */
const BEAT_SECONDS = 0.8;

export class Game {
  #taps = [];
  #onTap = () => {};
  #open = false;
  #shown = [];
  #hinted = null;
  #playedOnAt = null;
  #stalemates = new Set();

  /** `revealSeconds` is asked each time, so that it can change in mid-game. */
  constructor(options, revealSeconds) {
    const versus = options.first === "bot" ? ["Bot", YOU] : [YOU, "Bot"];
    this.names = { bot: versus, solo: [YOU], watch: ["Bot 1", "Bot 2"] }[options.mode];
    this.alone = options.mode === "solo";
    this.seed = Number(options.seed);
    this.deck = deal(options.deck, this.seed);
    this.document = { match: this.deck.match, board: this.deck.board, players: this.names.length, flips: [] };
    this.mind = { M: options.M, objective: this.alone ? "solo" : options.goal };
    this.revealSeconds = revealSeconds;
    this.board = new Board(this.deck, (position) => this.#tap(position));
    byId("hint").onclick = () => this.#hint();
    byId("hint").hidden = !this.names.includes(YOU);
    if (this.alone) byId("memory-label").textContent = "Show what par remembers";
    byId("show-memory").onchange = () => this.#draw();
  }

  async play() {
    this.verdict = await api.validate(this.document);
    this.#draw("Dealing…");
    await this.#consult();
    this.par = this.advice.value;
    while (!this.verdict.finished && !(await this.#stopsAtStalemate())) {
      const player = this.names[this.verdict.state.player];
      await this.#turn(player, player === YOU ? await this.#nextTap() : this.#botsCard(player));
    }
    this.#open = false;
    this.#draw(this.#result());
    const review = await api.review({ ...this.document, ...this.mind });
    showReview(review, this.names, this.mind.M, this.#stalemates);
  }

  async #turn(player, position) {
    const verdict = await api.validate({ ...this.document, turn: [position] });
    if (!verdict.legal) return;
    const attempt = verdict.attempts[this.verdict.attempts.length];
    this.document.flips.push(position);
    this.verdict = verdict;
    this.#shown = attempt?.positions ?? [position];
    this.#hinted = null;
    if (attempt) [this.#open, this.#taps] = [false, []];
    const faces = this.#faceUp().map(({ card }) => this.deck.look(card).label);
    const outcome = attempt ? (attempt.matched ? ": a pair!" : ": no match.") : ".";
    this.#draw(`${player} turned ${faces.join(" and ")}${outcome}`, attempt?.player);

    const beat = Math.min(BEAT_SECONDS, this.revealSeconds());
    const pause = sleep(attempt?.matched === false ? this.revealSeconds() : this.#open ? 0 : beat);
    await this.#consult();
    this.#draw(undefined, attempt?.player);
    await pause;
    if (attempt) this.#shown = [];
  }

  /** One answer serves as the bot's move, the hint, and the view of its memory. */
  async #consult() {
    this.advice = null;
    if (!this.verdict.finished) this.advice = await api.advise({ ...this.document, ...this.mind, seed: this.seed });
    this.memory = this.advice?.memory ?? [];
  }

  #botsCard(name) {
    this.#draw(this.#shown.length ? undefined : `${name} is on.`);
    return this.advice.position;
  }

  async #nextTap() {
    this.#open = true;
    const noPar = this.alone && this.par === null ? " This deck has no par." : "";
    this.#draw(this.#shown.length ? undefined : `Your turn: choose a card.${noPar}`);
    while (!this.#taps.length) await new Promise((tapped) => (this.#onTap = tapped));
    return this.#taps.shift();
  }

  /** Taps wait in line while a flip is on its way, so that a quick second card is not lost. */
  #tap(position) {
    if (!this.#open) return;
    this.#taps.push(position);
    this.#onTap();
  }

  #hint() {
    if (!this.#open || !this.advice) return;
    this.#hinted = this.advice.position;
    this.#draw();
  }

  async #stopsAtStalemate() {
    const { pairs_left: pairsLeft, state } = this.verdict;
    if (!this.advice.stalemate || state.face_up !== null) return false;
    this.#stalemates.add(this.document.flips.length);
    if (pairsLeft === this.#playedOnAt) return false;
    this.#playedOnAt = pairsLeft;
    this.#draw("Stop at this score, or play on?");
    const focused = document.activeElement;
    byId("stalemate").hidden = false;
    byId("play-on").focus();
    const stops = await new Promise((choose) => {
      byId("stop").onclick = () => choose(true);
      byId("play-on").onclick = () => choose(false);
    });
    byId("stalemate").hidden = true;
    focused.focus();
    this.over = stops;
    return stops;
  }

  #result() {
    const { finished, winners, attempts, state } = this.verdict;
    if (!finished) return `Stopped in a stalemate at ${state.scores.join("–")}.`;
    if (this.alone) {
      const par = this.par === null ? "This deck has no par." : `Par is ${this.par.toFixed(1)}.`;
      return `Cleared in ${attempts.length} attempts. ${par}`;
    }
    if (winners.length > 1) return `A shared win, ${state.scores.join("–")}.`;
    const winner = this.names[winners[0]];
    return `${winner} ${winner === YOU ? "win" : "wins"}, ${[...state.scores].sort((a, b) => b - a).join("–")}.`;
  }

  #faceUp() {
    return this.verdict.state.seen.filter(({ position }) => this.#shown.includes(position));
  }

  #draw(status, player = this.verdict?.state.player) {
    if (!this.verdict) return;
    const { state, attempts, finished } = this.verdict;
    if (status) byId("status").textContent = status;
    this.board.draw({
      up: this.#faceUp(),
      taken: state.taken,
      remembered: (byId("show-memory").checked && this.memory) || [],
      hinted: this.#hinted,
      open: this.#open,
    });

    const figures = this.alone
      ? [["Attempts", attempts.length], ["Par", this.par?.toFixed(1) ?? "–"]]
      : this.names.map((name, seat) => [name, state.scores[seat]]);
    const items = figures.map(([name, figure]) => element("li", `${name} `, element("b", String(figure))));
    items[player].setAttribute("aria-current", !finished && !this.over);
    byId("scores").replaceChildren(...items);

    byId("hint").setAttribute("aria-disabled", !this.#open);
    const guess = this.advice?.basis === "heuristic" ? " (A rule of thumb: this game is not solved.)" : "";
    byId("advice").textContent =
      this.#hinted === null ? "" : `${this.advice.explanation} Try ${this.board.place(this.#hinted)}.${guess}`;
  }
}
