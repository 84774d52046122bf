// The review of a finished game: as it was played, or against best play.

import { about, byId, count, element } from "./dom.js";
import { markOnGraph, showGraph } from "./graph.js";
import { bestPlay } from "./help.js";
import { historyOf } from "./history.js";
import { betterCards, inMatches, isReviewed, LEAST_COST, lesson, story, worstMistakes } from "./mistakes.js";
import { scoresOf, YOU, youFirst } from "./seats.js";
import { smallBoard } from "./smallboard.js";

const choice = byId("review-kind");

export async function showReview(game) {
  const history = historyOf(game);
  const reviews = { played: game.alone ? null : await orRefusal(game.ask("review", { levels: game.levels })) };
  showGraph(game, history, reviews.played?.forecasts);

  const show = async (kind) => {
    byId("review").dataset.kind = game.alone ? "alone" : kind;
    for (const id of ["review-totals", "review-attempts"]) byId(id).replaceChildren();
    const review = await (reviews[kind] ??= orRefusal(askAgainstBestPlay(game)));
    if (kind === choice.value) draw(game, history, review, kind === "played");
  };
  const { level, M } = game.bots[0] ?? {};
  choice.value = game.alone || level === 10 || M ? "best" : "played";
  choice.onchange = () => show(choice.value).catch(() => {});
  await show(choice.value);
  byId("review").hidden = false;
}

const orRefusal = (asked) => asked.catch((error) => (error.code === "aborted" ? Promise.reject(error) : { refusal: error.message }));

/** A bot that plays to win may give up a match on purpose, so it is judged by that goal. */
async function askAgainstBestPlay(game) {
  const review = await game.ask("review", bestPlay(game));
  const { level, objective } = game.bots[0] ?? {};
  if (game.names.length !== 2 || (level !== 10 && objective !== "win")) return review;
  const toWin = await game.ask("review", { level: 10 });
  const isBot = ({ player }) => game.names[player] !== YOU;
  return {
    flips: review.flips.map((flip, index) => (isBot(flip) && !toWin.flips[index].comment ? toWin.flips[index] : flip)),
    totals: review.totals.map((total, index) => (isBot(total) ? toWin.totals[index] : total)),
  };
}

function draw(game, history, { flips = [], totals, refusal }, asPlayed) {
  const { names } = game;
  const summaries = refusal
    ? [element("li", `This game cannot be reviewed: ${refusal}`)]
    : youFirst(names).map((name) => summary(game, totals[names.indexOf(name)], flips, asPlayed));
  const worst = worstMistakes(game, history, flips);
  const pictures = worst.map((mistake) => {
    const [title, text] = asPlayed ? story(game, history, mistake) : lesson(game, mistake);
    return element("li", smallBoard(game, mistake, betterCards(game, mistake)), element("h3", title), element("p", text));
  });
  byId("review-totals").replaceChildren(...summaries);
  byId("review-attempts").replaceChildren(...pictures);
  markOnGraph(worst);
}

function summary(game, total, flips, asPlayed) {
  const { player, accuracy, attempts, mistakes, cost, pairs_overlooked: overlooked } = total;
  const sentences = [
    accuracy !== null && `accuracy ${Math.min(Math.round(100 * accuracy), mistakes ? 99 : 100)}%.`,
    `${count(attempts, "attempt")}, with ${mistakes ? count(mistakes, "mistake") : "no mistakes"}.`,
    !asPlayed && overlooked && `${overlooked} of the attempts missed a match that had been shown.`,
    game.alone && cost >= LEAST_COST && `The mistakes wasted ${about(cost, "attempt")}.`,
    asPlayed && isReviewed(game, player) && perfectMemory(game, total),
    flips.some((flip) => flip.player === player && flip.cost === null) && "Part of this game is not solved, and there only missed matches are found.",
  ];
  return element("li", element("b", `${game.names[player]}:`), ` ${sentences.filter(Boolean).join(" ")}`);
}

/** The costs add up to an average, which may be more than the others took in this game. */
function perfectMemory(game, { player, cost, mistakes }) {
  const { group } = game.deck;
  const gain = Math.round(inMatches(game, cost));
  const notWon = game.deck.groups - scoresOf(game)[player];
  if (!mistakes || !notWon) return `A perfect memory would have won no more ${group}s.`;
  if (!gain) return "A perfect memory would have made little difference.";
  if (gain < notWon) return `A perfect memory would have won about ${count(gain, `more ${group}`)}.`;
  if (2 * notWon < game.deck.groups) return `A perfect memory might have won the other ${notWon > 1 ? count(notWon, group) : group} too.`;
  return `A perfect memory would probably have won nearly every ${group}.`;
}
