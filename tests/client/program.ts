// What a user of the package writes. It must compile strictly, and then play a game.

import { Oracle, OracleError, type paths, type PlayAnswer, type State } from "memory-oracle-client";
import createClient from "openapi-fetch";

export async function play(url: string, apiKey: string): Promise<number[]> {
  const oracle = new Oracle(url, { apiKey });
  const board = ["fox", "owl", "bee", "owl", "fox", "bee"];
  let start: State = (await oracle.validate({ board })).state;
  let game: PlayAnswer;
  do {
    const { position } = await oracle.advise({ board, start, M: "inf", passing: "never" });
    game = await oracle.play({ board, start, flips: [position], bots: [{ player: 1, level: 4 }] });
    start = game.state;
  } while (!game.finished);

  const review = await oracle.review({ board, flips: [0, { position: 1 }, { event: "skip" }] });
  const simulation = await oracle.createSimulation({ n: 4, games: 10, players: [{ level: 3 }, {}] });
  return [
    start.scores.reduce((sum, score) => sum + score),
    review.flips.length,
    (await oracle.move({ n: 26, k: 5, M: 7 })).move,
    (await oracle.table({ n: 1 })).rows.length,
    (await oracle.getSimulation(simulation)).request.games,
    (await oracle.par({ board, preview: true })).mean ?? 0,
    (await oracle.rate({ games: [{ board, flips: [{ event: "show" }, 0, 4] }] })).recalled,
  ];
}

/** The same OpenAPI document through openapi-fetch, at its default options. */
export async function playerOn(baseUrl: string, apiKey: string): Promise<number | undefined> {
  const client = createClient<paths>({ baseUrl, headers: { "x-api-key": apiKey } });
  const board = ["a", "b", "a", "b"];
  const first = await client.POST("/v1/validate", { body: { board, flips: [0], turn: [1] } });
  if (!first.data) throw new Error(first.error.detail);
  const player: number = first.data.state.player;
  await client.GET("/v1/move", { params: { query: { n: 3, k: player } } });
  return (await client.POST("/v1/advise", { body: { board, start: first.data.state } })).data?.player;
}

export function otherSpellings(oracle: Oracle): void {
  void oracle.advise({ board: [[1, null], ["a", 1]], sides: [[0, null], [1, 1]], duds: [7], M: "inf", seed: 1n }, { timeoutMs: null });
}

export function mistakes(oracle: Oracle, error: OracleError): void {
  // @ts-expect-error: a misspelt choice
  void oracle.advise({ size: 4, passing: "nevr" });
  // @ts-expect-error: a misspelt field
  void oracle.play({ board: [1, 1], bot: [] });
  // @ts-expect-error: a bot needs its player
  void oracle.play({ board: [1, 1], bots: [{ level: 4 }] });
  // @ts-expect-error: there is no such code
  void (error.code === "table_pendng");
}
