// The move and value tables as heat maps.

import { ask } from "./api.js";
import { byId, count, element, report } from "./dom.js";
import { HeatMap } from "./heatmap.js";
import { address, flag, onSubmit, readAddress, reportAddress } from "./options.js";

const MOVES = [
  { name: "pass", colour: "#d55e00", advice: "Pass: turn two cards that you already know." },
  { name: "one new card", colour: "#56b4e9", advice: "Turn one new card. Take its partner if you know it; otherwise turn a card that you know." },
  { name: "two new cards", colour: "#2b3a55", advice: "Turn a new card. Take its partner if you know it; otherwise turn another new card." },
];
const signed = (value, digits) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(digits)}`;
const GOALS = {
  margin: {
    title: "What it is worth, in pairs ahead",
    short: (value) => signed(value, 2),
    worth: (value) => `Worth ${signed(value, 3)} pairs: what you take from here on, less what your opponent takes, on average.`,
  },
  win: {
    title: "Chance of winning less chance of losing, in points",
    short: (value) => signed(100 * value, 0),
    worth: (value) => `Worth ${signed(100 * value, 1)} percentage points: your chance of winning less your chance of losing.`,
  },
  solo: {
    title: "Attempts still needed",
    short: (value) => value.toFixed(0),
    worth: (value) => `On average, ${value.toFixed(1)} more attempts clear the table.`,
  },
};
const [LOW, MIDDLE, HIGH] = [[184, 69, 46], [238, 231, 216], [23, 96, 82]];
/** The API's limits. */
const [MOST_ROWS, MOST_PAIRS_TO_WIN] = [100_000, 100];

export function showStrategy(form) {
  const { objective, lead } = form.elements;
  const options = readAddress(form);
  objective.onchange = () => (lead.disabled = objective.value !== "win");
  objective.onchange();
  if (lead.disabled && Number(options.lead)) reportAddress(lead, "counts only when the goal is winning. It is not used.");
  for (const [name, most, why] of beyondLimits(options)) {
    reportAddress(form.elements[name], `can be at most ${most} ${why}. That is shown instead.`);
    form.elements[name].value = most;
  }
  onSubmit(form, (values) => {
    const faults = [...beyondLimits(values)];
    for (const [name, most, why] of faults) flag(form.elements[name], `This can be at most ${most} ${why}.`);
    if (faults.length) form.elements[faults[0][0]].focus();
    else location.assign(addressOf(values));
  });
  showMaps(form, options).catch((error) => report(`The maps cannot be shown: ${error.message}`));
}

const addressOf = (options) => address({ view: "strategy", ...options, lead: options.objective === "win" ? options.lead : "" });

/** Each value that is too large for the others, with its limit. It is lowered to that. */
function* beyondLimits(options) {
  const memory = /\d/.test(options.M) ? Number(options.M) : Infinity;
  let pairs = 0;
  for (let rows = 0; (rows += Math.min(pairs + 1, memory) + 1) <= MOST_ROWS; ) pairs++;
  const [most, why] = options.objective === "win" ? [MOST_PAIRS_TO_WIN, "when the goal is winning"] : [pairs, "with this much memory"];
  if (Number(options.n) > most) yield ["n", (options.n = most), why];
  const known = Math.min(options.n, memory);
  if (Number(options.k) > known) yield ["k", (options.k = known), known === memory ? "with this memory" : "with this many pairs"];
}

async function showMaps(form, options) {
  const { n, M, objective, lead } = options;
  const { rows } = await ask("table", { n: Number(n), M, objective, lead: objective === "win" ? Number(lead) : null });
  byId("maps").hidden = false;
  byId("value-title").textContent = GOALS[objective].title;
  const colourOfValue = valueScale(rows, objective);
  const maps = [
    new HeatMap(byId("move-map"), rows, (row) => MOVES[row.move].colour, point),
    new HeatMap(byId("value-map"), rows, (row) => colourOfValue(row.value), point),
  ];
  const byPosition = new Map(rows.map((row) => [`${row.n},${row.k}`, row]));

  /** A cell that is chosen, not just hovered over, goes into the form and the address. */
  function point(n, k, chosen) {
    const row = byPosition.get(`${n},${k}`);
    if (!row) return;
    const position = element("b", `${count(n, "pair")} left, ${count(k, "card")} known.`);
    byId("cell").replaceChildren(position, ` ${MOVES[row.move].advice} ${GOALS[objective].worth(row.value)}`);
    for (const map of maps) map.mark(row);
    if (!chosen) return;
    [form.elements.n.value, form.elements.k.value] = [n, k];
    history.replaceState(null, "", addressOf({ ...options, n, k }));
  }

  point(Number(n), Number(options.k));
  showKey("move-key", objective === "solo" ? MOVES.slice(2) : MOVES);
}

/** A few endgames are worth far more than all the rest, so colours go by the square root. */
function valueScale(rows, objective) {
  const sizes = Float64Array.from(rows, (row) => Math.abs(row.value)).sort();
  const alone = objective === "solo";
  const full = sizes[Math.floor((sizes.length - 1) * (alone ? 1 : 0.9))] || 1;
  const colour = (value) => {
    const share = Math.min(1, Math.abs(value) / full) ** (alone ? 1 : 0.5);
    const far = value < 0 || alone ? LOW : HIGH;
    return `rgb(${MIDDLE.map((part, index) => part + share * (far[index] - part))})`;
  };
  const stops = alone ? [0, 0.5, 1] : [-1, -0.25, 0, 0.25, 1];
  const name = (stop) => (alone || Math.abs(stop) < 1 ? "" : stop < 0 ? "≤ " : "≥ ") + (stop ? GOALS[objective].short(stop * full) : 0);
  showKey("value-key", stops.map((stop) => ({ name: name(stop), colour: colour(stop * full) })));
  return colour;
}

function showKey(id, entries) {
  for (const { name, colour } of entries) {
    byId(id).appendChild(element("li", name)).style.setProperty("--swatch", colour);
  }
}
