import { byId, element } from "./dom.js";

const MOST_FLIPS = 8;
const UNITS = { margin: "pairs", win: "in P(win) − P(loss)", solo: "attempts" };

/** Playing on at a stalemate was agreed to, so the flips in `stalemates` are not held against anyone. */
export function showReview({ objective, flips, totals }, names, capacity, stalemates) {
  const counted = flips.map((flip, index) => ({ ...flip, number: index + 1 })).filter((_, index) => !stalemates.has(index));
  const memory = capacity === "inf" ? "perfect recall" : `a memory of ${capacity}`;
  byId("review-basis").textContent = `Each flip against the best play with ${memory}, luck set aside.${stalemates.size ? " Playing on at a stalemate is not counted." : ""}`;

  byId("review-totals").replaceChildren(
    ...totals.map(({ player, flips_judged: judged, pairs_overlooked: overlooked }) => {
      const cost = counted.reduce((sum, flip) => sum + (flip.player === player ? flip.cost : 0), 0);
      const faults = [];
      if (cost) faults.push(`gave away ${cost.toFixed(2)} ${UNITS[objective]}`);
      if (overlooked) faults.push(`overlooked a known pair ${overlooked === 1 ? "once" : `${overlooked} times`}`);
      const verdict = faults.join(", and ") || (judged ? "played perfectly" : "overlooked no pair");
      return element("li", element("b", names[player]), ` ${verdict}.`);
    }),
  );

  const costliest = counted
    .filter((flip) => flip.comment)
    .sort((a, b) => b.cost - a.cost)
    .slice(0, MOST_FLIPS);
  byId("review-flips").hidden = !costliest.length;
  byId("review-flips").tBodies[0].replaceChildren(
    ...costliest.map(({ number, player, cost, comment }) => {
      const cells = [String(number), names[player], cost?.toFixed(2) ?? "–", comment];
      return element("tr", ...cells.map((cell) => element("td", cell)));
    }),
  );
  byId("review").hidden = false;
  if (!document.activeElement.form) byId("review-title").focus();
}
