// The mistakes of a game that mattered most, and what to say about each.

import { about } from "./dom.js";
import { bestLeads, isUndecided, subject, YOU } from "./seats.js";

const MOST_SHOWN = 3;
/** A smaller cost, in matches or attempts, is not worth a word. */
export const LEAST_COST = 0.05;
/** Beside a match that was lost, a smaller cost would only puzzle. */
const LEAST_LOSS = 0.5;
const NUMBERS = ["two", "three", "four", "five", "six", "seven", "eight", "nine"];

/** A margin counts a match that changes hands twice, since it raises someone else's score too. */
const inMatches = ({ names }, margin) => (names.length > 1 ? (margin * (names.length - 1)) / names.length : margin);

/** Whether a review speaks of this seat's mistakes: yours, or if you only watched, everyone's. */
export const isReviewed = ({ names }, seat) => names[seat] === YOU || !names.includes(YOU);

/** In the order of play. What matters most is that the game was still open, then that the match was lost, then the cost. */
export function worstMistakes(game, history, flips) {
  return history
    .filter(({ player }) => isReviewed(game, player))
    .map((attempt) => judged(game, history, attempt, flips.slice(attempt.first, attempt.first + attempt.positions.length)))
    .filter(({ flip, cost }) => flip && (flip.overlooked_pair || cost >= LEAST_COST))
    .sort((a, b) => b.wasOpen - a.wasOpen || b.lost - a.lost || b.cost - a.cost)
    // A match that was overlooked again and again is one lesson.
    .filter(({ missed }, index, all) => !missed || all.findIndex((other) => other.missed?.key === missed.key) === index)
    .slice(0, MOST_SHOWN)
    .sort((a, b) => a.index - b.index);
}

function judged(game, history, attempt, flips) {
  const { deck } = game;
  const [costliest] = flips.filter((flip) => flip.comment).sort((a, b) => b.cost - a.cost);
  const overlook = flips.find((flip) => flip.overlooked_pair);
  const taking = history.find(({ first, positions }) => first + positions.length - 1 === overlook?.taken_at);
  return {
    ...attempt,
    flip: overlook ?? costliest,
    cost: inMatches(game, costliest?.cost ?? 0),
    missed: overlook && deck.look(deck.board[overlook.best_position]),
    taking,
    wasOpen: game.alone || isOpenFor(attempt.player, bestLeads(deck, attempt.scores)),
    lost: Boolean(taking) && taking.player !== attempt.player,
  };
}

const isOpenFor = (seat, leads) => leads[seat] >= 0 && isUndecided(leads);

/** A title and a text, for a mistake in the game as it was played. */
export function story(game, history, mistake) {
  const { title, cost, lost, missed, player, scores } = mistake;
  // A cost is an average, but this game cannot have lost more than the others went on to take.
  const theirs = (all) => all.reduce((sum, score, seat) => (seat === player ? sum : sum + score), 0);
  const loss = Math.min(cost, theirs(history.at(-1).scores) - theirs(scores));
  const verdict = lost && loss >= LEAST_LOSS ? `cost ${about(loss, game.deck.group)}` : `missed the ${missed.kinds}`;
  return [`${title} ${verdict}`, `${whatWasSeen(game, mistake)} ${whatBecameOfIt(game, history, mistake)}`];
}

/** A title and a text, for a mistake against best play. */
export function lesson(game, mistake) {
  const { deck, board, alone } = game;
  const { title, cost, flip, matched, missed, positions } = mistake;
  const price = alone ? `wasted ${about(cost, "attempt")}` : `would lose ${about(cost, deck.group)} against a perfect memory`;
  const verdict = matched ? `won a ${deck.group}, but was not the best play` : cost >= LEAST_COST ? price : `missed the ${missed.kinds}`;
  if (missed) return [`${title} ${verdict}`, whatWasSeen(game, mistake)];
  const which = ["first", "second", "third"][positions.indexOf(flip.position)];
  const card = `the ${deck.look(deck.board[flip.position]).label} in ${board.place(flip.position)}`;
  return [`${title} ${verdict}`, `The ${which} card, ${card}, was a poor choice. ${flip.comment}`];
}

function whatWasSeen({ names, deck }, { player, flip, first, missed: { kind, kinds } }) {
  const { together, group_size: size } = deck.rules;
  const inView = together ? 0 : flip.index - first;
  const forPairs = deck.name === "standard" ? [`two ${kinds}`, `another ${kind}`] : [`both ${kinds}`, `the other ${kind}`];
  const cards = size === 2 ? forPairs : [`all three ${kinds}`, `the other two ${kinds}`, `the third ${kind}`];
  const instead = inView ? "" : `, but ${together ? "named" : "started with"} another card`;
  return `${subject(names[player])} had seen ${cards[inView]}${instead}.`;
}

function whatBecameOfIt({ names, deck }, history, { index, taking, lost, missed }) {
  // With four cards of a rank, it need not have been the same two.
  const match = deck.name === "standard" ? `a pair of ${missed.kinds}` : `the ${deck.group}`;
  if (!taking) return `Nobody took ${match}.`;
  const name = names[taking.player];
  const turns = history.slice(index + 1, taking.index + 1).filter((each) => each.player === taking.player && !history[each.index - 1].matched).length;
  const when = turns === 1 ? `on ${name === YOU ? "your" : "its"} next turn` : `${NUMBERS[turns - 2] ?? turns} turns later`;
  return lost ? `${subject(name)} took ${match} ${when}.` : `${name === YOU ? YOU : "It"} still got ${match}, ${when}.`;
}

/** The positions that would have been better. */
export function betterCards({ deck }, { flip, seen, taken }) {
  const lying = [...deck.board.keys()].filter((position) => !taken.includes(position));
  if (flip.best_position === null) return lying.filter((position) => !seen.has(position));
  const key = (position) => deck.look(deck.board[position]).key;
  const partners = lying.filter((position) => seen.has(position) && key(position) === key(flip.best_position));
  if (flip.best === "take_pair") return [...new Set([flip.best_position, ...partners])];
  const another = flip.best === "pass" && lying.find((position) => seen.has(position) && !partners.includes(position));
  return Number.isInteger(another) ? [flip.best_position, another] : [flip.best_position];
}
