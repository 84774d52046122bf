// A game's attempts, each with what lay on the table before it.

import { scoresOf, subject, YOU } from "./seats.js";

/** `first` is the index of an attempt's first flip, and `scores` are those after it. */
export function historyOf({ attempts, names }) {
  const [seen, taken, made] = [new Set(), [], names.map(() => 0)];
  let flips = 0;
  return attempts.map((attempt, index) => {
    const name = names[attempt.player];
    const title = `${name === YOU ? "Your" : `${subject(name)}'s`} attempt ${++made[attempt.player]}`;
    const before = { first: flips, seen: new Set(seen), taken: [...taken] };
    flips += attempt.positions.length;
    attempt.positions.forEach((position) => seen.add(position));
    if (attempt.matched) taken.push(...attempt.positions);
    return { ...attempt, ...before, index, title, scores: scoresOf({ names, attempts: attempts.slice(0, index + 1) }) };
  });
}
