// The costliest attempts of a game, each on a small board.

import { drawCard } from "./board.js";
import { byId, count, element } from "./dom.js";
import { YOU } from "./seats.js";

const MOST_SHOWN = 3;
/** For each objective: a cost as an amount, the least amount that is worth a word, and that word. */
const PRICES = {
  solo: { amount: (cost) => cost, least: 0.05, words: (amount) => `wasted about ${about(amount, "attempt")}` },
  // A match that changes hands raises someone else's score too.
  margin: { amount: (cost, players) => (cost * (players - 1)) / players, least: 0.05, words: (amount, group) => `risked about ${about(amount, group)}` },
  // The value runs from -1, a loss, to 1, a win.
  win: { amount: (cost) => 50 * cost, least: 1, words: (amount) => `lowered the chance of winning by about ${count(Math.round(amount), "percentage point")}` },
};
const about = (amount, noun) => count(Number(amount.toFixed(1)), noun);

export function showReview(game, { flips, objective }) {
  const price = PRICES[objective];
  const attempts = judgedAttempts(game, flips, price);
  const players = game.names.includes(YOU) ? [game.names.indexOf(YOU)] : [...game.names.keys()];
  const totals = players.map((player) => total(game, player, attempts.filter((each) => each.player === player)));
  byId("review-totals").replaceChildren(...totals);

  const worst = attempts
    .filter((attempt) => attempt.mistake && players.includes(attempt.player))
    .sort((a, b) => b.cost - a.cost)
    // A pair that was overlooked again and again is one lesson.
    .filter((attempt, index, all) => !all.slice(0, index).some((other) => sameLesson(game.deck, attempt, other)))
    .slice(0, MOST_SHOWN);
  byId("review-key").hidden = !worst.length;
  byId("review-attempts").replaceChildren(...worst.map((attempt) => element("li", smallBoard(game, attempt), ...caption(game, attempt, price))));
  byId("review-company").hidden = game.names.length < 3;
  byId("review").hidden = false;
  if (document.activeElement.form) return;
  byId("review-title").focus({ preventScroll: true });
  byId("table").scrollIntoView({ block: "nearest" });
}

/** Each attempt once, with its cost, its worst flip, and the cards seen and taken before it. */
function judgedAttempts({ attempts, names }, flips, price) {
  const [seen, taken, made] = [new Set(), [], []];
  let next = 0;
  return attempts.map((attempt) => {
    const own = flips.slice(next, (next += attempt.positions.length));
    const cost = price.amount(own.reduce((sum, flip) => sum + flip.cost, 0), names.length);
    const overlooked = own.some((flip) => flip.overlooked_pair);
    const [worstFlip] = own.filter((flip) => flip.comment).sort((a, b) => b.cost - a.cost);
    const lucky = attempt.matched && own.slice(1).some((flip) => flip.played === "new_card");
    made[attempt.player] = (made[attempt.player] ?? 0) + 1;
    const before = { seen: new Set(seen), taken: [...taken], number: made[attempt.player] };
    attempt.positions.forEach((position) => seen.add(position));
    if (attempt.matched) taken.push(...attempt.positions);
    const solved = own.every((flip) => flip.cost !== null);
    return { ...attempt, ...before, cost, overlooked, lucky, solved, mistake: (overlooked || cost >= price.least) && worstFlip };
  });
}

function sameLesson(deck, ...attempts) {
  const [one, other] = attempts.map(({ mistake }) => mistake.overlooked_pair && deck.look(deck.board[mistake.best_position]).key);
  return one && one === other;
}

function total(game, player, attempts) {
  const mistakes = attempts.filter((attempt) => attempt.mistake).length;
  const overlooked = attempts.filter((attempt) => attempt.overlooked).length;
  const waste = attempts.reduce((sum, attempt) => sum + attempt.cost, 0);
  const sentences = [` made ${count(attempts.length, "attempt")}.`];
  if (game.alone && waste >= PRICES.solo.least) sentences.push(`Mistakes ${PRICES.solo.words(waste)}.`);
  else sentences.push(mistakes ? `${mistakes} could have been better.` : "None was a mistake.");
  if (!attempts.every((attempt) => attempt.solved)) sentences.push("Part of this game is not solved, and there only overlooked matches are found.");
  if (overlooked) sentences.push(`A match that had been shown was overlooked ${overlooked === 1 ? "once" : `${overlooked} times`}.`);
  return element("li", element("b", game.names[player]), sentences.join(" "));
}

function caption({ names, deck, board }, { player, number, cost, mistake, lucky, positions }, price) {
  const whose = names[player] === YOU ? "Your" : `${names[player]}'s`;
  const title = `${whose} attempt ${number} ${cost >= price.least ? price.words(cost, deck.group) : "overlooked a match"}`;
  const first = `${deck.look(deck.board[positions[0]]).label} (${board.place(positions[0])})`;
  const fault = ["that", "the second", "the third"][positions.indexOf(mistake.position)];
  const luck = lucky ? `This ${deck.group} was won by luck. ` : "";
  return [element("h3", title), element("p", `${luck}The first card was the ${first}, and ${fault} was the mistake. ${mistake.comment}`)];
}

function smallBoard({ deck, board }, attempt) {
  const better = betterCards(deck, attempt);
  const cards = deck.board.map((face, position) => {
    const turned = attempt.positions.includes(position);
    const known = better.includes(position) && attempt.seen.has(position);
    const card = element("span", element("span"));
    drawCard(card, turned || known ? "up" : attempt.taken.includes(position) ? "taken" : "down", deck.look(face));
    card.classList.toggle("turned", turned);
    if (turned) card.dataset.order = attempt.positions.indexOf(position) + 1;
    card.classList.toggle("better", better.includes(position) && !turned);
    return card;
  });
  const grid = element("div", ...cards);
  const places = (positions) => positions.map((position) => board.place(position)).join(" and ");
  const instead = attempt.mistake.best_position === null ? "any card not seen yet" : places(better);
  grid.className = `board small-board${deck.name === "standard" ? " standard" : ""}`;
  grid.style.setProperty("--columns", board.columns);
  grid.setAttribute("role", "img");
  grid.setAttribute("aria-label", `Turned, in order: ${places(attempt.positions)}. Better: ${instead}.`);
  return grid;
}

function betterCards(deck, { mistake, seen, taken }) {
  const lying = [...deck.board.keys()].filter((position) => !taken.includes(position));
  if (mistake.best_position === null) return lying.filter((position) => !seen.has(position));
  const key = (position) => deck.look(deck.board[position]).key;
  const partners = lying.filter((position) => seen.has(position) && key(position) === key(mistake.best_position));
  if (mistake.best === "take_pair") return [...new Set([mistake.best_position, ...partners])];
  const another = mistake.best === "pass" && lying.find((position) => seen.has(position) && !partners.includes(position));
  return Number.isInteger(another) ? [mistake.best_position, another] : [mistake.best_position];
}
