// The chances over a finished game, as a graph and as a table.

import { byId, element, listed, unbroken } from "./dom.js";
import { keyOf, winOutcomes } from "./outcomes.js";
import { winnersOf, YOU, youFirst } from "./seats.js";
import { smallBoard } from "./smallboard.js";

const SVG = "http://www.w3.org/2000/svg";
const slider = byId("graph-point");

/** `forecasts` are a review's: one for the start, and one after each attempt. */
export function showGraph(game, history, forecasts = []) {
  byId("graph").hidden = forecasts.length < 2 || forecasts.some(({ wins }) => !wins);
  if (byId("graph").hidden) return;
  byId("graph-hindsight").hidden = !game.names.includes(YOU);
  const points = pointsOf(game, history, forecasts);
  drawAreas(points);
  fillTable(points);

  const choose = (index) => {
    slider.value = index;
    const { words, outcomes, attempt } = points[slider.value];
    slider.setAttribute("aria-valuetext", `${words} ${outcomes.map(({ name, percent }) => `${name} ${percent}`).join(", ")}.`);
    byId("graph-plot").style.setProperty("--chosen", slider.value / slider.max);
    byId("graph-words").replaceChildren(...unbroken(words));
    byId("graph-key").replaceChildren(...keyOf(outcomes));
    byId("graph-board").replaceChildren(smallBoard(game, attempt));
  };
  const point = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    choose(Math.round((slider.max * (clientX - left)) / width));
  };
  slider.max = points.length - 1;
  slider.oninput = () => choose(slider.value);
  byId("graph-plot").onpointermove = (event) => event.buttons && point(event);
  byId("graph-plot").onclick = (event) => {
    point(event);
    slider.focus({ preventScroll: true });
  };
  choose(largestSwing(points));
}

/** Puts a mark on the graph after each of these attempts. */
export function markOnGraph(attempts) {
  byId("graph-marks").replaceChildren();
  for (const { index } of attempts) byId("graph-marks").appendChild(element("span", "!")).style.setProperty("--at", (index + 1) / slider.max);
}

function pointsOf(game, history, forecasts) {
  const { names, deck, progress } = game;
  const nothingTurned = { positions: [], taken: [] };
  const points = [{ words: "Before the first card.", attempt: nothingTurned, outcomes: winOutcomes(game, names.map(() => 0), forecasts[0]) }];
  for (const attempt of history) {
    const faces = listed(attempt.positions.map((position) => deck.look(deck.board[position]).label));
    const score = youFirst(names).map((name) => attempt.scores[names.indexOf(name)]).join("–");
    const words = `${attempt.title}: ${faces}, ${attempt.matched ? "a match" : "no match"}. The score is ${score}.`;
    points.push({ words, attempt, outcomes: winOutcomes(game, attempt.scores, forecasts[attempt.index + 1]) });
  }
  if (progress.stopped) {
    const { scores, taken } = history.at(-1);
    const winners = winnersOf(names, scores);
    const result = { isResult: true, wins: names.map((name) => Number(winners.join() === name)), draws: Number(winners.length > 1) };
    points.push({ words: "Stopped in a stalemate.", attempt: { ...nothingTurned, taken }, outcomes: winOutcomes(game, scores, result) });
  }
  return points;
}

/** Each area reaches up from the bottom, and the one before it is drawn over it. */
function drawAreas(points) {
  const areas = points[0].outcomes.map(({ colour }, place) => {
    const top = points.map(({ outcomes }, x) => `${x},${outcomes.slice(0, place + 1).reduce((y, { chance }) => y - chance, 1)}`);
    const area = document.createElementNS(SVG, "polygon");
    area.setAttribute("points", `0,1 ${top.join(" ")} ${points.length - 1},1`);
    area.setAttribute("fill", colour);
    return area;
  });
  byId("graph-areas").setAttribute("viewBox", `0 0 ${points.length - 1} 1`);
  byId("graph-areas").replaceChildren(...areas.reverse());
}

function fillTable(points) {
  const row = (tag, texts) => element("tr", ...texts.map((text) => element(tag, ...unbroken(text))));
  const head = row("th", ["Attempt", ...points[0].outcomes.map(({ name }) => name)]);
  const rows = points.map(({ words, outcomes }) => row("td", [words, ...outcomes.map(({ percent }) => percent)]));
  byId("graph-table").replaceChildren(element("thead", head), element("tbody", ...rows));
}

function largestSwing(points) {
  const swings = points.map(({ outcomes }, x) => x && Math.abs(outcomes[0].chance - points[x - 1].outcomes[0].chance));
  return swings.indexOf(Math.max(...swings));
}
