// The ways in which a game can end, each with its chance and its colour.

import { element, listed } from "./dom.js";
import { bestLeads, isUndecided, winnersOf, youFirst } from "./seats.js";

const COLOURS = ["#ffd166", "#56b4e9", "#f08a72", "#c9a0dc"];
const DRAW = "#b9c2bf";
const SHARES = "shared";

/** Who wins. The draw comes second, so that in a game of two it lies between the players. */
export function winOutcomes({ names, deck }, scores, forecast) {
  const leads = bestLeads(deck, scores);
  const left = forecast?.isResult ? 0 : scores.reduce((groups, score) => groups - score, deck.groups);
  // Among three or more, "You 0%" would not tell a shared win from a loss.
  const sharing = names.length > 2 && !left && forecast?.draws ? winnersOf(names, scores) : [];
  const [first, ...others] = youFirst(names).map((name, place) => {
    const seat = names.indexOf(name);
    return { name, colour: COLOURS[place], chance: forecast?.wins?.[seat], possible: leads[seat] > 0 };
  });
  const drawName = sharing.length ? `Shared by ${listed(sharing)}` : names.length > 2 ? "Shared" : "Draw";
  const draw = { name: drawName, colour: DRAW, chance: forecast?.draws, possible: isUndecided(leads) };
  return inPercent([first, draw, ...others], left).map((outcome) => (sharing.includes(outcome.name) ? { ...outcome, percent: SHARES } : outcome));
}

/** The numbers of stars that are still open, for someone who has made these attempts. */
export function starOutcomes({ attempts, deck }, grades, forecast) {
  const left = deck.groups - attempts.filter((attempt) => attempt.matched).length;
  const limits = [grades?.[0].attempts ?? Infinity, grades?.[1].attempts ?? Infinity, Infinity];
  const within = (limit) => forecast.within.findLast((each) => attempts.length + each.attempts <= limit)?.chance ?? 0;
  const atLeast = forecast?.within.length ? [0, within(limits[0]), within(limits[1]), 1] : null;
  const open = ["3 stars", "2 stars", "1 star"]
    .map((name, place) => ({ name, colour: COLOURS[place], chance: atLeast && atLeast[place + 1] - atLeast[place], possible: true }))
    .filter((_, place) => attempts.length + left <= limits[place]);
  return inPercent(open, left);
}

/** Rounded so that they add up to 100. What is still `possible` is never called 0%, nor its rival 100%. */
function inPercent(outcomes, groupsLeft) {
  // The last group cannot be missed, so the result is certain by then.
  const isOpen = groupsLeft > 1 && outcomes.filter(({ possible }) => possible).length > 1;
  let sum = 0;
  return outcomes.map((outcome) => {
    if (!Number.isFinite(outcome.chance)) return { ...outcome, chance: 0, percent: "…" };
    const percent = -Math.round(100 * sum) + Math.round(100 * (sum += outcome.chance));
    return { ...outcome, percent: (isOpen && outcome.possible && { 0: "<1%", 100: ">99%" }[percent]) || `${percent}%` };
  });
}

/** As the items of a key. */
export function keyOf(outcomes) {
  return outcomes.filter(({ percent }) => percent !== SHARES).map(({ name, colour, percent }) => {
    const item = element("li", `${name} `, element("b", percent));
    item.style.setProperty("--swatch", colour);
    return item;
  });
}
