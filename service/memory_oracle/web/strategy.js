// The move and value tables as heat maps.

import { ask } from "./api.js";
import { byId, count, element, report } from "./dom.js";
import { HeatMap } from "./heatmap.js";
import { address, disable, inAddress, onSubmit, readAddress, reportAddress } from "./options.js";

const MOVES = [
  { name: "pass", colour: "#d55e00", advice: "Pass: turn two cards that you already know." },
  { name: "one new card", colour: "#56b4e9", advice: "Turn one new card. Take its partner if you know it; otherwise turn a card that you know." },
  { name: "two new cards", colour: "#2b3a55", advice: "Turn a new card. Take its partner if you know it; otherwise turn another new card." },
];
/** With this many decimals, or as many more as it takes to show two digits. */
const rounded = (value, decimals) => value.toFixed(value ? Math.min(9, Math.max(decimals, 1 - Math.floor(Math.log10(value)))) : decimals);
const signed = (value, decimals) => `${value < 0 ? "−" : "+"}${rounded(Math.abs(value), decimals)}`;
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
    short: (value) => rounded(value, 0),
    worth: (value) => `On average, ${value.toFixed(1)} more attempts clear the table.`,
  },
};
const [LOW, MIDDLE, HIGH] = [[184, 69, 46], [238, 231, 216], [23, 96, 82]];
/** The API's limits. */
const [MOST_ROWS, MOST_PAIRS_TO_WIN] = [100_000, 100];

export function showStrategy(form) {
  const { objective, lead } = form.elements;
  const options = readAddress(form);
  objective.onchange = () => disable(lead, objective.value !== "win");
  objective.onchange();
  if (lead.disabled && Number(options.lead)) reportAddress(lead, "counts only when the goal is winning. It is not used.");
  for (const [name, limit] of beyondLimits(options)) {
    reportAddress(form.elements[name], `${limit}. That is shown instead.`);
    form.elements[name].value = options[name];
  }
  let asking;
  const show = (values) => {
    asking?.abort();
    asking = new AbortController();
    byId("maps").setAttribute("aria-busy", true);
    byId("cell").textContent = "Working out this map…";
    showMaps(form, values, asking.signal).catch((error) => {
      if (error.code === "aborted") return;
      byId("maps").hidden = true;
      report(`The maps cannot be shown: ${error.message}`);
    });
  };
  const conflicts = (values) => Object.fromEntries([...beyondLimits(values)].map(([name, limit]) => [name, `This ${limit}.`]));
  const showAnother = (values) => {
    // The map keeps the size that it had when a square was chosen, until n or its size is typed anew.
    const keepsSize = ["n", "pairs"].every((name) => Number(values[name]) === Number(inAddress(name) ?? 0));
    history.pushState(keepsSize ? history.state : null, "", addressOf(values));
    show(values);
    bringAnswerIntoView();
  };
  onSubmit(form, showAnother, conflicts);
  addEventListener("popstate", () => location.reload());
  show(options);
}

function bringAnswerIntoView() {
  const { top, bottom } = byId("answer").getBoundingClientRect();
  if (top >= 0 && bottom <= innerHeight) return;
  byId("maps").scrollIntoView();
  byId("move-map").focus({ preventScroll: true });
}

const addressOf = (options) => address({ view: "strategy", ...options, lead: options.objective === "win" ? options.lead : "" });

const memoryOf = ({ M }) => (/\d/.test(M) ? Number(M) : Infinity);

/** The largest map that the API gives, and why. */
function mostPairs(options) {
  if (options.objective === "win") return [MOST_PAIRS_TO_WIN, "when the goal is winning"];
  let pairs = 0;
  for (let rows = 0; (rows += Math.min(pairs + 1, memoryOf(options)) + 1) <= MOST_ROWS; ) pairs++;
  return [pairs, "with this much memory"];
}

/** Each option that does not fit the others, with its limit in words. It is set to that limit. */
function* beyondLimits(options) {
  const [most, why] = mostPairs(options);
  for (const name of ["n", "pairs"]) if (Number(options[name]) > most) yield [name, `can be at most ${(options[name] = most)} ${why}`];
  if (options.pairs && Number(options.pairs) < options.n) yield ["pairs", `must be at least ${(options.pairs = options.n)}, the pairs left (n)`];
  const known = Math.min(options.n, memoryOf(options));
  const cause = known === memoryOf(options) ? "this memory" : "this many pairs";
  if (Number(options.k) > known) yield ["k", `can be at most ${(options.k = known)} with ${cause}`];
}

async function showMaps(form, options, signal) {
  const { n, M, objective, lead } = options;
  const pairs = Math.min(Math.max(n, options.pairs, history.state?.pairs ?? 0), mostPairs(options)[0]);
  const { rows } = await ask("table", { n: pairs, M, objective, lead: objective === "win" ? Number(lead) : null }, { signal });
  byId("maps").hidden = false;
  byId("maps").setAttribute("aria-busy", false);
  byId("value-title").textContent = GOALS[objective].title;
  const colourOfValue = valueScale(rows, objective);
  const byPosition = new Map(rows.map((row) => [`${row.n},${row.k}`, row]));
  let chosen = byPosition.get(`${Number(n)},${Number(options.k)}`);
  const listeners = {
    onHover: (n, k) => explain(byPosition.get(`${n},${k}`) ?? chosen),
    onChoose: (n, k) => byPosition.has(`${n},${k}`) && choose(n, k),
    onStep: (right, up) => listeners.onChoose(chosen.n + right, chosen.k + up),
  };
  const maps = [
    new HeatMap(byId("move-map"), rows, (row) => MOVES[row.move].colour, listeners, signal),
    new HeatMap(byId("value-map"), rows, (row) => colourOfValue(row.value), listeners, signal),
  ];

  function answer(row) {
    const memory = /\d/.test(M) ? `a memory of ${count(Number(M), "card")} (M = ${Number(M)})` : "perfect recall";
    const position = element("b", `${count(row.n, "pair")} left, ${count(row.k, "card")} known, with ${memory}.`);
    return [position, ` ${MOVES[row.move].advice} ${GOALS[objective].worth(row.value)}`];
  }

  function explain(row) {
    byId("cell").replaceChildren(...answer(row));
    for (const map of maps) map.mark(row);
  }

  function choose(n, k) {
    explain((chosen = byPosition.get(`${n},${k}`)));
    for (const [name, value] of Object.entries({ n, k })) {
      form.elements[name].value = value;
      // As if it were typed, so that a message about the old value goes.
      form.elements[name].dispatchEvent(new Event("input", { bubbles: true }));
    }
    history.replaceState({ pairs }, "", addressOf({ ...options, n, k }));
  }

  explain(chosen);
  byId("longest-cell").replaceChildren(...answer({ n: 8888, k: 8888, move: 1, value: -1e-12 }), " and a few more words");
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
  byId(id).replaceChildren();
  for (const { name, colour } of entries) {
    byId(id).appendChild(element("li", name)).style.setProperty("--swatch", colour);
  }
}
