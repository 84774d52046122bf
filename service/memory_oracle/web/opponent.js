// The button that deals the next game against the bot that makes it even.

import { ask } from "./api.js";
import { deal } from "./decks.js";
import { formValues } from "./options.js";
import { ratingsOf, seats } from "./seats.js";

const ONE_BOT = { mode: "bot", players: 2, M: "" };
/** The fields of the form that can make a game more or less even. */
const THAT_MATTER = ["deck", "together", "first"];

/** Returns a function to tell it the player's rating, or null. `play` is given the form's new values. */
export function offerOpponent(form, play) {
  let yours = null;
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
    if (yours === null) return;
    const options = { ...formValues(form), ...ONE_BOT, level: 0 };
    const { names, bots } = seats(options);
    const { rules, board } = deal(options.deck, 0, Boolean(options.together));
    const request = { ...rules, board, bots, ratings: ratingsOf(names, yours), aim: 0.5 };
    const { aim, basis } = await ask("forecast", request, { signal: asking.signal, quiet: true });
    // Level 9 is too weak, and level 10 could not be tried. It is the only stronger one.
    if (aim.level === null && basis === "approximate") return show(10);
    show(aim.level && Number(aim.level.toFixed(1)));
  }

  form.addEventListener("change", ({ target }) => THAT_MATTER.includes(target.name) && find().catch(() => {}));
  return (rating) => {
    yours = rating;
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
