// "How to play", for the game that is on the table.

import { byId, element } from "./dom.js";

const ATTEMPTS = {
  triples: "Turn up to three cards. The first that differs ends the attempt.",
  standard: "Turn two cards. They match by rank, whatever their suits.",
  pairs: "Turn two cards.",
};

export function showRules({ deck, alone }) {
  const rules = [
    ATTEMPTS[deck.name] ?? ATTEMPTS.pairs,
    `If ${deck.name === "triples" ? "all three" : "they"} match, keep them${alone ? "" : " and go again"}.`,
    alone ? "Clear the board in as few attempts as you can." : "If not, your turn ends. Most matches wins.",
  ];
  byId("rules-list").replaceChildren(...rules.map((rule) => element("li", rule)));
}
