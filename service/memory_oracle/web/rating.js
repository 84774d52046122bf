// How good the player's memory is, from their recent games in this browser.

import { ask } from "./api.js";
import { byId, count } from "./dom.js";
import { whyPractice } from "./practice.js";
import { YOU } from "./seats.js";
import { stored, storedList } from "./storage.js";

const RECENT_GAMES = 10;
/** An interval that spans more levels than this is little more than a guess. */
const ROUGH = 3;

let asking = new AbortController();
let onMatch;
let cleared = [];

const recentGames = () => storedList("localStorage", "games", (game) => Array.isArray(game.board) && Array.isArray(game.flips));

/** `playLevel` deals a game against a bot of the level that it is given. */
export function showRating(playLevel) {
  onMatch = playLevel;
  byId("forget").onclick = () => {
    cleared = [...cleared, ...recentGames()];
    keep([]);
    byId("undo-forget").focus();
  };
  byId("undo-forget").onclick = () => {
    byId("rating-title").focus();
    keep([...cleared.splice(0), ...recentGames()]);
  };
  refresh();
}

export function rateGame({ names, progress, document }) {
  if (!names.includes(YOU) || whyPractice(progress)) return;
  keep([...recentGames(), { ...document, player: names.indexOf(YOU) }]);
}

function keep(games) {
  stored("localStorage", "games", games.slice(-RECENT_GAMES));
  refresh();
}

async function refresh(games = recentGames()) {
  asking.abort();
  asking = new AbortController();
  byId("forget").hidden = !games.length;
  byId("undo-forget").hidden = !cleared.length;
  if (!games.length) return show("Finish a game, and this will say how good it is.");
  try {
    const rating = await ask("rate", { games }, { signal: asking.signal, quiet: true });
    show(inPlainWords(rating, games.length), rating.level);
  } catch (error) {
    const unreadable = error.field?.match(/^games\[(\d+)]/)?.[1];
    if (unreadable) refresh(games.filter((_, index) => index !== Number(unreadable)));
    else if (error.code !== "aborted") show(`These games cannot be rated: ${error.message}`);
  }
}

function inPlainWords({ level, low, high, chances, recalled }, games) {
  if (level === null) return "It is tested when you turn a card whose match you have seen, and that has not happened yet.";
  const doubt = high - low > ROUGH ? "That is a rough guess: it could be anywhere" : "It is very likely";
  return (
    `It is about level ${level.toFixed(1)}, where 0 forgets every card and 9 none. ` +
    `${doubt} from ${low.toFixed(1)} to ${high.toFixed(1)}. ` +
    `In ${count(games, "game")} you had ${count(chances, "chance")} to make a match from cards that you had seen, and took ${recalled}.`
  );
}

function show(text, level = null) {
  byId("rating-text").textContent = text;
  for (const button of document.querySelectorAll(".matched-bot")) {
    button.hidden = level === null;
    button.textContent = `Play a level ${Math.round(level)} bot`;
    button.onclick = () => onMatch(Math.round(level));
  }
}
