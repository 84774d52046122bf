// This tab's recent games, so that a reload or the Back button goes on with them.

import { stored, storedList } from "./storage.js";

const MOST_GAMES = 20;

const canRead = ({ deal, progress }) => typeof deal === "string" && Array.isArray(progress?.flips) && progress.flips.every(Number.isInteger);
const all = () => storedList("sessionStorage", "deals", canRead);

export const latestGame = () => all().at(-1);

export const savedGame = (deal) => all().find((game) => game.deal === deal);

export function saveGame(game) {
  stored("sessionStorage", "deals", [...all().filter((other) => other.deal !== game.deal), game].slice(-MOST_GAMES));
}
