// This tab's recent games, so that a reload or the Back button goes on with them.

import { stored } from "./dom.js";

const MOST_GAMES = 20;

const all = () => stored("sessionStorage", "deals") ?? [];

export const latestGame = () => all().at(-1);

export const savedGame = (deal) => all().find((game) => game.deal === deal);

export function saveGame(game) {
  stored("sessionStorage", "deals", [...all().filter((other) => other.deal !== game.deal), game].slice(-MOST_GAMES));
}
