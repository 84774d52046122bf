// The move and value tables as heat maps.

import * as api from "./api.js";
import { byId, element } from "./dom.js";
import { HeatMap } from "./heatmap.js";
import { given } from "./options.js";

const MOVES = [
  { name: "pass", colour: "#d55e00" },
  { name: "one new card", colour: "#56b4e9" },
  { name: "two new cards", colour: "#2b3a55" },
];
const [LOW, MIDDLE, HIGH] = [[184, 69, 46], [238, 231, 216], [23, 96, 82]];

export async function showStrategy(options) {
  const { rows } = await api.table(given(options));
  byId("maps").hidden = false;
  const colourOfValue = valueScale(rows, options.objective);
  const maps = [
    new HeatMap(byId("move-map"), rows, (row) => MOVES[row.move].colour, point),
    new HeatMap(byId("value-map"), rows, (row) => colourOfValue(row.value), point),
  ];
  const byPosition = new Map(rows.map((row) => [`${row.n},${row.k}`, row]));

  function point(n, k) {
    const row = byPosition.get(`${n},${k}`);
    if (!row) return;
    byId("cell").textContent = `n = ${n}, k = ${k}: ${MOVES[row.move].name}, value ${row.value.toFixed(4)}`;
    for (const map of maps) map.mark(row);
  }

  point(rows.at(-1).n, 0);
  showKey("move-key", MOVES);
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
  const stops = alone ? [0, 0.5, 1] : [-1, -0.1, 0, 0.1, 1];
  const name = (stop) => (alone || Math.abs(stop) < 1 ? "" : stop < 0 ? "≤ " : "≥ ") + Number((stop * full).toPrecision(2));
  showKey("value-key", stops.map((stop) => ({ name: name(stop), colour: colour(stop * full) })));
  return colour;
}

function showKey(id, entries) {
  for (const { name, colour } of entries) {
    byId(id).appendChild(element("li", name)).style.setProperty("--swatch", colour);
  }
}
