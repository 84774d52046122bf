// Run by test_package.py, beside the installed package and the compiled program.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { Oracle, OracleError, scorePercentiles } from "memory-oracle-client";
import { play, playerOn } from "./program.js";

const { ORACLE_URL: url, ORACLE_KEY: apiKey } = process.env;
const GAME = { size: 4 };
const PENDING = JSON.stringify({ code: "table_pending", detail: "soon", field: null });

async function serving(t, handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return { server, oracle: new Oracle(`http://127.0.0.1:${server.address().port}/`) };
}

const fails = (call, expected) => assert.rejects(call, (error) => {
  assert.ok(error instanceof OracleError);
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((name) => [name, error[name]])), expected);
  return true;
});

test("a whole game, and every other operation", async () => {
  assert.deepEqual(await play(url, apiKey), [3, 2, 1, 2, 10, 3, 1]);
  assert.equal(await playerOn(url, apiKey), 1);
});

test("scores have the percentiles that par gives for attempts", async () => {
  const oracle = new Oracle(url, { apiKey });
  const par = await oracle.par({ size: 16, samples: 1000 });
  const attempts = scorePercentiles(par, (game) => game.length);
  assert.deepEqual(Object.keys(attempts).map(Number), par.percentiles.map((each) => each.percent));
  for (const each of par.percentiles) assert.ok(Math.abs(attempts[each.percent] - each.attempts) <= 1);

  const samples = ["-".repeat(10), "-".repeat(9), "-", "--"];
  assert.deepEqual(scorePercentiles({ samples }, (game) => game.length, [0, 25, 26, 75, 100]), { 0: 1, 25: 1, 26: 2, 75: 9, 100: 10 });
  assert.throws(() => scorePercentiles({ samples }, () => undefined), /finite number/);
  assert.throws(() => scorePercentiles({ samples }, () => 1, [101]), /no percentage/);
  assert.throws(() => scorePercentiles({}, () => 1), /has no samples/);
});

test("a rating is kept from game to game, and the whole answer of rate may be passed back", async () => {
  const oracle = new Oracle(url, { apiKey });
  const games = [{ size: 16, players: 1, attempts: 14 }];
  const first = await oracle.rate({ games });
  const rating = await oracle.rate({ rating: first, games });
  assert.ok(rating.high - rating.low < first.high - first.low);
  const { ratings } = await oracle.forecast({ size: 16, ratings: [rating, null] });
  assert.deepEqual(ratings[0], { level: rating.level, low: rating.low, high: rating.high });
  assert.ok((await oracle.par({ size: 16, rating })).mean < (await oracle.par({ size: 16, level: 5 })).mean);
});

test("a key is sent in ASCII, which every platform writes alike", async (t) => {
  const { oracle } = await serving(t, ({ headers }, reply) => reply.end(JSON.stringify(headers)));
  assert.equal((await oracle.validate(GAME, { apiKey: "clé 5%" })).authorization, "Bearer cl%C3%A9%205%25");
  assert.equal((await oracle.validate(GAME, { apiKey: "a+b/5%=" })).authorization, "Bearer a+b/5%=");
});

test("a refusal has the problem's fields", async () => {
  await fails(new Oracle(url).validate(GAME), { code: "unauthorized", status: 401 });
  const detail = "size: 1 is too small; give 2 or more";
  await fails(new Oracle(url, { apiKey }).validate({ size: 1 }), { code: "invalid_request", field: "size", detail });
});

test("Retry-After is waited out, within the limit", async (t) => {
  let calls = 0;
  const { oracle } = await serving(t, (_, reply) =>
    ++calls % 3 ? reply.writeHead(503, { "retry-after": "0" }).end(PENDING) : reply.end('{"legal": true}'));
  assert.deepEqual(await oracle.validate(GAME), { legal: true });
  await fails(oracle.validate(GAME, { maxWaitMs: 0 }), { code: "table_pending" });
  assert.equal(calls, 4);
});

test("a proxy's page, a silent server and a lost one", async (t) => {
  for (const status of [200, 502]) {
    const { oracle } = await serving(t, (_, reply) => reply.writeHead(status).end("<html>"));
    await fails(oracle.validate(GAME), { code: "bad_response", status });
  }
  const { oracle, server } = await serving(t, () => {});
  await fails(oracle.validate(GAME, { timeoutMs: 50 }), { code: "timeout" });
  server.close().closeAllConnections();
  await fails(oracle.validate(GAME), { code: "network" });
});

test("an abort ends a request, and a wait", async (t) => {
  for (const handle of [() => {}, (_, reply) => reply.writeHead(503, { "retry-after": "50" }).end(PENDING)]) {
    const { oracle } = await serving(t, handle);
    await fails(oracle.validate(GAME, { signal: AbortSignal.timeout(200), timeoutMs: Infinity }), { code: "aborted" });
  }
  await fails(new Oracle(url, { signal: AbortSignal.abort() }).validate(GAME, { signal: undefined }), { code: "aborted" });
});

test("NaN is refused wherever it stands, and a BigInt keeps its digits", async () => {
  const oracle = new Oracle(url, { apiKey, timeoutMs: null });
  const board = ["a", "a"];
  await fails(oracle.advise({ board, M: NaN }), { code: "invalid_request", field: "M" });
  await fails(oracle.play({ board, bots: [{ player: 0, level: NaN }] }), { code: "invalid_request", field: "bots[0].level" });
  await fails(oracle.rate({ games: [{ board, flips: [-Infinity] }] }), { field: "games[0].flips[0]" });
  assert.equal((await oracle.advise({ board, M: Infinity }, { timeoutMs: null, maxWaitMs: null })).basis, "solved");
  const ids = [0n, 1n].map((n) => oracle.createSimulation({ n: 1, games: 1, seed: 2n ** 62n + n, players: [{}, {}] }));
  assert.notEqual((await ids[0]).id, (await ids[1]).id);
});

test("a call on a connection that closes is sent again, once", async (t) => {
  let calls = 0;
  const { oracle } = await serving(t, ({ socket }, reply) => (++calls === 2 ? reply.end('{"legal": true}') : socket.destroy()));
  assert.deepEqual(await oracle.validate(GAME), { legal: true });
  await fails(oracle.validate(GAME), { code: "network" });
  assert.equal(calls, 4);
});
