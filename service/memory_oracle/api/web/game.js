// One game. The server referees it and plays the bots, and the page shows that attempt by attempt.

import { ask } from "./api.js";
import { Board } from "./board.js";
import { deal } from "./decks.js";
import { byId, sleep } from "./dom.js";
import { showReview } from "./review.js";
import { result, seats, showScores, YOU } from "./seats.js";

/** The longest that a bot's first card, or a match, is dwelt on. */
const BEAT_SECONDS = 0.8;

export class Game {
  /** The attempts that have been shown. The server may be further on. */
  attempts = [];
  #up = [];
  #revealing = false;
  #taps = [];
  #onTap = () => {};
  #takesTaps = false;
  #yourMove = false;
  #hint = null;
  #memory = [];
  #ended = new AbortController();

  /** `progress` is what `save` was last given. `revealSeconds` may change in mid-game. */
  constructor(options, { progress = { flips: [], playedOn: [] }, save, revealSeconds }) {
    Object.assign(this, { options, progress, revealSeconds, ...seats(options) });
    this.save = () => save(progress);
    this.seed = Number(options.seed);
    this.deck = deal(options.deck, this.seed);
    this.board = new Board(byId("board"), this.deck, (position) => this.#tap(position));
    this.alone = this.names.length === 1;

    byId("hint").onclick = () => this.#showHint().catch(() => {});
    byId("show-memory").onchange = () => this.#showMemory().catch(() => {});
    byId("hint").hidden = byId("memory-switch").hidden = !this.names.includes(YOU);
    byId("memory-label").textContent = this.alone ? "Show the cards I have seen" : "Show the next bot's memory";
    byId("review").hidden = byId("stalemate").hidden = true;
  }

  end() {
    this.#ended.abort();
    this.board.remove();
  }

  async play() {
    const { progress } = this;
    this.save();
    this.#draw("Dealing…");
    this.#catchUp(await this.#ask("validate"));
    if (this.alone) this.par = (await this.#ask("advise", { flips: [], M: this.options.M })).value;
    while (!this.verdict.finished && !progress.stopped) {
      if (this.names[this.verdict.state.player] === YOU) await this.#yourFlips();
      await this.#show(await this.#ask("play", { bots: this.bots, seed: this.seed }));
    }
    [progress.over, this.#takesTaps, this.#memory, this.player] = [true, false, [], null];
    this.save();
    this.#draw(result(this));
    showReview(this, await this.#ask("review"));
  }

  #ask(operation, more) {
    const game = { ...this.deck.rules, board: this.deck.board, players: this.names.length };
    return ask(operation, { ...game, flips: [...this.progress.flips], ...more }, this.#ended.signal);
  }

  #catchUp(verdict) {
    const { player, face_up: first, also_face_up: others } = verdict.state;
    Object.assign(this, { verdict, player, attempts: [...verdict.attempts] });
    this.#up = first === null ? [] : [first, ...others];
  }

  /** A first card decides nothing, so the server is asked from the second on. */
  async #yourFlips() {
    this.#takesTaps = this.#yourMove = true;
    this.#draw(this.#up.length ? undefined : "Your turn: choose a card.");
    do {
      this.#showMemory().catch(() => {});
      const position = await this.#nextTap();
      this.progress.flips.push(position);
      this.save();
      this.#turnUp(position);
    } while (this.#up.length < 2);
    this.#yourMove = false;
    this.#draw();
  }

  /** Plays out what the answer holds: the end of your attempt, and then the bots' attempts. */
  async #show(answer) {
    const botFlips = [...answer.played];
    let flipsShown = this.progress.flips.length;
    this.progress.flips.push(...botFlips.map((flip) => flip.position));
    this.save();
    if (botFlips.length) [this.#takesTaps, this.#taps, this.#memory] = [false, [], []];

    for (const attempt of answer.attempts.slice(this.attempts.length)) {
      this.player = attempt.player;
      if (!this.#up.length && botFlips[0].stalemate && (await this.#stopsAt(flipsShown))) return;
      for (const position of attempt.positions.slice(this.#up.length)) {
        await this.#pause(Math.min(BEAT_SECONDS, this.revealSeconds()));
        this.#turnUp(position);
        botFlips.shift();
        flipsShown++;
      }
      // Once no bot has more to show, a tap counts, and ends the wait.
      this.#takesTaps = !botFlips.length && this.names[answer.state.player] === YOU;
      await this.#reveal(attempt);
    }
    this.#catchUp(answer);
    if (answer.played.at(-1)?.reason === "pass") await this.#stopsAt(flipsShown);
  }

  #turnUp(position) {
    this.#up.push(position);
    this.#hint = null;
    this.#draw(`${this.#turned()}.`);
  }

  #turned() {
    const faces = this.#up.map((position) => this.deck.look(this.deck.board[position]).label);
    return `${this.names[this.player]} turned ${faces.join(" and ")}`;
  }

  async #reveal(attempt) {
    this.attempts.push(attempt);
    this.#revealing = true;
    this.#draw(`${this.#turned()}: ${attempt.matched ? "a match!" : "no match."}`);
    await this.#pause(Math.min(attempt.matched ? BEAT_SECONDS : Infinity, this.revealSeconds()));
    [this.#up, this.#revealing] = [[], false];
    this.#draw();
  }

  async #pause(seconds) {
    if (!this.#taps.length) await Promise.race([sleep(seconds), new Promise((tapped) => (this.#onTap = tapped))]);
    if (this.#ended.signal.aborted) throw Object.assign(new Error("a new game has begun"), { code: "aborted" });
  }

  /** Taps wait in line while the server is asked, so that none is lost. */
  #tap(position) {
    const isUp = this.#up.includes(position) && !this.#revealing;
    if (!this.#takesTaps || isUp || this.#taken().includes(position)) return;
    this.#taps.push(position);
    this.#onTap();
  }

  async #nextTap() {
    for (;;) {
      while (!this.#taps.length) await new Promise((tapped) => (this.#onTap = tapped));
      const position = this.#taps.shift();
      if (![...this.#up, ...this.#taken()].includes(position)) return position;
    }
  }

  /** Offers to stop after this many flips, but only once between two matches. */
  async #stopsAt(flips) {
    const { progress } = this;
    const taken = this.#taken().length;
    const asked = progress.playedOn.some((offer) => offer.taken === taken);
    progress.playedOn.push({ flips, taken });
    if (asked || this.#taps.length) return false;
    this.#takesTaps = false;
    this.#draw("Stop at this score, or play on?");
    byId("stalemate").hidden = false;
    byId("play-on").focus();
    progress.stopped = await new Promise((choose) => {
      byId("stop").onclick = () => choose(true);
      byId("play-on").onclick = () => choose(false);
    });
    byId("stalemate").hidden = true;
    if (progress.stopped) {
      progress.flips.length = flips;
      this.#catchUp(await this.#ask("validate"));
    }
    this.board.focus();
    return progress.stopped;
  }

  /** Level 10 goes by every card that was shown, and plays to win. */
  async #showHint() {
    const advice = await this.#askOnYourMove({ level: 10, seed: this.seed });
    this.#hint = advice;
    this.#draw();
  }

  async #showMemory() {
    const next = this.bots.find((bot) => bot.player === (this.player + 1) % this.names.length);
    // The skip puts that bot on, so the advice lists what it will remember.
    const asBot = next && { level: next.level, M: next.M, flips: [...this.progress.flips, { event: "skip" }] };
    const advice = byId("show-memory").checked && (await this.#askOnYourMove({ ...(asBot ?? { level: 9 }), seed: this.seed }));
    if (advice !== null) this.#memory = advice ? advice.memory.map((card) => card.position) : [];
    this.#draw();
  }

  /** Null if it is not your move, or you have moved on meanwhile. */
  async #askOnYourMove(request) {
    const flips = this.progress.flips.length;
    const advice = this.#yourMove ? await this.#ask("advise", request) : null;
    return this.#yourMove && flips === this.progress.flips.length ? advice : null;
  }

  #taken() {
    return this.attempts.filter((attempt) => attempt.matched).flatMap((attempt) => attempt.positions);
  }

  #draw(status) {
    if (this.#ended.signal.aborted) return;
    if (status) byId("status").textContent = status;
    const hint = this.#hint;
    showScores(this);
    this.board.draw({ up: this.#up, taken: this.#taken(), remembered: this.#memory, hinted: hint?.position, open: this.#takesTaps });
    byId("hint").setAttribute("aria-disabled", !this.#yourMove);
    // The offer to stop has been turned down, so the hint does not repeat it.
    const advice = hint?.stalemate ? "To play on, turn a new card." : hint?.explanation;
    byId("advice").textContent = hint ? `${advice} Try ${this.board.place(hint.position)}.` : "";
  }
}
