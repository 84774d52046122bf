// A client for Memory Oracle's REST API. It uses only what browsers, Node and React Native all have.
// Its syntax is ES2020, since React Native before 0.73 cannot build some of what came later.

const DEFAULTS = { maxWaitMs: 60000, timeoutMs: 30000 };
const PERCENTS = [1, 5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 99];
const LEAST_WAIT_MS = 100;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export class OracleError extends Error {
  constructor({ code, detail, field = null, status = null, retryAfterMs = null, cause }) {
    super(detail, { cause });
    Object.assign(this, { name: "OracleError", code, detail, field, status, retryAfterMs });
  }
}

export class Oracle {
  constructor(url, defaults) {
    const root = String(url).replace(/\/+$/, "");
    const call = async (path, body, options) =>
      sendPatiently(`${root}/v1/${path}`, body && toJson(body), { ...DEFAULTS, ...given(defaults), ...given(options) });

    this.play = (body, options) => call("play", body, options);
    this.forecast = (body, options) => call("forecast", body, options);
    this.validate = (body, options) => call("validate", body, options);
    this.advise = (body, options) => call("advise", body, options);
    this.review = (body, options) => call("review", body, options);
    this.par = (body, options) => call("par", body, options);
    this.rate = (body, options) => call("rate", body, options);
    this.move = (query, options) => call(`move?${queryString(query)}`, undefined, options);
    this.table = (query, options) => call(`table?${queryString(query)}`, undefined, options);
    this.createSimulation = (body, options) => call("simulations", body, options);
    this.getSimulation = ({ id }, options) => call(`simulations/${encodeURIComponent(id)}`, undefined, options);
  }
}

/** Scores each of a par's `samples`. Gives the least score that each share of games stays within. */
export function scorePercentiles({ samples }, score, percents = PERCENTS) {
  if (!samples?.length) throw new TypeError("this par has no samples; ask for it with samples: 1000");
  const scores = samples.map((game) => {
    const points = score(game);
    if (!Number.isFinite(points)) throw new TypeError(`the score of ${game} is ${points}; return a finite number`);
    return points;
  });
  scores.sort((a, b) => a - b);
  const at = (percent) => {
    if (!(percent >= 0 && percent <= 100)) throw new RangeError(`${percent} is no percentage; give 0 to 100`);
    return scores[Math.max(Math.ceil((percent * scores.length) / 100), 1) - 1];
  };
  return Object.fromEntries(percents.map((percent) => [percent, at(percent)]));
}

function given(options) {
  const isGiven = ([name, value]) => value !== undefined && !(name in DEFAULTS && (value === null || Number.isNaN(value)));
  return Object.fromEntries(Object.entries(options ?? {}).filter(isGiven));
}

/** JSON would send NaN as null, which the server reads as left out: as a level, the perfect bot. */
function toJson(body) {
  const paths = new Map();
  return JSON.stringify(body, function (name, value) {
    const parent = paths.get(this) ?? "";
    const field = Array.isArray(this) ? `${parent}[${name}]` : parent ? `${parent}.${name}` : name;
    if (typeof value === "object") paths.set(value, field);
    const perfectRecall = value === Infinity && name.toUpperCase() === "M";
    if (typeof value === "number" && !Number.isFinite(value) && !perfectRecall) {
      throw new OracleError({ code: "invalid_request", field, detail: `${field}: ${value} does not fit; give a finite number` });
    }
    // The server reads a number from text, and no digit is lost that way.
    return typeof value === "bigint" ? String(value) : value;
  });
}

/** The service keeps no games, so every request is safe to send again. */
async function sendPatiently(url, body, options) {
  const giveUpAt = Date.now() + options.maxWaitMs;
  for (let failedBefore = false; ; ) {
    try {
      return await send(url, body, options);
    } catch (error) {
      // A server may close a kept-alive connection just as a call sets out on it.
      const again = error.code === "network" && !failedBefore;
      failedBefore = error.code === "network";
      if (again) continue;
      if (error.retryAfterMs == null || Date.now() + error.retryAfterMs > giveUpAt) throw error;
      await sleep(error.retryAfterMs, options.signal);
    }
  }
}

async function send(url, body, { apiKey, signal, timeoutMs }) {
  if (signal?.aborted) throw aborted(signal);
  const headers = apiKey ? { authorization: `Bearer ${inAscii(apiKey)}` } : {};
  const post = body && { method: "POST", body };
  if (post) headers["content-type"] = "application/json";

  const request = new AbortController();
  const stop = () => request.abort();
  const timer = setTimeout(stop, Math.min(timeoutMs, LONGEST_TIMER_MS));
  signal?.addEventListener("abort", stop);
  let reply, text;
  try {
    reply = await fetch(url, { ...post, headers, signal: request.signal });
    text = await reply.text();
  } catch (cause) {
    if (signal?.aborted) throw aborted(signal);
    throw request.signal.aborted
      ? new OracleError({ code: "timeout", detail: `the server gave no answer within ${timeoutMs} ms`, cause })
      : new OracleError({ code: "network", detail: `the server cannot be reached: ${cause.message}`, cause });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  }
  return read(reply, text);
}

/** Browsers and React Native write other letters in a header differently, so the server decodes these. */
function inAscii(key) {
  return /^[ -~]*$/.test(key) ? key : encodeURIComponent(key);
}

function read(reply, text) {
  const { ok, status } = reply;
  const answer = parsed(text);
  if (ok && answer && typeof answer === "object") return answer;
  const { code, field, detail } =
    typeof answer?.code === "string" && typeof answer.detail === "string"
      ? answer
      : { code: "bad_response", detail: `this HTTP ${status} is not the oracle's answer; check the URL and any proxy` };
  throw new OracleError({ code, field, detail, status, retryAfterMs: retryAfterMs(reply) });
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** The header holds seconds, or from some proxies a date. */
function retryAfterMs({ status, headers }) {
  const header = [429, 503].includes(status) && headers.get("retry-after");
  if (!header) return null;
  const wait = Number.isNaN(Number(header)) ? Date.parse(header) - Date.now() : 1000 * header;
  return Number.isNaN(wait) ? null : Math.max(wait, LEAST_WAIT_MS);
}

/** Ends early on an abort, which the next try then reports. */
function sleep(ms, signal) {
  return new Promise((resolve) => {
    const timer = setTimeout(wake, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", wake);
    function wake() {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    }
  });
}

function aborted(signal) {
  return new OracleError({ code: "aborted", detail: "the call was aborted", cause: signal.reason });
}

function queryString(query) {
  return Object.entries(query)
    .filter(([, value]) => value != null)
    .map((pair) => pair.map(encodeURIComponent).join("="))
    .join("&");
}
