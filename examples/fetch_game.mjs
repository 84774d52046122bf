// Three games against a bot that adapts to you: node examples/fetch_game.mjs [URL]

import { Oracle } from "../clients/js/index.js"; // In your app: from "memory-oracle-client".

const oracle = new Oracle(process.argv[2] ?? "http://127.0.0.1:8000");

function deal(pictures) {
  const board = [];
  for (const card of [...pictures, ...pictures]) {
    board.splice(Math.floor(Math.random() * (board.length + 1)), 0, card);
  }
  return board;
}

// A real game waits for a tap. Here a level 6 hint stands in for you.
const yourCard = async (board, flips) => (await oracle.advise({ board, flips, level: 6 })).position;

let rating = {};
for (const seed of [1, 2, 3]) {
  const board = deal(["fox", "owl", "bee", "whale", "lemon", "rocket", "crown", "anchor"]);
  const { aim } = await oracle.forecast({ board, ratings: [rating, null], bots: [{ player: 1, level: 5 }], aim: 0.5 });
  const { level } = aim;
  const flips = [];
  let game;
  do {
    flips.push(await yourCard(board, flips));
    flips.push(await yourCard(board, flips));
    game = await oracle.play({ board, flips, bots: [{ player: 1, level }], seed });
    flips.push(...game.played.map((flip) => flip.position));
  } while (!game.finished);
  console.log(`Level ${level}. Scores: [${game.state.scores}], winners: [${game.winners}]`);
  rating = await oracle.rate({ rating, games: [{ board, flips }] });
}
