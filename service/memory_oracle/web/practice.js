// Which games are only practice: they say nothing of the player's own memory.

import { stored, storedList } from "./storage.js";

const MOST_DEALS = 500;

const deals = (stage) => storedList("localStorage", stage, (deal) => typeof deal === "string");

/** Whether a game of this deal has reached the stage, "begun" or "finished", in any tab of this browser. */
export const hasReached = (stage, deck) => deals(stage).includes(deck.id);

export function reach(stage, { deck, progress }) {
  if (hasReached(stage, deck)) progress.playedBefore = true;
  else stored("localStorage", stage, [...deals(stage), deck.id].slice(-MOST_DEALS));
}

/** Null if the game counts. */
export function whyPractice({ helped, playedBefore }) {
  return playedBefore ? "you have seen this deal before" : helped ? "you had help" : null;
}
