// The button that holds a game between bots.

import { byId, next } from "./dom.js";

const button = byId("pause");
let paused = false;

function set(value) {
  paused = value;
  button.textContent = paused ? "Go on" : "Pause";
}

export function offerPause(offered) {
  set(false);
  button.hidden = !offered;
}

export async function whilePaused() {
  while (paused) await next(button, "click");
}

button.onclick = () => set(!paused);
