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
let onLevel;
let latestLevel;

const isAGame = (game) => Array.isArray(game.board) && Array.isArray(game.flips);
const recentGames = () => storedList("localStorage", "games", isAGame);
/** They can be brought back until this tab is closed. */
const clearedGames = () => storedList("sessionStorage", "cleared", isAGame);

/** Resolves to the level that the games so far give, or null. */
export const yourLevel = () => latestLevel;

/** `tellLevel` is called with the level, or null, whenever that changes. */
export function showRating(tellLevel) {
  onLevel = tellLevel;
  byId("forget").onclick = () => {
    stored("sessionStorage", "cleared", [...clearedGames(), ...recentGames()].slice(-RECENT_GAMES));
    keep([]);
    byId("undo-forget").focus();
  };
  byId("undo-forget").onclick = () => {
    byId("rating-title").focus();
    const games = [...clearedGames(), ...recentGames()];
    stored("sessionStorage", "cleared", []);
    keep(games);
  };
  latestLevel = refresh(recentGames());
}

export function rateGame({ names, progress, document }) {
  if (!names.includes(YOU) || whyPractice(progress)) return;
  keep([...recentGames(), { ...document, player: names.indexOf(YOU) }]);
}

function keep(games) {
  stored("localStorage", "games", games.slice(-RECENT_GAMES));
  latestLevel = refresh(recentGames());
}

async function refresh(games) {
  asking.abort();
  asking = new AbortController();
  byId("forget").hidden = !games.length;
  byId("undo-forget").hidden = !clearedGames().length;
  if (!games.length) return show("Finish a game, and this will say how good it is.");
  try {
    const rating = await ask("rate", { games }, { signal: asking.signal, quiet: true });
    return show(inPlainWords(rating, games.length), rating.level);
  } catch (error) {
    const unreadable = error.field?.match(/^games\[(\d+)]/)?.[1];
    if (unreadable) return refresh(games.filter((_, index) => index !== Number(unreadable)));
    return error.code === "aborted" ? latestLevel : show(`These games cannot be rated: ${error.message}`);
  }
}

function inPlainWords({ level, low, high }, games) {
  if (level === null) return "Your games have not tested it yet.";
  const doubt = high - low > ROUGH ? "That is a rough guess: it could be anywhere" : "It is very likely";
  return (
    `From ${count(games, "game")}, it is about level ${level.toFixed(1)}, where 0 forgets every card and 9 none. ` +
    `${doubt} from ${low.toFixed(1)} to ${high.toFixed(1)}.`
  );
}

function show(text, level = null) {
  byId("rating-text").textContent = text;
  onLevel(level);
  return level;
}
