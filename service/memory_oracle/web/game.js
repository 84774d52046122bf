// One game. The server referees it and plays the bots, and the page shows that attempt by attempt.

import { ask } from "./api.js";
import { Board } from "./board.js";
import { deal } from "./decks.js";
import { byId, sleep } from "./dom.js";
import { showReview } from "./review.js";
import { result, seats, showScores, YOU } from "./seats.js";

/** The longest that a bot's first card, or a match, is dwelt on. */
const BEAT_SECONDS = 0.8;
const DOUBLE_CLICK_MS = 400;

export class Game {
  /** The attempts that have been shown. The server may be further on. */
  attempts = [];
  #up = [];
  #revealing = false;
  #taps = [];
  #lastTapAt = 0;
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
    if (progress.offered) await this.#stops();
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
      this.#turnUp(await this.#nextTap());
    } while (this.#up.length < 2);
    this.#yourMove = false;
    this.#draw();
  }

  /** Plays out what the answer holds: the end of your attempt, and then the bots' attempts. */
  async #show(answer) {
    const botFlips = [...answer.played];
    if (botFlips.length) [this.#takesTaps, this.#taps, this.#memory] = [false, [], []];

    for (const attempt of answer.attempts.slice(this.attempts.length)) {
      this.player = attempt.player;
      if (!this.#up.length && botFlips[0].stalemate && (await this.#stops())) return;
      for (const position of attempt.positions.slice(this.#up.length)) {
        await this.#pause(Math.min(BEAT_SECONDS, this.revealSeconds()));
        this.#turnUp(position);
        botFlips.shift();
      }
      // Once no bot has more to show, a tap counts, and ends the wait.
      this.#takesTaps = !botFlips.length && this.names[answer.state.player] === YOU;
      await this.#reveal(attempt);
    }
    // A very long call may end in mid-attempt.
    for (const { position } of botFlips) this.#turnUp(position);
    this.#catchUp(answer);
    if (answer.played.at(-1)?.reason === "pass") await this.#stops();
  }

  /** A flip is saved only once it is shown. After a reload, the seed makes the bots repeat the rest. */
  #turnUp(position) {
    this.progress.flips.push(position);
    this.save();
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
    const doubleClick = position === this.#up.at(-1) && !this.#taps.length && Date.now() - this.#lastTapAt < DOUBLE_CLICK_MS;
    const isUp = this.#up.includes(position) && (doubleClick || !this.#revealing);
    if (!this.#takesTaps || isUp || this.#taken().includes(position)) return;
    this.#taps.push(position);
    this.#lastTapAt = Date.now();
    this.#onTap();
  }

  async #nextTap() {
    for (;;) {
      while (!this.#taps.length) await new Promise((tapped) => (this.#onTap = tapped));
      const position = this.#taps.shift();
      if (![...this.#up, ...this.#taken()].includes(position)) return position;
    }
  }

  /** Offers to stop at a stalemate, but only once between two matches. */
  async #stops() {
    const { progress } = this;
    const taken = this.#taken().length;
    if (!this.#taps.length && !progress.playedOn.some((offer) => offer.taken === taken)) {
      [progress.offered, this.#takesTaps] = [true, false];
      this.save();
      this.#draw("Stop at this score, or play on?");
      byId("stalemate").hidden = false;
      byId("play-on").focus();
      progress.stopped = await new Promise((choose) => {
        byId("stop").onclick = () => choose(true);
        byId("play-on").onclick = () => choose(false);
      });
      byId("stalemate").hidden = true;
      this.board.focus();
    }
    progress.offered = false;
    progress.playedOn.push({ flips: progress.flips.length, taken });
    this.save();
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
