// The public REST API. A call goes on trying until it has an answer or a refusal.

import { byId, notify, sleep } from "./dom.js";

const TIMEOUT_MS = 20_000;
const RETRY_SECONDS = 2;

export const validate = (game) => post("v1/validate", game);
export const advise = (game) => post("v1/advise", game);
export const review = (game) => post("v1/review", game);
export const table = (query) => call(`v1/table?${new URLSearchParams(query)}`);

const post = (path, body) => call(path, { method: "POST", body: JSON.stringify(body) });

async function call(path, options) {
  for (;;) {
    const { reply, body } = await attempt(path, options);
    if (reply?.status === 401) {
      await askForKey();
    } else if (reply && reply.status <= 500) {
      notify("waiting", null);
      if (!reply.ok) throw new Error(body.detail);
      return body;
    } else {
      notify("waiting", reply ? `Waiting: ${body.detail}` : "The server is not answering. Trying again…");
      await sleep(Number(reply?.headers.get("retry-after")) || RETRY_SECONDS);
    }
  }
}

async function attempt(path, options) {
  const key = sessionStorage.getItem("key");
  const headers = key ? { "x-api-key": key } : {};
  try {
    const reply = await fetch(path, { ...options, headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
    return { reply, body: await reply.json() };
  } catch {
    return {};
  }
}

async function askForKey() {
  const form = byId("key");
  notify("problem", sessionStorage.getItem("key") && "That key was refused.");
  form.hidden = false;
  await new Promise((entered) => {
    form.onsubmit = (event) => entered(event.preventDefault());
  });
  // A header cannot hold other characters.
  sessionStorage.setItem("key", form.elements.key.value.replace(/[^ -~]/g, "?"));
  form.hidden = true;
  notify("problem", null);
}
