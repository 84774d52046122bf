// Calls the oracle through its client. A call says when it is slow, and goes on trying.

import { Oracle } from "./client.js";
import { byId, focusTheView, next, sleep } from "./dom.js";
import { stored } from "./storage.js";

export const SLOW_MS = 1200;
/** The server may hold a request for 25 s while it solves a table. */
const FIRST_TIMEOUT_MS = 30_000;
const RETRY_SECONDS = 2;
const SOLVING_SECONDS = 60;
const SLOW = "Waiting for the server. This can take up to half a minute.";

const oracle = new Oracle(new URL(".", document.baseURI), { maxWaitMs: 0 });
const waiting = new Map();
const retryButton = byId("retry");
// A longer key would get no answer from the server at all, not even a refusal.
let apiKey = String(stored("sessionStorage", "key") ?? "").slice(0, byId("key-field").maxLength);
let keyEntered = null;

/**
 * Resolves to the answer. Rejects only if the request is refused, or `signal` is aborted.
 * A `quiet` call is one that nobody waits for, so it shows no sign.
 */
export async function ask(operation, request, { signal, quiet = false } = {}) {
  const started = Date.now();
  const say = (message, mayRetry = false) => quiet || showWaiting(waiting.set(request, { message, mayRetry }));
  const slow = setTimeout(() => waiting.has(request) || say(SLOW), SLOW_MS);
  try {
    for (let timeoutMs = FIRST_TIMEOUT_MS; ; ) {
      const sentKey = apiKey;
      try {
        return await oracle[operation](request, { apiKey, signal, timeoutMs });
      } catch (error) {
        if (error.code === "unauthorized") {
          clearTimeout(slow);
          if (apiKey === sentKey) await (keyEntered ??= askForKey());
          continue;
        }
        const refused = error.status >= 400 && error.status < 500 && error.code !== "bad_response";
        if (refused || error.code === "aborted") throw error;
        // On a slow link, a large answer needs longer.
        if (error.code === "timeout") timeoutMs *= 2;
        say(inPlainWords(error, Math.round((Date.now() - started) / 1000)), error.code !== "table_pending");
        await Promise.race([sleep(RETRY_SECONDS), next(retryButton, "click")]);
      }
    }
  } finally {
    clearTimeout(slow);
    waiting.delete(request);
    showWaiting();
  }
}

function inPlainWords({ code, status }, seconds) {
  // A proxy answers 502 or 504 for a server that is down.
  if (["network", "timeout"].includes(code) || [502, 504].includes(status)) return "The server is not answering. Trying again…";
  if (code !== "table_pending") return "The server had a problem. Trying again…";
  return seconds < SOLVING_SECONDS
    ? `The oracle is working out this kind of game for the first time. That takes up to half a minute (${seconds} s so far).`
    : "Working out this kind of game is taking too long. Keep waiting, or deal a game with other settings.";
}

function showWaiting() {
  const [latest] = [...waiting.values()].reverse();
  if (!latest?.mayRetry && document.activeElement === retryButton) focusTheView();
  byId("waiting").hidden = !latest;
  byId("waiting-text").textContent = latest?.message ?? "";
  retryButton.hidden = !latest?.mayRetry;
}

async function askForKey() {
  const [dialog, field] = [byId("key"), byId("key-field")];
  byId("key-text").textContent = apiKey ? "That API key was refused. Try another" : "This server needs an API key";
  field.value = "";
  // Nothing works without a key, so Escape only opens it again.
  for (dialog.returnValue = ""; !dialog.returnValue; await next(dialog, "close")) dialog.showModal();
  apiKey = field.value.trim();
  stored("sessionStorage", "key", apiKey);
  keyEntered = null;
  if (!document.activeElement.closest("main")) focusTheView();
}
