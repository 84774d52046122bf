// "How to play", for the game that is on the table.

import { byId, element } from "./dom.js";

function attempt({ name, rules }) {
  if (rules.together) return `Choose ${name === "triples" ? "three" : "two"} cards, which are then turned together. A second tap takes a choice back.`;
  return name === "triples" ? "Turn up to three cards. The first that differs ends the attempt." : "Turn two cards.";
}

export function showRules({ deck, alone }) {
  const rules = [
    attempt(deck) + (deck.name === "standard" ? " Cards match by rank, whatever their suits." : ""),
    `If ${deck.name === "triples" ? "all three" : "they"} match, keep them${alone ? "" : " and go again"}.`,
    alone ? "Clear the board in as few attempts as you can." : "If not, your turn ends. Most matches wins.",
    !alone && "If a bot passes, you may stop at that score: a stalemate.",
  ].filter(Boolean);
  byId("rules-list").replaceChildren(...rules.map((rule) => element("li", rule)));
}
