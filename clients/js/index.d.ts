import type { components, operations } from "./schema.js";

export type { components, operations, paths } from "./schema.js";

type Schemas = components["schemas"];
type Query<Name extends "move" | "table"> = Omit<operations[Name]["parameters"]["query"], "format">;
type Seeded<Request> = Omit<Request, "seed"> & { seed?: number | bigint | null };

export type PlayRequest = Schemas["PlayRequest"];
export type PlayAnswer = Schemas["PlayAnswer"];
export type ForecastRequest = Schemas["ForecastRequest"];
export type ForecastAnswer = Schemas["ForecastAnswer"];
export type ValidateRequest = Schemas["ValidateRequest"];
export type ValidateAnswer = Schemas["ValidateAnswer"];
export type AdviseRequest = Schemas["AdviseRequest"];
export type AdviseAnswer = Schemas["AdviseAnswer"];
export type ReviewRequest = Schemas["ReviewRequest"];
export type ReviewAnswer = Schemas["ReviewAnswer"];
export type ParRequest = Schemas["ParRequest"];
export type ParAnswer = Schemas["ParAnswer"];
export type RateRequest = Schemas["RateRequest"];
export type RateAnswer = Schemas["RateAnswer"];
export type SimulationRequest = operations["create_simulation"]["requestBody"]["content"]["application/json"];
export type Simulation = Schemas["Simulation"];
export type Rating = Schemas["Rating"];
export type Bot = Schemas["Bot"];
export type Flip = Schemas["Flip"];
export type State = Schemas["State"];

/** Give them to the constructor for every call, or to one call. */
export interface Options {
  apiKey?: string;
  signal?: AbortSignal;
  /** How long to keep asking again while the server sends `Retry-After`. Default: 60,000. */
  maxWaitMs?: number;
  /** How long one request may take. Default: 30,000. */
  timeoutMs?: number;
}

/** A null time counts as left out. */
type Given = Omit<Options, "maxWaitMs" | "timeoutMs"> & { maxWaitMs?: number | null; timeoutMs?: number | null };

/** Each method takes the REST body or query, and resolves to the answer or rejects with an OracleError. */
export class Oracle {
  /** `url` is where the service is, such as "http://localhost:8000". */
  constructor(url: string | { href: string }, options?: Given);
  /** Referees a game, then plays for its bots until a person is on. */
  play(body: Seeded<PlayRequest>, options?: Given): Promise<PlayAnswer>;
  /** Who will win from here, and in how many attempts, between players who forget. */
  forecast(body: Seeded<ForecastRequest>, options?: Given): Promise<ForecastAnswer>;
  /** Whether a game's flips are legal. An illegal flip is an answer, not an error. */
  validate(body: Seeded<ValidateRequest>, options?: Given): Promise<ValidateAnswer>;
  /** The next card to turn. */
  advise(body: Seeded<AdviseRequest>, options?: Given): Promise<AdviseAnswer>;
  /** What each mistake cost. */
  review(body: Seeded<ReviewRequest>, options?: Given): Promise<ReviewAnswer>;
  /** How many attempts a board takes, for a player alone. */
  par(body: ParRequest, options?: Given): Promise<ParAnswer>;
  /** A player's rating after up to 200 more games, and their luck. The whole answer will do as a rating. */
  rate(body: Omit<RateRequest, "games"> & { games?: Seeded<Schemas["RatedGame"]>[] }, options?: Given): Promise<RateAnswer>;
  /** The best move with n pairs on the table and k cards in memory. */
  move(query: Query<"move">, options?: Given): Promise<Schemas["MoveAnswer"]>;
  /** The best move of every position up to n pairs. */
  table(query: Query<"table">, options?: Given): Promise<Schemas["TableAnswer"]>;
  /** Starts many games, under any rules and between any players. */
  createSimulation(body: Seeded<SimulationRequest>, options?: Given): Promise<Simulation>;
  /** A simulation's progress and result. */
  getSimulation(simulation: { id: string }, options?: Given): Promise<Simulation>;
}

/**
 * Scores each of a par's `samples`, and gives by percentage the least score that this share of games stays within.
 * A game has a letter for each attempt: `+` a match, `-` a miss on new cards, `x` a miss with a card seen before.
 * `percents` defaults to those of the par's own `percentiles`.
 */
export function scorePercentiles(
  par: Pick<ParAnswer, "samples">,
  score: (game: string) => number,
  percents?: readonly number[],
): Record<number, number>;

export class OracleError extends Error {
  /** The service's code, or one of the client's four. `bad_response` is, say, a proxy's HTML page. */
  readonly code: Schemas["Problem"]["code"] | "network" | "timeout" | "aborted" | "bad_response";
  /** The field at fault, such as "flips[3].card". */
  readonly field: string | null;
  /** For people: the field, the cause and the cure. */
  readonly detail: string;
  /** The HTTP status, if there was a reply. */
  readonly status: number | null;
  /** When to ask again, if the server said so. */
  readonly retryAfterMs: number | null;
}
