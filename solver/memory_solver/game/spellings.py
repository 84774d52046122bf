"""The ways in which people, card APIs and image packs write a playing card."""

import re

RANKS = {
    "A": "a ace",
    "2": "2 two deuce",
    "3": "3 three",
    "4": "4 four",
    "5": "5 five",
    "6": "6 six",
    "7": "7 seven",
    "8": "8 eight",
    "9": "9 nine",
    "10": "10 t 0 ten",
    "J": "j jack",
    "Q": "q queen",
    "K": "k king",
}
# In the order of Unicode's playing-card block.
_SUITS = {
    "S": "s spade spades ♠ ♤",
    "H": "h heart hearts ♥ ♡ ❤",
    "D": "d diamond diamonds ♦ ♢",
    "C": "c club clubs ♣ ♧",
}
_NUMBERED = {"1": "a", "11": "j", "12": "q", "13": "k"}

_FILLER = re.compile(r"[\s\ufe0e\ufe0f]|(?<=\S)[_-](?=\S)")
_EXTENSION = re.compile(r"(@\dx)?\.(png|svgz?|jpe?g|gif|webp|avif|bmp|ico|tiff?)(\?.*)?$")
_NOT_OF_THE_CARD = re.compile(r"english.?pattern|playing|[\s\ufe0e\ufe0f]|(?<=.)[_.-]")
_LONE_S = re.compile(r"(?<=[a-z][\s_-])s$")
"""In king_s it is the suit, although kings is a plural."""
_TWO_NUMBERS = re.compile(r"\d[\s_.-]+\d")
_SUFFIX = re.compile(r"(?<=\d)(ace|jack|queen|king)$|(?<=[a-z]s)2$")
"""HEART-11-JACK says its rank twice, and king_of_hearts2 is a second design."""
_JOKER = re.compile(r"joker|[\U0001f0bf\U0001f0cf\U0001f0df]|^(x[12x]?|jkr?[12]?|j[12rb]|[12rb]j)$")

RankAndSuit = tuple[str, str]
"""The suit is "" if only a rank was given."""


def _plain_spellings() -> dict[str, RankAndSuit]:
    table = {}
    for number, (rank, rank_words) in enumerate(RANKS.items(), start=1):
        # Unicode puts a knight between the jack and the queen.
        glyph = 0x1F0A0 + number + (number > 11)
        for row, suit in enumerate(_SUITS):
            table[chr(glyph + 16 * row)] = (rank, suit)
        for r in rank_words.split():
            table[r] = (rank, "")
            for suit, suit_words in _SUITS.items():
                for s in suit_words.split():
                    table[r + s] = table[s + r] = table[f"{r}of{s}"] = (rank, suit)
            if len(r) > 2:
                del table[f"{r}s"]  # "kings" is a plural, not the king of spades
    return table


_PLAIN = _plain_spellings()


def plain_playing_card(text: str) -> RankAndSuit | None:
    """Only spellings such as 9H and "nine of hearts", which are unlikely to name a picture."""
    return _PLAIN.get(_FILLER.sub("", text.lower()))


def playing_card(text: str) -> RankAndSuit | None:
    """Also file names such as img/cardHearts09.png, and ranks as numbers from 1 to 13."""
    if plain := plain_playing_card(text):
        return plain
    folder, name = _folder_and_name(text)
    if _TWO_NUMBERS.search(name):
        return None  # Nothing says which is the suit.
    # Some packs have a folder for each suit.
    suit_folder = folder if f"a{folder}" in _PLAIN else ""
    # The S after "card" may be a plural, or start "spades" or "six".
    singular = "cardS" in text or re.search(r"card[\s_.-]", name)
    for word in ("card", "cards") if singular else ("cards?", "card"):
        bare = _bare(name, word)
        for spelling in (suit_folder + bare, bare, _SUFFIX.sub("", bare)):
            if found := _PLAIN.get(re.sub(r"\d+", _rank_of_number, spelling)):
                return found
    return None


def _bare(name: str, word: str) -> str:
    return re.sub(word, "", _NOT_OF_THE_CARD.sub("", _LONE_S.sub("spades", name)))


def is_joker(text: str) -> bool:
    return bool(_JOKER.search(_bare(file_name(text), "cards?")))


def file_name(text: str) -> str:
    """In lower case, without its folder and extension."""
    return _folder_and_name(text)[1]


def _folder_and_name(text: str) -> tuple[str, str]:
    # In a sprite sheet's address, the card is the part after the #.
    path = _EXTENSION.sub("", text.strip().lower().replace("#", "/")).replace("%20", " ")
    *_, folder, name = re.split(r"[/\\]", f"/{path}")
    return folder, name


def _rank_of_number(digits: re.Match[str]) -> str:
    number = digits[0].lstrip("0") or digits[0]
    return _NUMBERED.get(number, number)
