import unicodedata

import pytest

from memory_solver import Match, SetupError
from memory_solver.game.cards import CardReader
from tests.support.reference import PACK


def read_card(text, match, field):
    return CardReader(match, jokers=False, duds=()).read(text, field)


def face(text, match=Match.RANK):
    return read_card(text, match, "card").face


@pytest.mark.parametrize(
    "text",
    [
        *("9H", "9h", "H9", " h9 ", "9♥", "9♥\ufe0f", "♥9", "♥\ufe0f9", "9♡", "🂹"),
        *("nine of hearts", "Nine Of Hearts", "9_of_hearts", "9 of hearts", "hearts-9"),
    ],
)
def test_spellings_of_the_nine_of_hearts(text):
    assert face(text) == "9H"


@pytest.mark.parametrize("text", ["10H", "TH", "th", "0H", "H10", "ten of hearts", "10♥"])
def test_spellings_of_a_ten(text):
    assert face(text) == "10H"


def test_unicode_cards_read_as_their_unicode_names_do():
    glyphs = [chr(point) for point in range(0x1F0A1, 0x1F0DF)]
    names = {glyph: unicodedata.name(glyph, "") for glyph in glyphs}
    cards = {g: name for g, name in names.items() if " OF " in name and "KNIGHT" not in name}
    assert sorted(map(face, cards)) == sorted(PACK)
    for glyph, name in cards.items():
        assert face(glyph) == face(name.removeprefix("PLAYING CARD "))


def test_a_rank_alone_is_enough_only_for_rank():
    assert [face(text) for text in ("q", 9, "Ace")] == ["Q", "9", "A"]
    with pytest.raises(SetupError, match="no suit"):
        face("Q", Match.RANK_COLOR)


def test_colour_is_part_of_the_key():
    keys = [read_card(text, Match.RANK_COLOR, "card").key for text in ("9H", "9D", "9S", "9C")]
    assert keys[0] == keys[1] != keys[2] == keys[3]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Joker", "wild cards are not supported"),
        ("🃏", "wild cards are not supported"),
        ("14H", "not a playing"),
        ("1-1.png", "not a playing"),
        ("kings", "not a playing"),
        (-2, "not a playing"),
        ("🂬", "not a playing"),
    ],
)
def test_what_is_no_playing_card(text, cause):
    with pytest.raises(SetupError, match=cause):
        face(text)


def test_pictures_are_equal_as_nfc_text_and_case_counts():
    assert face("e\u0301", Match.IDENTICAL) == face("\u00e9", Match.IDENTICAL)
    assert face(1, Match.IDENTICAL) == face("1", Match.IDENTICAL)
    assert face("a", Match.IDENTICAL) != face("A", Match.IDENTICAL)


@pytest.mark.parametrize(
    "text",
    [
        *("queen_of_hearts.png", "img/cards/QH.SVG", "assets\\queen-of-hearts@2x.webp", "12H"),
        *("cardHeartsQ", "card_hearts_12.png", "h12", "heart_12", "hearts/queen.jpg", "12h.gif"),
        *("Hearts_card_12.png", "cards.svg#heart_queen", "h/12.png", "hearts - 12.png"),
        *("HEART-12-QUEEN.svg", "queen_of_hearts2.png", "Playing_card_heart_Q.svg"),
        *("https://cards.example/img/QH.png?v=2", "English_pattern_queen_of_hearts.svg"),
    ],
)
def test_names_from_image_packs(text):
    assert face(text) == "QH"


def test_ranks_as_numbers():
    assert [face(text) for text in ("s01", "1S", "c09", "10d", "D011", 13)] == [
        *("AS", "AS", "9C", "10D", "JD", "K")
    ]


@pytest.mark.parametrize("text", ["X1", "x2", "img/black_joker.svg", "cardJoker", "1J.png", "🂿"])
def test_spellings_of_a_joker(text):
    assert CardReader(Match.RANK_COLOR, jokers=True, duds=()).read(text).face == "joker"


@pytest.mark.parametrize("text", [" ❤", "❤\ufe0f", "❤\ufe0e\u00a0"])
def test_a_picture_keeps_its_spelling_but_not_its_outer_spaces_or_selectors_in_its_key(text):
    card = read_card(text, Match.IDENTICAL, "card")
    assert (card.face, card.key) == (text, "❤")


WORDS = "ace two three four five six seven eight nine ten jack queen king".split()  # noqa: SIM905
SUITS = {"H": "hearts ♥", "C": "clubs ♣", "D": "diamonds ♦", "S": "spades ♠"}


@pytest.mark.parametrize(
    "pattern",
    [
        *("{rank}{s}", "{s}{rank}", "{t}{s}", "{zero}{s}", "{rank}{sign}", "{word} of {suit}"),
        *("img/{court}_of_{suit}.png", "{court}_of_{suit}2.svg", "{word}_{s}.png", "{court}-{s}"),
        *("card{Suit}{rank}.png", "card{Suit}{rank}", "card{suit}{rank}.png", "card{s}{rank}.png"),
        *("card{Word}Of{Suit}.png", "cards/{rank}{s}.svg", "cards_{rank}_{suit}.png"),
        *("card_{s}{rank}.png", "card-{s}{number:02}", "playing card {s}{rank}", "card_{word}_{s}"),
        *("cards{s}{rank}.png", "card_{suit}_{number:02}.png", "playing-card-{suit}-{court}.png"),
        *(
            "{s}{number:02}",
            "{suit}/{number}.png",
            "{suit}_{number}@2x.png",
            "sprite.svg#{suit}_{court}",
        ),
        "English_pattern_{court}_of_{suit}.svg",
    ],
)
def test_all_52_names_of_a_pack(pattern):
    for index, card in enumerate(PACK):
        rank, (suit, sign), word = card[:-1], SUITS[card[-1]].split(), WORDS[index // 4]
        ranks = {
            "rank": rank,
            "t": rank.replace("10", "T"),
            "zero": rank[-1],
            "number": index // 4 + 1,
        }
        words = {"word": word, "Word": word.title(), "court": rank if rank.isdigit() else word}
        name = pattern.format(s=card[-1], suit=suit, Suit=suit.title(), sign=sign, **ranks, **words)
        assert face(name, Match.RANK_COLOR) == card, name
