// The review of a finished game: as it was played, or against best play.

import { about, byId, count, element, sleep } from "./dom.js";
import { markOnGraph, showGraph } from "./graph.js";
import { bestPlay } from "./help.js";
import { historyOf } from "./history.js";
import { betterCards, isReviewed, LEAST_COST, lesson, story, worstMistakes } from "./mistakes.js";
import { YOU, youFirst } from "./seats.js";
import { smallBoard } from "./smallboard.js";

const SECONDS_FOR_EXTRAS = 5;
const choice = byId("review-kind");

export async function showReview(game) {
  const history = historyOf(game);
  const reviews = { played: game.alone ? null : await askAsPlayed(game) };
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

async function askAsPlayed(game) {
  const perfectScores = askForPerfectScores(game);
  return { ...(await orRefusal(game.ask("review", { ratings: game.ratings }))), perfectScores: await perfectScores };
}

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

function draw(game, history, { flips = [], totals, perfectScores, refusal }, asPlayed) {
  const { names } = game;
  const summaries = refusal
    ? [element("li", `This game cannot be reviewed: ${refusal}`)]
    : youFirst(names).map((name) => summary(game, totals[names.indexOf(name)], flips, perfectScores));
  const worst = worstMistakes(game, history, flips);
  const pictures = worst.map((mistake) => {
    const [title, text] = asPlayed ? story(game, history, mistake) : lesson(game, mistake);
    return element("li", smallBoard(game, mistake, betterCards(game, mistake)), element("h3", title), element("p", text));
  });
  byId("review-totals").replaceChildren(...summaries);
  byId("review-attempts").replaceChildren(...pictures);
  markOnGraph(worst);
}

/** Only a review of the game as it was played has `perfectScores`. */
function summary(game, total, flips, perfectScores) {
  const { player, accuracy, attempts, mistakes, cost, pairs_overlooked: overlooked } = total;
  const sentences = [
    accuracy !== null && `accuracy ${Math.min(Math.round(100 * accuracy), mistakes ? 99 : 100)}%.`,
    `${count(attempts, "attempt")}, with ${mistakes ? count(mistakes, "mistake") : "no mistakes"}.`,
    !perfectScores && overlooked && `${overlooked} of the attempts missed a match that had been shown.`,
    game.alone && cost >= LEAST_COST && `The mistakes wasted ${about(cost, "attempt")}.`,
    mistakes && perfectMemory(game.deck, perfectScores?.[player]),
    flips.some((flip) => flip.player === player && flip.cost === null) && "Part of this game is not solved, and there only missed matches are found.",
  ];
  return element("li", element("b", `${game.names[player]}:`), ` ${sentences.filter(Boolean).join(" ")}`);
}

/** For each seat that the review speaks of, the matches that level 9 takes there on average. The review can do without them. */
function askForPerfectScores(game) {
  const scoreAt = async (_, seat) => {
    if (!isReviewed(game, seat)) return null;
    const bots = [...game.bots.filter(({ player }) => player !== seat), { player: seat, level: 9 }];
    return (await game.ask("forecast", { flips: [], bots }, { quiet: true }).catch(() => ({}))).scores?.[seat];
  };
  return Promise.race([Promise.all(game.names.map(scoreAt)), sleep(SECONDS_FOR_EXTRAS).then(() => [])]);
}

function perfectMemory({ group, groups }, score) {
  return Number.isFinite(score) && `A perfect memory takes about ${Math.round(score)} of the ${groups} ${group}s in such a game, on average.`;
}
