// The costliest attempts of a game, each on a small board.

import { drawCard } from "./board.js";
import { byId, count, element } from "./dom.js";
import { bestPlay } from "./help.js";
import { YOU, youFirst } from "./seats.js";

const MOST_SHOWN = 3;
/** A smaller cost, in matches or attempts, is not worth a word. */
const LEAST_COST = 0.05;

const about = (amount, noun) => `about ${count(Number(amount.toFixed(1)), noun)}`;

/** A bot that plays to win may give up a match on purpose, so it is judged by that goal. */
export async function askForReview(game) {
  const review = await game.ask("review", bestPlay(game));
  const { level, objective } = game.bots[0] ?? {};
  if (game.names.length !== 2 || (level !== 10 && objective !== "win")) return review;
  const toWin = await game.ask("review", { level: 10 });
  const isBot = ({ player }) => game.names[player] !== YOU;
  return {
    flips: review.flips.map((flip, index) => (isBot(flip) && !toWin.flips[index].comment ? toWin.flips[index] : flip)),
    totals: review.totals.map((total, index) => (isBot(total) ? toWin.totals[index] : total)),
  };
}

export function showReview(game, { flips, totals }) {
  const { names } = game;
  byId("review-totals").replaceChildren(...youFirst(names).map((name) => summary(game, totals[names.indexOf(name)], flips)));

  const worst = judgedAttempts(game, flips)
    .filter(({ player }) => names[player] === YOU || !names.includes(YOU))
    .filter(({ mistake, cost, overlooked }) => mistake && (overlooked || cost >= LEAST_COST))
    .sort((a, b) => b.cost - a.cost)
    // A pair that was overlooked again and again is one lesson.
    .filter((attempt, index, all) => !all.slice(0, index).some((other) => sameLesson(game.deck, attempt, other)))
    .slice(0, MOST_SHOWN);
  byId("review-key").hidden = !worst.length;
  byId("review-attempts").replaceChildren(...worst.map((attempt) => element("li", smallBoard(game, attempt), ...caption(game, attempt))));
  byId("review-company").hidden = game.alone;
  byId("review").hidden = false;
  if (document.activeElement.form) return;
  byId("review-title").focus({ preventScroll: true });
  byId("table").scrollIntoView({ block: "nearest" });
}

/** Each attempt with its worst flip, that flip's cost, and the cards seen and taken before it. */
function judgedAttempts({ attempts, names }, flips) {
  const [seen, taken, made] = [new Set(), [], []];
  // A margin counts a match that changes hands twice: it raises someone else's score too.
  const share = names.length > 1 ? (names.length - 1) / names.length : 1;
  let next = 0;
  return attempts.map((attempt) => {
    const own = flips.slice(next, (next += attempt.positions.length));
    const [mistake] = own.filter((flip) => flip.comment).sort((a, b) => b.cost - a.cost);
    const overlooked = own.some((flip) => flip.overlooked_pair);
    const lucky = attempt.matched && own.some((flip) => flip.played === "new_card");
    made[attempt.player] = (made[attempt.player] ?? 0) + 1;
    const before = { seen: new Set(seen), taken: [...taken], number: made[attempt.player] };
    attempt.positions.forEach((position) => seen.add(position));
    if (attempt.matched) taken.push(...attempt.positions);
    return { ...attempt, ...before, mistake, cost: share * (mistake?.cost ?? 0), overlooked, lucky };
  });
}

function sameLesson(deck, ...attempts) {
  const [one, other] = attempts.map(({ mistake }) => mistake.overlooked_pair && deck.look(deck.board[mistake.best_position]).key);
  return one && one === other;
}

function summary({ names, alone }, { player, accuracy, attempts, mistakes, cost, pairs_overlooked: overlooked }, flips) {
  const sentences = [
    accuracy !== null && `accuracy ${Math.floor(100 * accuracy)}%.`,
    `${count(attempts, "attempt")}, with ${mistakes ? count(mistakes, "mistake") : "no mistakes"}.`,
    alone && cost >= LEAST_COST && `That wasted ${about(cost, "attempt")}.`,
    overlooked && `A match that had been shown was overlooked ${overlooked === 1 ? "once" : `${overlooked} times`}.`,
    flips.some((flip) => flip.player === player && flip.cost === null) && "Part of this game is not solved, and there only overlooked matches are found.",
  ];
  return element("li", element("b", `${names[player]}:`), ` ${sentences.filter(Boolean).join(" ")}`);
}

function caption({ names, deck, board, alone }, { player, number, cost, mistake, lucky, positions }) {
  const whose = names[player] === YOU ? "Your" : `${names[player]}'s`;
  const price = alone ? `wasted ${about(cost, "attempt")}` : `would lose ${about(cost, deck.group)} against a perfect memory`;
  const title = `${whose} attempt ${number} ${cost >= LEAST_COST ? price : "overlooked a match"}`;
  const first = `${deck.look(deck.board[positions[0]]).label} (${board.place(positions[0])})`;
  const which = ["that", "the second", "the third"][positions.indexOf(mistake.position)];
  const verdict = lucky ? `a poor choice, although this ${deck.group} was won by luck` : "the mistake";
  return [element("h3", title), element("p", `The first card was the ${first}, and ${which} was ${verdict}. ${mistake.comment}`)];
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
  board.arrange(grid);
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
