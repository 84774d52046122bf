import json
import random
from collections import Counter
from dataclasses import replace

import pytest

from memory_solver import (
    Bot,
    Game,
    GameState,
    InputError,
    Leave,
    Matchup,
    Player,
    Show,
    Skip,
    advise,
    play,
    player_at_level,
    simulate,
    validate,
)
from tests.support.mixes import Mix
from tests.support.reference import DATA, PACK
from tests.support.samples import sample

LADDER = json.loads((DATA / "ladder.json").read_text())["score_of_levels_1_to_10"]
BOARD = list(range(20)) * 2


@pytest.mark.parametrize("pairs", LADDER)
def test_the_ladder_from_the_simulator(pairs):
    for level, expected in enumerate(LADDER[pairs], start=1):
        players = Player(level=level), Player(level=level - 1)
        first, second = (simulate(Matchup(int(pairs), players[::way]), 20_000) for way in (1, -1))
        score = (first.first_wins + second.second_wins + (first.draws + second.draws) / 2) / 40_000
        # The figures are rounded to 0.005, and three standard errors are 0.008.
        assert score == pytest.approx(expected, abs=0.013), level


@pytest.mark.parametrize("level", [1, 4, 9, 10])
def test_the_ladder_from_games_through_play(level):
    games, score = 800, 0
    for seed in range(games):
        board, seat = random.Random(seed).sample(list(range(6)) * 2, 12), seed % 2
        bots = [Bot(seat, level), Bot(1 - seat, level - 1)]
        winners = play(Game(board=board), bots, seed=seed).verdict.winners
        score += (seat in winners) / len(winners)
    assert score / games == pytest.approx(LADDER["6"][level - 1], abs=0.05)


def memory(flips, level, seed, **fields):
    return set(
        dict(advise(Game(board=BOARD, flips=flips, **fields), level=level, seed=seed).memory)
    )


def share_kept(flips, level, cards, **fields):
    seeds = range(4000 // len(cards))
    return sum(len(memory(flips, level, seed, **fields) & {*cards}) for seed in seeds) / 4000


def taken_in(level, cards):
    keep = level / 9
    return 1 if level >= 9 or cards < 3 else (1 - keep ** (cards / 2)) / ((1 - keep) * cards / 2)


@pytest.mark.parametrize("players", [1, 2, 3])
@pytest.mark.parametrize("level", [0, 3, 7.5, 9, 9.9])
@pytest.mark.many_games
def test_every_turn_of_anyone_keeps_a_card_with_the_levels_chance(level, players):
    for turns in (1, 2, 3):
        kept = share_kept([0, 1, *[Skip()] * (turns - 1)], level, [0, 1], players=players)
        assert kept == pytest.approx(min(1, level / 9) ** turns, abs=0.025)


@pytest.mark.parametrize(
    ("flips", "turns"),
    [
        ([Leave(2), 0, 1, Skip(), Skip()], 3),
        ([0, 1, Skip(), Skip(), Leave(2), Skip(), Skip()], 5),
        ([0, 1, Skip(), Skip(), Leave(1), Leave(2), Skip()], 4),
        ([0, 1, 2, Leave(1)], 2),
        ([0, 1, Leave(1)], 1),
    ],
)
def test_a_seat_that_has_left_takes_no_turns(flips, turns):
    assert share_kept(flips, 7, [0, 1], players=3) == pytest.approx((7 / 9) ** turns, abs=0.025)


@pytest.mark.parametrize("cards", [1, 2, 4, 10, 40])
@pytest.mark.parametrize("level", [0, 3, 6, 8, 9])
@pytest.mark.many_games
def test_cards_that_are_shown_in_a_row_push_one_another_out(level, cards):
    shows, expected = list(map(Show, range(cards))), taken_in(level, cards)
    first = share_kept(shows, level, range(cards))
    assert first == pytest.approx(expected * level / 9, abs=0.025)
    later = share_kept([19, 39, *shows[:19], *shows[20:39]], level, range(cards))
    lying = min(cards, 38)
    assert later == pytest.approx(taken_in(level, lying) * lying / cards, abs=0.025)


def test_a_preview_is_the_same_however_it_is_sent():
    for seed in range(50):
        whole = memory([Show()], 6, seed)
        assert (
            whole == memory([], 6, seed, preview=True) == memory([*map(Show, range(40))], 6, seed)
        )
        assert whole == memory([Show(player=0)], 6, seed)
    assert share_kept([19, 39, Show()], 6, range(40)) == pytest.approx(6 / 40, abs=0.02)


@pytest.mark.parametrize("shows", [[Show()], [Show(player=1)], [*map(Show, range(40))], [Show(1)]])
@pytest.mark.parametrize("before", [[0, 1, 2, 3, 4, 5], [Show(), 0, 1, 2]])
def test_a_show_never_leaves_a_player_worse_off(before, shows):
    for seed in range(200):
        assert memory(before, 6, seed) <= memory(before + shows, 6, seed)


def test_only_a_game_with_a_preview_has_one_in_its_snapshot():
    def previews(*flips):
        return validate(Game(board=list("abcabc"), flips=flips)).state.previews

    assert not previews(
        Show(0), Show(1), 2, 3, Show(4), Show(5), Show(0, player=1), Skip(), Show(2)
    )
    assert previews(Show(), 0, 1, 2, 3) == ((-1, 0, 6, [4, 5], None),)
    assert not previews(Show(), 0, 1, 2, 3, 4, 5)


def test_a_snapshot_of_an_earlier_release_keeps_its_preview_brief():
    start = replace(validate(Game(board=BOARD, preview=True)).state, previews=())
    assert all(memory([], 6, n, start=start) == memory([Show()], 6, n) for n in range(20))


@pytest.mark.many_games
def test_a_snapshot_in_the_middle_of_many_shows_forgets_as_the_history_does():
    for seed in range(sample(300, 1500)):
        rng, game = random.Random(seed), Game(board=list(range(5)) * 2, players=3)
        resumed = game
        while len(game.flips) < 25 and not (verdict := validate(game)).finished:
            lying = [at for at in range(10) if at not in verdict.state.taken]
            player = rng.choice([None, None, 0, 1])
            flip = rng.choice([at for at in lying if at != verdict.state.face_up])
            others = [Show(rng.choice(lying), player=player), flip, Skip(), Show(player=player)]
            (action,) = rng.choices(others, [20, 8, 1, 1])
            game = replace(game, flips=[*game.flips, action])
            resumed = replace(resumed, start=validate(resumed).state, flips=[])
            assert advise(resumed, level=6, seed=seed) == advise(
                replace(game, flips=game.flips[:-1]), level=6, seed=seed
            ), seed
            resumed = replace(resumed, flips=[action])


def test_a_preview_is_forgotten_by_the_starter_too():
    game = Game(board=BOARD, flips=list(map(Show, range(40))))
    assert [len(advise(game, level=level).memory) for level in (0, 9)] == [0, 40]


def test_two_bots_forget_differently_and_no_seed_is_seed_0():
    flips = [Skip(), *map(Show, range(20)), Skip()]
    games = [Game(board=BOARD, players=3, flips=flips + [Skip()] * more) for more in (0, 1)]
    assert advise(games[0], level=5).memory == advise(games[0], level=5, seed=0).memory
    assert advise(games[0], level=5).memory != advise(games[1], level=5).memory


def test_without_a_seed_another_deal_is_forgotten_in_other_places():
    def remembered(seed):
        game = Game(board=random.Random(seed).sample(BOARD, 40), flips=[Show()])
        return [position for position, _ in advise(game, level=8.35).memory]

    times = Counter(position for seed in range(100) for position in remembered(seed))
    assert 15 < min(times[at] for at in range(40)) < max(times.values()) < 85
    assert remembered(1) == remembered(1)


def test_a_snapshot_forgets_as_the_history_does_and_no_card_returns_unturned():
    for seed in range(150):
        mix, forgotten = Mix(seed), {player: set() for player in range(4)}
        while not mix.referee.finished and len(mix.game.flips) < 30:
            advice = advise(mix.game, level=5, seed=seed)
            cut = mix.rng.randint(0, len(mix.game.flips))
            start = validate(replace(mix.game, flips=mix.game.flips[:cut])).state
            from_snapshot = replace(mix.game, start=start, flips=mix.game.flips[cut:])
            assert advise(from_snapshot, level=5, seed=seed) == advice, seed
            assert advice.reason != "pass"

            remembered = set(dict(advice.memory))
            assert not remembered & forgotten[advice.player]
            forgotten[advice.player] = mix.referee.shown - remembered
            action = mix.any_action()
            for cards in forgotten.values():
                cards -= {action.get("position"), *mix.referee.up}
            if action.get("event") == "leave":  # It renumbers the turns, which draws new luck.
                forgotten = {player: set() for player in range(4)}
            mix.play(action)


@pytest.mark.parametrize("level", range(1, 11))
def test_every_level_finishes_under_every_rule(level):
    for seed in range(40):
        mix = Mix(seed, with_board=True).open()
        bots = [Bot(player, level) for player in range(mix.game.players)]
        verdict, flips = play(replace(mix.game, levels=None), bots, seed=seed)
        for flip in flips:
            assert mix.play({"position": flip.position, "player": flip.player}) is None
        assert verdict.finished == mix.referee.finished is True, seed


def test_the_top_level_plays_for_the_best_that_is_solved():
    for game, objective, basis in (
        (Game(board=BOARD), "win", "solved"),
        (Game(board=PACK, match="rank"), "win", "solved"),
        (Game(size=300), "margin", "solved"),
        (Game(board=BOARD, players=1), "solo", "solved"),
        (Game(size=24, group_size=3), "win", "solved"),
        (Game(board=BOARD, players=5), "margin", "heuristic"),
    ):
        advice = advise(game, level=10, seed=1)
        assert (advice.basis, advice) == (basis, advise(game, None, objective, seed=1))


def test_below_the_top_no_table_is_needed():
    assert player_at_level(9.5, tables=None).choose(GameState(BOARD)) in range(40)


@pytest.mark.parametrize(
    "call",
    [
        lambda: advise(Game(board=BOARD), 7, level=4),
        lambda: advise(Game(board=BOARD), level=10.5),
        lambda: advise(Game(board=BOARD), level=-1),
        lambda: Matchup(6, (Player(level=4, decay=0.1), Player())),
        lambda: Matchup(6, (Player(level=4, capacity=3), Player())),
    ],
)
def test_a_bad_level(call):
    with pytest.raises(InputError, match="level: "):
        call()
