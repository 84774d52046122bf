// Two bots play picture pairs over REST: node examples/fetch_game.mjs [URL]

const url = process.argv[2] ?? "http://127.0.0.1:8000";
const memory = [3, 7]; // Each bot's strength.

async function ask(operation, body) {
  const reply = await fetch(`${url}/v1/${operation}`, { method: "POST", body: JSON.stringify(body) });
  if (reply.status === 503) {
    await new Promise((wake) => setTimeout(wake, 1000 * reply.headers.get("Retry-After")));
    return ask(operation, body);
  }
  const answer = await reply.json();
  if (!reply.ok) throw new Error(answer.detail);
  return answer;
}

const pictures = ["fox", "owl", "bee", "whale", "lemon", "rocket", "crown", "anchor"];
const board = [];
for (const card of [...pictures, ...pictures]) {
  board.splice(Math.floor(Math.random() * (board.length + 1)), 0, card);
}
const game = { board, flips: [] };

let verdict = await ask("validate", game);
while (!verdict.finished) {
  const advice = await ask("advise", { ...game, M: memory[verdict.state.player] });
  console.log(`Bot ${advice.player} turns ${board[advice.position]} (${advice.reason})`);
  game.flips.push(advice.position);
  verdict = await ask("validate", game);
}
console.log(`Scores: [${verdict.state.scores}], winners: [${verdict.winners}]`);
