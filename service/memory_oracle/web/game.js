// One game. The server referees it and plays the bots, and the page shows that attempt by attempt.

import { ask, SLOW_MS } from "./api.js";
import { Board } from "./board.js";
import { Chances } from "./chances.js";
import { deal } from "./decks.js";
import { byId, sleep, unbroken } from "./dom.js";
import { Help } from "./help.js";
import { offerPause, whilePaused } from "./pause.js";
import { hasReached, reach } from "./practice.js";
import { isARating, rateGame, yourRating } from "./rating.js";
import { showReview } from "./review.js";
import { showRules } from "./rules.js";
import { ratingsOf, result, seats, showScores, YOU } from "./seats.js";
import { askForPars, showStars } from "./stars.js";
import { Taps } from "./taps.js";

/** The longest that a bot's first card, or a match, is dwelt on. */
const BEAT_SECONDS = 0.8;

export class Game {
  /** The attempts that have been shown. The server may be further on. */
  attempts = [];
  yourMove = false;
  #up = [];
  #revealing = false;
  #taps = new Taps();
  #ended = new AbortController();

  /** `progress` is what `save` was last given. `revealSeconds` may change in mid-game. */
  constructor(options, { progress = { flips: [] }, save, revealSeconds }) {
    Object.assign(this, { progress, revealSeconds, ...seats(options) });
    this.save = () => save(progress);
    this.seed = Number(options.seed);
    this.deck = deal(options.deck, this.seed, Boolean(options.together));
    if (!progress.flips.length) progress.playedBefore = hasReached("begun", this.deck);
    this.board = new Board(byId("board"), this.deck, (position) => this.#tap(position), progress.columns);
    this.alone = this.names.length === 1;
    this.help = new Help(this);
    this.chances = new Chances(this);
    this.ratingKnown = this.#keepYourRating();
    showRules(this);
    offerPause(this);
    const takeBackOnEscape = ({ key }) => key === "Escape" && this.#named.length && this.#tap(this.#named.at(-1));
    addEventListener("keydown", takeBackOnEscape, { signal: this.signal });
    byId("review").hidden = byId("stars").hidden = byId("stalemate").hidden = true;
  }

  end() {
    this.#ended.abort();
    this.board.remove();
  }

  async play() {
    const { progress } = this;
    this.save();
    this.draw("Dealing…");
    const verdict = await this.ask("validate");
    // A saved game is kept as far as it makes sense.
    if (!verdict.legal) progress.flips.length = verdict.violation.index;
    progress.over &&= verdict.finished || progress.stopped;
    this.#catchUp(verdict);
    this.chances.update();
    if (progress.paused) this.draw("Paused.");
    if (this.alone) this.par = (await this.ask("advise", { flips: [] })).value;
    // Asked for now, so that they have been worked out when the game ends.
    if (this.alone && !this.verdict.finished) askForPars(this, { quiet: true }).catch(() => {});
    if (progress.offerAt === progress.flips.length) await this.#stops();
    else if (progress.botOnShow && this.attempts.length) await this.#showAgain();
    while (!this.verdict.finished && !progress.stopped) {
      if (this.names[this.verdict.state.player] === YOU) await this.#yourFlips();
      await this.#show(await this.#askToPlay());
    }
    await this.#finish();
  }

  /** The game so far, as the API takes it. */
  get document() {
    const { deck, names, bots, progress } = this;
    return { ...deck.rules, board: deck.board, players: names.length, bots, flips: [...progress.flips] };
  }

  get ratings() {
    return ratingsOf(this.names, this.progress.rating ?? null);
  }

  /** The rating from before this game, which must not count twice once it has been rated. */
  async #keepYourRating() {
    const { progress } = this;
    if (progress.rating === null || isARating(progress.rating)) return;
    progress.rating = undefined;
    progress.rating = progress.over ? null : await yourRating();
  }

  /** Without the cards that have only been named so far. */
  get flipsShown() {
    return this.progress.flips.slice(0, this.progress.flips.length - this.#named.length);
  }

  get #named() {
    const { together, group_size: size } = this.deck.rules;
    return together && this.#up.length < size ? this.#up : [];
  }

  ask(operation, more, options) {
    return ask(operation, { ...this.document, ...more }, { ...options, signal: this.signal });
  }

  get signal() {
    return this.#ended.signal;
  }

  async #finish() {
    const { progress } = this;
    if (!progress.over) {
      // A duplicated tab may have finished this very game.
      reach("finished", this);
      rateGame(this);
    }
    [progress.over, this.#taps.open, this.help.remembered, this.player] = [true, false, null, null];
    this.save();
    this.draw(result(this));
    this.chances.update();
    await showReview(this);
    if (!document.activeElement.form) {
      byId("status").focus({ preventScroll: true });
      byId("table").scrollIntoView({ block: "nearest" });
    }
    if (this.alone) showStars(this, await askForPars(this));
  }

  async #askToPlay() {
    const asked = Date.now();
    const answer = await this.ask("play", { seed: this.seed });
    // A tap on a page that seemed stuck was no choice of a card.
    if (Date.now() - asked > SLOW_MS) this.#taps.clear();
    return answer;
  }

  #catchUp(verdict) {
    const { player, face_up: first, also_face_up: others } = verdict.state;
    Object.assign(this, { verdict, player, attempts: [...verdict.attempts] });
    this.#up = first === null ? [] : [first, ...others];
  }

  /** A first card decides nothing, so the server is asked from the second on. */
  async #yourFlips() {
    this.#taps.open = this.yourMove = true;
    this.draw(this.#up.length ? `${this.#turned()}.` : "Your turn: choose a card.");
    do {
      this.help.offer();
      const position = await this.#nextTap();
      this.help.dropHint();
      if (this.#named.includes(position)) this.#takeBack(position);
      else this.#turnUp(position);
    } while (this.#up.length < 2 || this.#named.length);
    this.yourMove = false;
    this.draw();
  }

  /** Plays out what the answer holds: the end of your attempt, and then the bots' attempts. */
  async #show(answer) {
    const { progress } = this;
    const botFlips = [...answer.played];
    if (botFlips.length) {
      [this.#taps.open, this.help.remembered] = [false, null];
      this.#taps.clear();
    }
    // Noted first, so that a reload while the pass is on show still gets the offer.
    const offerAt = botFlips.at(-1)?.reason === "pass" ? progress.flips.length + botFlips.length : null;
    progress.offerAt = offerAt;

    for (const attempt of answer.attempts.slice(this.attempts.length)) {
      this.player = attempt.player;
      if (!this.#up.length && botFlips[0].stalemate && (await this.#stops())) return;
      // An earlier offer in the same answer must not use this one up.
      progress.offerAt = offerAt;
      for (const position of attempt.positions.slice(this.#up.length)) {
        await this.#pause(Math.min(BEAT_SECONDS, this.revealSeconds()));
        this.#turnUp(position);
        this.board.bringIntoView(this.#up);
        botFlips.shift();
      }
      // Once no bot has more to show, the tap that ends the wait also chooses a card.
      this.#taps.open = !botFlips.length && this.names[answer.state.player] === YOU;
      await this.#reveal(attempt);
    }
    // A very long call may end in mid-attempt.
    for (const { position } of botFlips) this.#turnUp(position);
    this.#catchUp(answer);
    if (progress.offerAt === progress.flips.length) await this.#stops();
  }

  /** A flip is saved only once it is shown. After a reload, the seed makes the bots repeat the rest. */
  #turnUp(position) {
    const hadBegun = this.flipsShown.length;
    this.progress.flips.push(position);
    this.#up.push(position);
    if (!hadBegun && this.flipsShown.length) reach("begun", this);
    this.progress.columns = this.board.keepColumns();
    this.save();
    this.draw(`${this.#turned()}.`);
  }

  #takeBack(position) {
    this.progress.flips.splice(this.progress.flips.lastIndexOf(position), 1);
    this.#up = this.#up.filter((each) => each !== position);
    this.save();
    this.draw(`You took back ${this.board.place(position)}.`);
  }

  #turned() {
    if (this.#named.length) return `${this.names[this.player]} named ${this.#named.map((position) => this.board.place(position)).join(" and ")}`;
    const faces = this.#up.map((position) => this.deck.look(this.deck.board[position]).label);
    return `${this.names[this.player]} turned ${faces.join(" and ")}`;
  }

  async #reveal(attempt) {
    this.attempts.push(attempt);
    this.chances.update();
    this.#setRevealing(true);
    this.draw(`${this.#turned()}: ${attempt.matched ? "a match!" : "no match."}`);
    await this.#pause(Math.min(attempt.matched ? BEAT_SECONDS : Infinity, this.revealSeconds()));
    this.#up = [];
    this.#setRevealing(false);
    this.draw();
  }

  #setRevealing(revealing) {
    this.#revealing = revealing;
    this.progress.botOnShow = revealing && this.names[this.player] !== YOU;
    this.save();
  }

  /** A reload must not cut short your look at a bot's cards. */
  async #showAgain() {
    const attempt = this.attempts.pop();
    this.#taps.open = this.names[this.player] === YOU;
    [this.player, this.#up] = [attempt.player, [...attempt.positions]];
    await this.#reveal(attempt);
    this.#catchUp(this.verdict);
  }

  async #pause(seconds) {
    await Promise.race([sleep(seconds), this.#taps.arrival()]);
    await whilePaused(this);
    if (this.#ended.signal.aborted) throw Object.assign(new Error("a new game has begun"), { code: "aborted" });
  }

  /** Taps wait while the server is asked, but only as far as the next attempt's first card. */
  #tap(position) {
    if (this.#revealing && this.#taps.isDoubleClick(position)) return;
    const room = this.deck.rules.group_size + 1 - (this.#revealing ? 0 : this.#up.length);
    this.#taps.add(position, this.#canChoose(position) ? room : 0);
  }

  /** To choose a named card takes it back. */
  #canChoose(position) {
    const isUp = !this.#revealing && this.#up.includes(position) && !this.#named.includes(position);
    return position !== null && !isUp && !this.#taken().includes(position);
  }

  async #nextTap() {
    for (;;) {
      const position = await this.#taps.take();
      if (this.#canChoose(position)) return position;
    }
  }

  /** Offers to stop at a stalemate, but only once between two matches. */
  async #stops() {
    const { progress } = this;
    const taken = this.#taken().length;
    if (!this.#taps.any && progress.takenAtLastOffer !== taken) {
      [progress.offerAt, this.#taps.open] = [progress.flips.length, false];
      this.save();
      this.draw("Stop at this score, or play on?");
      byId("stalemate").hidden = false;
      byId("play-on").focus({ preventScroll: true });
      byId("table").scrollIntoView({ block: "nearest" });
      progress.stopped = await new Promise((choose) => {
        byId("stop").onclick = () => choose(true);
        byId("play-on").onclick = () => choose(false);
      });
      byId("stalemate").hidden = true;
      this.board.focus();
    }
    progress.offerAt = null;
    progress.takenAtLastOffer = taken;
    this.save();
    return progress.stopped;
  }

  #taken() {
    return this.attempts.filter((attempt) => attempt.matched).flatMap((attempt) => attempt.positions);
  }

  draw(status) {
    if (this.#ended.signal.aborted) return;
    if (status) byId("status").replaceChildren(...unbroken(status));
    const { remembered, hint } = this.help;
    showScores(this);
    const cards = { named: this.#named, up: this.#up, taken: this.#taken(), remembered: remembered ?? [] };
    this.board.draw({ cards, hinted: hint?.position, open: this.#taps.open });
    byId("table").dataset.yourMove = this.yourMove;
    this.help.draw();
  }
}
