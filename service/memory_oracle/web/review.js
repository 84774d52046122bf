// The costliest attempts of a game, each on a small board.

import { drawCard } from "./board.js";
import { byId, count, element } from "./dom.js";
import { YOU } from "./seats.js";

const MOST_SHOWN = 3;
const WORTH_A_WORD = 0.05;

export function showReview(game, { flips }) {
  const attempts = judgedAttempts(game, flips);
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
  byId("review-attempts").replaceChildren(...worst.map((attempt) => element("li", smallBoard(game, attempt), ...caption(game, attempt))));
  byId("review").hidden = false;
  if (!document.activeElement.form) byId("review-title").focus();
}

/** Each attempt once, with its cost, its worst flip, and the cards seen and taken before it. */
function judgedAttempts({ attempts, alone, progress }, flips) {
  const [seen, taken, made] = [new Set(), [], []];
  // Playing on at a stalemate was agreed to, so it is held against nobody.
  const agreed = (flip) => flip.best === "pass" && progress.playedOn.some((offer) => [0, 1].includes(flip.index - offer.flips));
  let next = 0;
  return attempts.map((attempt) => {
    const own = flips.slice(next, (next += attempt.positions.length)).filter((flip) => !agreed(flip));
    // A pair that changes hands moves the margin by two.
    const cost = own.reduce((sum, flip) => sum + flip.cost, 0) / (alone ? 1 : 2);
    const overlooked = own.some((flip) => flip.overlooked_pair);
    const [worstFlip] = own.filter((flip) => flip.comment).sort((a, b) => b.cost - a.cost);
    made[attempt.player] = (made[attempt.player] ?? 0) + 1;
    const before = { seen: new Set(seen), taken: [...taken], number: made[attempt.player] };
    attempt.positions.forEach((position) => seen.add(position));
    if (attempt.matched) taken.push(...attempt.positions);
    const solved = own.every((flip) => flip.cost !== null);
    return { ...attempt, ...before, cost, overlooked, solved, mistake: (overlooked || cost >= WORTH_A_WORD) && worstFlip };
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
  if (!attempts.every((attempt) => attempt.solved)) sentences.push("For this kind of game, the review finds only overlooked matches.");
  else if (game.alone && waste >= WORTH_A_WORD) sentences.push(`Mistakes wasted about ${count(Number(waste.toFixed(1)), "attempt")}.`);
  else sentences.push(mistakes ? `${mistakes} could have been better.` : "None was a mistake.");
  if (overlooked) sentences.push(`A match that had been shown was overlooked ${overlooked === 1 ? "once" : `${overlooked} times`}.`);
  return element("li", element("b", game.names[player]), sentences.join(" "));
}

function caption({ names, alone }, { player, number, cost, mistake }) {
  const whose = names[player] === YOU ? "Your" : `${names[player]}'s`;
  const price = cost >= WORTH_A_WORD ? ` ${alone ? "wasted" : "risked"} about ${count(Number(cost.toFixed(1)), alone ? "attempt" : "pair")}` : "";
  return [element("h3", `${whose} attempt ${number}${price}`), element("p", mistake.comment)];
}

function smallBoard({ deck, board }, attempt) {
  const better = betterCards(deck, attempt);
  const cards = deck.board.map((face, position) => {
    const turned = attempt.positions.includes(position);
    const known = better.includes(position) && attempt.seen.has(position);
    const card = element("span", element("span"));
    drawCard(card, turned || known ? "up" : attempt.taken.includes(position) ? "taken" : "down", deck.look(face));
    card.classList.toggle("turned", turned);
    card.classList.toggle("better", better.includes(position) && !turned);
    return card;
  });
  const grid = element("div", ...cards);
  const places = (positions) => positions.map((position) => board.place(position)).join(" and ");
  const instead = attempt.mistake.best_position === null ? "any card not seen yet" : places(better);
  grid.className = `board small-board${deck.name === "standard" ? " standard" : ""}`;
  grid.style.setProperty("--columns", board.columns);
  grid.setAttribute("role", "img");
  grid.setAttribute("aria-label", `Turned: ${places(attempt.positions)}. Better: ${instead}.`);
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
