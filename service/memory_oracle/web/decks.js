// The cards, how they look, and a shuffle that a seed repeats.

const PICTURES = {
  fox: "🦊", owl: "🦉", whale: "🐳", bee: "🐝", cactus: "🌵", lemon: "🍋",
  cherries: "🍒", rocket: "🚀", balloon: "🎈", guitar: "🎸", mushroom: "🍄", turtle: "🐢",
  rainbow: "🌈", anchor: "⚓", crown: "👑", grapes: "🍇", octopus: "🐙", bicycle: "🚲",
};
const PLURALS = { fox: "foxes", cactus: "cactuses", cherries: "cherries", grapes: "grapes", octopus: "octopuses" };
const COLUMNS = { 6: 4, 8: 4, 12: 6, 18: 6, triples: 6 };
const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const RANK_NAMES = { A: "ace", J: "jack", Q: "queen", K: "king" };
const SUITS = { S: ["♠", "spades"], H: ["♥", "hearts"], D: ["♦", "diamonds"], C: ["♣", "clubs"] };

/**
 * `rules` are the fields of a request, `group` is what a match is called, and `shape` is a card's width over its height.
 * `look` gives a card's `text` and `label`, the `key` that it matches by, and that key in words as `kind` and `kinds`.
 */
export function deal(name, seed, together) {
  const deck = cardsOf(name, seed);
  return { ...deck, id: `${name}/${seed}`, groups: deck.board.length / deck.rules.group_size, rules: { ...deck.rules, together } };
}

function cardsOf(name, seed) {
  if (name === "standard") {
    const cards = RANKS.flatMap((rank) => Object.keys(SUITS).map((suit) => rank + suit));
    return { name, rules: { match: "rank", group_size: 2 }, group: "pair", board: shuffled(cards, seed), columns: 13, shape: 0.7, look: playingCard };
  }
  const [pictures, copies] = name === "triples" ? [6, 3] : [Number(name), 2];
  const cards = Array(copies).fill(Object.keys(PICTURES).slice(0, pictures)).flat();
  const look = (card) => ({ text: PICTURES[card], label: card, key: card, kind: card, kinds: PLURALS[card] ?? `${card}s` });
  const group = copies === 3 ? "triple" : "pair";
  return { name, rules: { group_size: copies }, group, board: shuffled(cards, seed), columns: COLUMNS[name], shape: 1, look };
}

function playingCard(card) {
  const [rank, suit] = [card.slice(0, -1), card.at(-1)];
  const [symbol, suitName] = SUITS[suit];
  // The selector keeps phones from drawing the suit as an emoji.
  const text = `${rank}\n${symbol}\ufe0e`;
  const kind = RANK_NAMES[rank] ?? rank;
  return { text, key: rank, kind, kinds: `${kind}s`, label: `${kind} of ${suitName}`, red: "HD".includes(suit) };
}

function shuffled(cards, seed) {
  for (let last = cards.length - 1; last > 0; last--) {
    // Math.random takes no seed, so: a Weyl sequence through MurmurHash3's finaliser.
    let x = (seed = (seed + 0x9e3779b9) | 0);
    x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
    const other = ((x ^ (x >>> 16)) >>> 0) % (last + 1);
    [cards[last], cards[other]] = [cards[other], cards[last]];
  }
  return cards;
}
