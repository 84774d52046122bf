// The button that holds a game between bots.

import { byId, next } from "./dom.js";
import { YOU } from "./seats.js";

const button = byId("pause");

export function offerPause({ names, progress, save }) {
  const set = (paused) => {
    progress.paused = paused;
    button.textContent = paused ? "Go on" : "Pause";
  };
  button.hidden = names.includes(YOU);
  button.onclick = () => {
    set(!progress.paused);
    save();
    const status = byId("status").textContent.replace(/^Paused\. ?/, "");
    byId("status").textContent = progress.paused ? `Paused. ${status}` : status;
  };
  set(!button.hidden && progress.paused === true);
}

export async function whilePaused({ progress, signal }) {
  while (progress.paused && !signal.aborted) await next(button, "click");
}
