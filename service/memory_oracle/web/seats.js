// Who sits where, their scores, and who has won.

import { byId, count, element, listed } from "./dom.js";

export const YOU = "You";

/** Each seat's name, and the bots as `play` takes them. */
export function seats({ mode, players, first, level, M, goal }) {
  const total = mode === "solo" ? 1 : Number(players);
  const yours = { solo: 0, watch: null, bot: first === "bot" ? total - 1 : 0 }[mode];
  const strength = M ? { M, objective: goal } : { level: Number(level) };
  const bots = [...Array(total).keys()].filter((seat) => seat !== yours).map((player) => ({ player, ...strength }));
  const names = Array(total).fill(YOU);
  bots.forEach(({ player }, index) => (names[player] = bots.length > 1 ? `Bot ${index + 1}` : "Bot"));
  return { names, bots };
}

/** As a request's `ratings`. */
export const ratingsOf = (names, yours) => names.map((name) => (name === YOU ? yours : null));

/** A name at the start of a sentence. */
export const subject = (name) => (name === "Bot" ? "The bot" : name);

export const scoresOf = ({ names, attempts }) => names.map((_, seat) => attempts.filter((each) => each.matched && each.player === seat).length);

/** For each seat, by how much it could at best end ahead of all the others. */
export function bestLeads({ groups }, scores) {
  const left = groups - scores.reduce((sum, score) => sum + score);
  return scores.map((score, seat) => score + left - Math.max(...scores.filter((_, other) => other !== seat)));
}

/** Whether more than one seat can still reach the top score. */
export const isUndecided = (leads) => leads.filter((lead) => lead >= 0).length > 1;

export function showScores(game) {
  const figures = game.alone
    ? [["Attempts", game.attempts.length], ...(game.par ? [["Par", game.par.toFixed(1)]] : [])]
    : scoresOf(game).map((score, seat) => [game.names[seat], score]);
  const items = figures.map(([name, figure]) => element("li", `${name} `, element("b", String(figure))));
  items[game.player]?.setAttribute("aria-current", true);
  byId("scores").replaceChildren(...items);
}

export function result(game) {
  if (game.alone) return `Cleared in ${count(game.attempts.length, "attempt")}. ${againstPar(game)}`.trim();
  const points = scoresOf(game);
  return `${game.progress.stopped ? "Stopped in a stalemate. " : ""}${whoWins(game.names, points)}, ${points.sort((a, b) => b - a).join("–")}.`;
}

export const winnersOf = (names, scores) => youFirst(names.filter((_, seat) => scores[seat] === Math.max(...scores)));

function whoWins(names, points) {
  const winners = winnersOf(names, points);
  if (!points.some(Boolean)) return "Nobody wins";
  if (winners.length > 1) return `${listed(winners)} share the win`;
  return winners[0] === YOU ? "You win" : `${winners[0]} wins`;
}

export const youFirst = (names) => [...names].sort((a, b) => (b === YOU) - (a === YOU));

function againstPar({ par, attempts }) {
  if (!par) return "";
  const over = attempts.length - par;
  const gap = Math.abs(over).toFixed(1);
  if (gap === "0.0") return `That is par exactly.`;
  return `That is ${gap} ${over < 0 ? "under" : "over"} par (${par.toFixed(1)}).`;
}
