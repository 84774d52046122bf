// The play view: its form, its address, and the game that survives a reload.

import { byId, report } from "./dom.js";
import { Game } from "./game.js";
import { listLevel, offerOpponent } from "./opponent.js";
import { address, check, disable, inAddress, onSubmit, readAddress, reportAddress } from "./options.js";
import { showRating } from "./rating.js";
import { latestGame, savedGame, saveGame } from "./saved.js";
import { stored } from "./storage.js";

const REPLACE = "You have played this deal before. Start it again, in place of the saved game?";

export function showPlay(form) {
  const fields = form.elements;
  let options, game, revealBefore;

  /** A new seed is drawn unless one is given. `goesOn` says whether to resume a saved game of that deal. */
  function start(values, goesOn) {
    options = inForce({ ...values, seed: values.seed || String(Math.floor(Math.random() * 1e6)) });
    const deal = address({ ...options, reveal: "" });
    const saved = savedGame(deal)?.progress;
    game?.end();
    game = new Game(options, {
      progress: saved && goesOn(saved) ? saved : undefined,
      save: (progress) => saveGame({ deal, reveal: options.reveal, progress }),
      revealSeconds: () => Number(options.reveal),
    });
    showAddress();
    fields.seed.value = "";
    game.play().catch((error) => error.code === "aborted" || report(`The game cannot go on: ${error.message}`));
  }

  function showAddress() {
    history.replaceState(null, "", address(options));
    byId("same-deal").href = address(options);
    byId("copied").textContent = "";
  }

  // The reveal applies at once, so Enter in its field must not deal a new game.
  fields.reveal.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  fields.reveal.addEventListener("focus", () => (revealBefore = options.reveal));
  fields.reveal.addEventListener("input", () => {
    // On the way to a refused 99 comes a 9, which must not stay in force.
    options.reveal = check(fields.reveal) ? fields.reveal.value : revealBefore;
    showAddress();
    game.save();
  });
  byId("same-deal").onclick = copyLink;
  onSubmit(form, (values) => {
    // Each deal has its own place in the history, and Back returns to the last.
    history.pushState(null, "", location.href);
    start(values, (saved) => saved.flips.length && !confirm(REPLACE));
    game.board.focus();
  });
  addEventListener("popstate", () => location.reload());
  const tellRating = offerOpponent(form, (values) => {
    listLevel(fields.level, values.level);
    for (const [name, value] of Object.entries(values)) fields[name].value = value;
    disableUnused(form);
    form.requestSubmit();
  });

  const latest = latestGame();
  const comesBack = !location.search && latest && !latest.progress.over;
  const query = comesBack ? `${latest.deal}&reveal=${Number(latest.reveal ?? fields.reveal.value)}` : location.search;
  listLevel(fields.level, inAddress("level", query));
  const values = readAddress(form, query);
  showRating(tellRating);
  for (const [name, why] of Object.entries(unused(values))) {
    if (inAddress(name)) reportAddress(fields[name], `is not used, since ${why}.`);
  }
  byId("more").open ||= [...byId("more").querySelectorAll("select")].some((select) => select.selectedIndex > 0);
  form.addEventListener("change", () => disableUnused(form));
  disableUnused(form);
  byId("rules").open = !stored("localStorage", "visited");
  stored("localStorage", "visited", true);
  // A link to a deal that was played to its end deals it again.
  const byLink = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  start(values, (saved) => !(byLink && saved.over));
}

/** The options that mean nothing beside these, each with the reason. */
function unused({ mode, M }) {
  if (mode === "solo") return Object.fromEntries(["level", "M", "players", "goal", "first"].map((name) => [name, "you play alone"]));
  return { ...(M ? { level: "M is set" } : { goal: "M is not set" }), ...(mode === "watch" && { first: "only bots play" }) };
}

function inForce(values) {
  return { ...values, ...Object.fromEntries(Object.keys(unused(values)).map((name) => [name, ""])) };
}

function disableUnused({ elements }) {
  const reasons = unused({ mode: elements.mode.value, M: elements.M.value });
  for (const control of elements) disable(control, control.name in reasons);
}

async function copyLink(event) {
  event.preventDefault();
  const link = event.target.href;
  try {
    await navigator.clipboard.writeText(link);
    byId("copied").textContent = "Copied.";
  } catch {
    // Pages on plain HTTP have no clipboard.
    byId("copied").textContent = link;
    getSelection().selectAllChildren(byId("copied"));
    if (document.execCommand("copy")) byId("copied").textContent = "Copied.";
  }
}
