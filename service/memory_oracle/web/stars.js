// Stars for a game played alone, and where its result lies among the levels.

import { ask } from "./api.js";
import { byId, count, element } from "./dom.js";
import { whyPractice } from "./practice.js";

const LEVELS = { 10: "Best play", 8: "Level 8", 6: "Level 6", 4: "Level 4", 2: "Level 2", 0: "Level 0" };
/** The stars are those of this level's par. */
export const STAR_LEVEL = 6;

export const parRequest = (deck, level) => ({ ...deck.rules, size: deck.board.length, level });

/** One after another, since a browser has few connections and the game needs one. */
export async function askForPars({ deck, signal, progress: { rating } }, options) {
  const levels = Object.entries(LEVELS).map(([level, name]) => ({ name, level: Number(level) })).reverse();
  const pars = [];
  for (const { name, level } of [...(rating ? [{ name: "Your usual" }] : []), ...levels]) {
    const request = { ...parRequest(deck, level), ...(level === undefined && { rating }) };
    const { percentiles, stars } = await ask("par", request, { ...options, signal });
    pars.push({ name, level, stars, within: Object.fromEntries(percentiles.map(({ percent, attempts }) => [percent, attempts])) });
  }
  return pars;
}

export function showStars({ attempts: { length: attempts }, progress }, pars) {
  const grades = pars.find((par) => par.level === STAR_LEVEL).stars;
  const [three, two] = grades.map((grade) => grade.attempts);
  // The page sets no move limit, so every finished game gets a star.
  const stars = grades.find((grade) => attempts <= grade.attempts)?.stars ?? 1;
  byId("stars-won").textContent = "★".repeat(stars).padEnd(3, "☆");
  byId("stars-won").setAttribute("aria-label", `${count(stars, "star")} out of 3`);
  byId("stars-practice").textContent = whyPractice(progress) ? `These stars do not count, since ${whyPractice(progress)}.` : "";
  byId("stars-text").textContent = `Three stars take ${three} attempts or fewer, and two stars ${two} or fewer.`;

  // On a plain scale, the levels that forget most would leave no room for the rest.
  const ends = [attempts, ...pars.flatMap(({ within }) => [within[10], within[90]])].map(Math.log);
  const [least, most] = [Math.min(...ends), Math.max(...ends)];
  const along = (number) => `${2 + (96 * (Math.log(number) - least)) / (most - least)}%`;
  const row = (name, from, to) => {
    const bar = element("span");
    bar.className = "range";
    for (const [property, number] of [["--from", from], ["--to", to], ["--yours", attempts]]) bar.style.setProperty(property, along(number));
    return element("li", element("span", name), bar, element("span", from === to ? String(from) : `${from}–${to}`));
  };
  const rows = pars.map(({ name, within }) => row(name, within[10], within[90]));
  byId("levels").replaceChildren(row("You", attempts, attempts), ...rows);
  byId("stars").hidden = false;
}
