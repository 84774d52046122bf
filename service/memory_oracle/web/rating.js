// The player's rating, which this browser keeps. A game is kept only until it has been rated.

import { ask } from "./api.js";
import { byId, count } from "./dom.js";
import { whyPractice } from "./practice.js";
import { YOU } from "./seats.js";
import { stored } from "./storage.js";

/** An interval that spans more levels than this is little more than a guess. */
const ROUGH = 3;
/** The most that one call rates. */
const MOST_GAMES = 200;

let asking = new AbortController();
let onRating;
let latestRating;

const isAGame = (game) => Array.isArray(game?.board) && Array.isArray(game.flips);
export const isARating = (rating) => [0, rating?.low, rating?.level, rating?.high, 9].every((number, at, all) => Number.isFinite(number) && number >= (all[at - 1] ?? 0));

/** The rating or null, how many games it is from, and those that are still to be rated. */
function readable({ rating, rated, games }) {
  return { rating: isARating(rating) ? rating : null, rated: Number.isInteger(rated) ? rated : 0, games: Array.isArray(games) ? games.filter(isAGame) : [] };
}

const FIELDS = ["rating", "rated", "games"];
const kept = () => readable(Object.fromEntries(FIELDS.map((name) => [name, stored("localStorage", name)])));
/** What would be kept if it had not been cleared. It can be brought back until this tab is closed. */
const cleared = () => readable(stored("sessionStorage", "cleared") ?? {});
const gamesIn = ({ rated, games }) => rated + games.length;
const withGame = (record, game) => ({ ...record, games: [...record.games, game] });

/** Resolves to the rating after all the games so far, or null. */
export const yourRating = () => latestRating;

/** `tellRating` is called with the rating, or null, whenever that changes. */
export function showRating(tellRating) {
  onRating = tellRating;
  byId("forget").onclick = () => {
    if (!gamesIn(cleared())) stored("sessionStorage", "cleared", kept());
    keep(readable({}));
    byId("undo-forget").focus();
  };
  byId("undo-forget").onclick = () => {
    byId("rating-title").focus();
    const record = cleared();
    stored("sessionStorage", "cleared", null);
    keep(record);
  };
  latestRating = refresh();
}

export function rateGame({ names, progress, document }) {
  if (!names.includes(YOU) || whyPractice(progress)) return;
  const game = { ...document, player: names.indexOf(YOU) };
  if (gamesIn(cleared())) stored("sessionStorage", "cleared", withGame(cleared(), game));
  keep(withGame(kept(), game));
}

function keep(record) {
  for (const name of FIELDS) stored("localStorage", name, record[name]);
  return (latestRating = refresh());
}

async function refresh() {
  asking.abort();
  asking = new AbortController();
  const before = kept();
  show(before);
  if (!before.games.length) return before.rating;
  const [games, later] = [before.games.slice(0, MOST_GAMES), before.games.slice(MOST_GAMES)];
  let after;
  try {
    const { level, low, high } = await ask("rate", { rating: before.rating, games }, { signal: asking.signal, quiet: true });
    after = { rating: level === null ? null : { level, low, high }, rated: before.rated + games.length, games: later };
  } catch (error) {
    if (error.code === "aborted") return latestRating;
    const unreadable = error.field?.match(/^games\[(\d+)]/)?.[1];
    if (!unreadable) return show(before, `Your last games cannot be rated: ${error.message}`);
    after = { ...before, games: before.games.filter((_, index) => index !== Number(unreadable)) };
  }
  // Another tab may have finished a game meanwhile, or rated these.
  return JSON.stringify(kept()) === JSON.stringify(before) ? keep(after) : refresh();
}

function show(record, waiting = "Waiting for the server to rate your last game…") {
  const { rating, rated, games } = record;
  byId("forget").hidden = !gamesIn(record);
  byId("undo-forget").hidden = !gamesIn(cleared());
  const known = rating ? inPlainWords(rating, rated) : rated ? "Your games have not tested it yet." : "";
  byId("rating-text").textContent = `${known} ${games.length ? waiting : ""}`.trim() || "Finish a game, and this will say how good it is.";
  onRating(games.length ? null : rating);
  return rating;
}

function inPlainWords({ level, low, high }, games) {
  const doubt = high - low > ROUGH ? "That is a rough guess: it could be anywhere" : "It is very likely";
  return (
    `From ${count(games, "game")}, it is about level ${level.toFixed(1)}, where 0 forgets every card and 9 none. ` +
    `${doubt} from ${low.toFixed(1)} to ${high.toFixed(1)}.`
  );
}
