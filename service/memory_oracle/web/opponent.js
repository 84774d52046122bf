// The button that deals the next game against the bot that makes it even.

import { ask } from "./api.js";
import { deal } from "./decks.js";
import { formValues } from "./options.js";
import { levelsOf, seats } from "./seats.js";

const ONE_BOT = { mode: "bot", players: 2, M: "" };
/** The fields of the form that can make a game more or less even. */
const THAT_MATTER = ["deck", "together", "first"];

/** Returns a function to tell it the player's level, or null. `play` is given the form's new values. */
export function offerOpponent(form, play) {
  let yourLevel = null;
  let asking;

  function show(level) {
    for (const button of document.querySelectorAll(".matched-bot")) {
      button.hidden = level === null;
      button.textContent = `Play a level ${level} bot`;
      button.onclick = () => play({ ...ONE_BOT, level, seed: "" });
    }
  }

  async function find() {
    asking?.abort();
    asking = new AbortController();
    if (yourLevel === null) return;
    const options = { ...formValues(form), ...ONE_BOT, level: 0 };
    const { names, bots } = seats(options);
    const { rules, board } = deal(options.deck, 0, Boolean(options.together));
    const request = { ...rules, board, bots, levels: levelsOf(names, yourLevel), aim: 0.5 };
    const { aim } = await ask("forecast", request, { signal: asking.signal, quiet: true });
    show(aim.level && Number(aim.level.toFixed(1)));
  }

  form.addEventListener("change", ({ target }) => THAT_MATTER.includes(target.name) && find().catch(() => {}));
  return (level) => {
    yourLevel = level;
    show(null);
    find().catch(() => {});
  };
}

/** The form lists whole levels, and an even game may need one between them. */
export function listLevel(select, level) {
  const listed = [...select.options];
  if (!/^\d\.\d{1,2}$/.test(level) || listed.some((option) => option.value === String(level))) return;
  select.add(new Option(level, level), listed.find((option) => Number(option.value) > level));
}
