import { byId, notify } from "./dom.js";
import { Game } from "./game.js";
import { address, readAddress, submitToAddress } from "./options.js";
import { showStrategy } from "./strategy.js";

function play(form) {
  const options = readAddress(form);
  options.seed ||= String(Math.floor(Math.random() * 1e6));
  history.replaceState(null, "", address(options));
  byId("same-deal").href = address(options);
  submitToAddress(form);

  const { mode, goal, first, reveal, seed } = form.elements;
  seed.value = ""; // "Deal" means a new board, unless a seed is typed.
  mode.onchange = () => {
    goal.disabled = mode.value === "solo";
    first.disabled = mode.value !== "bot";
  };
  mode.onchange();
  return new Game(options, () => Number(reveal.validity.valid ? reveal.value : options.reveal)).play();
}

function strategy(form) {
  const options = readAddress(form);
  submitToAddress(form, { view: "strategy" });

  const { objective, lead } = form.elements;
  objective.onchange = () => (lead.disabled = objective.value !== "win");
  objective.onchange();
  if (lead.disabled && Number(options.lead)) notify("problem", "The lead counts only when playing to win.");
  return showStrategy(lead.disabled ? { ...options, lead: "" } : options);
}

async function main() {
  const asked = new URLSearchParams(location.search).get("view")?.toLowerCase() ?? "play";
  const view = asked === "strategy" ? asked : "play";
  byId(view).hidden = false;
  document.querySelector(`[data-view=${view}]`).setAttribute("aria-current", "page");
  const running = { play, strategy }[view](byId(`${view}-form`));
  if (asked !== view) notify("problem", `In the address, view must be play or strategy, not “${asked.slice(0, 40)}”.`);
  await running;
}

main().catch((error) => notify("problem", error.message));
