// How good the player's memory is, from their recent games in this browser.

import { ask } from "./api.js";
import { byId, count, stored } from "./dom.js";
import { YOU } from "./seats.js";

const RECENT_GAMES = 10;
/** An interval that spans more levels than this is little more than a guess. */
const ROUGH = 3;

let asking = new AbortController();
let onMatch;

const recentGames = () => stored("localStorage", "games") ?? [];

/** `playLevel` deals a game against a bot of the level that it is given. */
export function showRating(playLevel) {
  onMatch = playLevel;
  byId("forget").onclick = () => {
    byId("rating-title").focus();
    keep([]);
  };
  refresh();
}

/** A game with help says nothing of the player's own memory. */
export function rateGame({ names, progress, document }) {
  if (!names.includes(YOU) || progress.helped) return;
  keep([...recentGames(), { ...document, player: names.indexOf(YOU) }].slice(-RECENT_GAMES));
}

function keep(games) {
  stored("localStorage", "games", games);
  refresh();
}

async function refresh() {
  const games = recentGames();
  asking.abort();
  asking = new AbortController();
  byId("forget").hidden = !games.length;
  if (!games.length) return show("Finish a game, and this will say how good it is.");
  try {
    const rating = await ask("rate", { games }, { signal: asking.signal, quiet: true });
    show(inPlainWords(rating, games.length), rating.level);
  } catch (error) {
    if (error.code !== "aborted") show(`These games cannot be rated: ${error.message}`);
  }
}

function inPlainWords({ level, low, high, chances, recalled }, games) {
  if (level === null) return "It is tested when you turn a card whose match you have seen, and that has not happened yet.";
  const doubt = high - low > ROUGH ? "That is a rough guess: it could be anywhere" : "It is very likely";
  return (
    `It is about level ${level.toFixed(1)}, where 0 forgets every card and 9 none. ` +
    `${doubt} from ${low.toFixed(1)} to ${high.toFixed(1)}. ` +
    `In ${count(games, "game")} you turned ${count(chances, "card")} whose match you had seen, and found it for ${recalled}.`
  );
}

function show(text, level = null) {
  byId("rating-text").textContent = text;
  Object.assign(byId("matched-bot"), {
    hidden: level === null,
    textContent: `Play a level ${Math.round(level)} bot`,
    onclick: () => onMatch(Math.round(level)),
  });
}
