"""Answers as text for people."""

from collections.abc import Iterable, Mapping

from memory_oracle.schemas.advice import AdviseAnswer, PlayerTotal, ReviewAnswer
from memory_oracle.schemas.games import ValidateAnswer
from memory_oracle.schemas.moves import MoveAnswer, TableAnswer
from memory_oracle.schemas.play import PlayAnswer
from memory_oracle.schemas.simulations import Player, Simulation
from memory_oracle.schemas.solo import ParAnswer, RateAnswer
from memory_solver import LeftOut

_LEFT_OUT = {
    LeftOut.SENT_TWICE: "it was sent twice",
    LeftOut.UNKNOWN_HISTORY: "it does not say all that had been seen",
    LeftOut.REPEATED_DEAL: "another game has the same deal",
    LeftOut.NOT_SHUFFLED: "its cards were not shuffled well",
}


def move(answer: MoveAnswer) -> str:
    lines = [f"Best move: {answer.move} ({answer.name}), value {answer.value:+.10f}"]
    if answer.value_exact is not None:
        lines.append(f"Exactly {answer.value_exact}")
    lines += [answer.explanation, ""]
    lines += [f"  {each.move}  {each.name:<8} {each.value:+.10f}" for each in answer.moves]
    return "\n".join(lines)


def table(answer: TableAnswer) -> str:
    lines = (f"{r['n']:>4} {r['k']:>4} {r['move']:>5} {r['value']:>+16.10f}" for r in answer.rows)
    return "\n".join([f"{'n':>4} {'k':>4} {'move':>5} {'value':>16}", *lines])


def verdict(answer: ValidateAnswer) -> str:
    state, wrong, winners = answer["state"], answer["violation"], answer["winners"]
    ruling = "Legal."
    if wrong is not None:
        ruling = "Illegal: {field}[{index}] is {code}: {message}.".format_map(wrong)
    if not answer["finished"]:
        standing = f"Matches left: {answer['pairs_left']}. Player {state['player']} is on."
    elif not winners:
        standing = f"The game was ended. Matches left: {answer['pairs_left']}."
    elif len(winners) == 1:
        standing = f"Player {winners[0]} has won."
    else:
        standing = f"Players {_listed(winners)} share the win."
    return f"{ruling}\nScores: {_listed(state['scores'])}. {standing}"


def played(answer: PlayAnswer) -> str:
    # A card's face is the user's text, so it is quoted.
    flips = [
        "Player {player} turns {position}: {card!r} ({reason})".format_map(f)
        for f in answer["played"]
    ]
    return "\n".join([*flips, verdict(answer)])


def advice(answer: AdviseAnswer) -> str:
    lines = ["Player {player}: turn position {position}.".format_map(answer), answer["explanation"]]
    if answer["positions"]:
        lines[0] = f"Player {answer['player']}: name positions {_listed(answer['positions'])}."
    elif others := [at for at in answer["candidates"] if at != answer["position"]]:
        lines.append(f"Just as good: {_listed(others)}.")
    if answer["value"] is None:
        lines.append("This is a rule of thumb, not a solved model's choice.")
    else:
        lines.append("Value ({objective}): {value:+.10f}".format_map(answer))
    return "\n".join(lines)


def review(answer: ReviewAnswer) -> str:
    lines = [f"flip  player  position  {'played':<10} {'best':<10}    cost"]
    for flip in answer["flips"]:
        cost = "-" if flip["cost"] is None else f"{flip['cost']:.4f}"
        row = "{index:>4}  {player:>6}  {position:>8}  {played:<10} {best:<10}".format_map(flip)
        lines.append(f"{row} {cost:>7}  {flip['comment'] or ''}".rstrip())
    lines.append("")
    return "\n".join([*lines, *(_total(each, answer["objective"]) for each in answer["totals"])])


def _total(total: PlayerTotal, objective: str) -> str:
    counts = "attempts: {attempts}, mistakes: {mistakes}, pairs overlooked: {pairs_overlooked}"
    accuracy = "" if total["accuracy"] is None else f"; accuracy {total['accuracy']:.0%}"
    cost = f"no flip was judged ({objective})"
    if total["cost"] is not None:
        cost = f"cost {total['cost']:.4f} ({objective}) over {total['flips_judged']} judged flips"
    return f"Player {total['player']}: {cost}; {counts.format_map(total)}{accuracy}."


def pars(rows: Mapping[str, ParAnswer]) -> str:
    shares = (1, 10, 50, 90, 99)
    titles = [*(f"{percent}%" for percent in shares), "3 stars", "2 stars", "limit"]
    lines = [f"{'attempts':<10}{'mean':>8}" + "".join(f"{title:>8}" for title in titles)]
    for who, par in rows.items():
        attempts = [each["attempts"] for each in par["percentiles"] if each["percent"] in shares]
        attempts += [each["attempts"] for each in par["stars"]]
        basis = "exact" if par["games"] is None else f"{par['games']:,} games"
        unfinished = f", {par['unfinished']:.1%} unfinished" if par["unfinished"] else ""
        cells = "".join(f"{each or '-':>8}" for each in attempts)
        lines.append(f"{who:<10}{par['mean']:>8.1f}{cells}  {basis}{unfinished}")
    return "\n".join([*lines, "Under each share of games are the attempts that it stays within."])


def samples(answer: ParAnswer) -> str:
    return "\n".join(answer["samples"])


def strength(level: float | None, capacity: int | None) -> str:
    return f"level {10 if level is None else level:g}" if capacity is None else f"M={capacity}"


def rating(answer: RateAnswer) -> str:
    games, level = answer["games"], "unknown, since nothing tested their memory"
    if answer["level"] is not None:
        level = "{level:.1f} (90% interval {low:.1f} to {high:.1f})".format_map(answer)
    blind = "{blind_matches} blind matches, where chance gives {blind_matches_expected:.1f}"
    lines = [
        f"Games     {len(games)} ({sum(game['finished'] for game in games)} finished)",
        f"Attempts  {_listed(game['attempts'] for game in games)}",
        f"Level     {level}",
        "Recalled  {recalled} of {chances} chances".format_map(answer),
        f"Luck      {answer['luck']:.3g} ({blind.format_map(answer)})",
    ]
    lines += [
        f"          Game {number} is left out of luck: {_LEFT_OUT[reason]}."
        for number, game in enumerate(games, start=1)
        if (reason := game["left_out_of_luck"])
    ]
    return "\n".join(lines)


def simulation(answer: Simulation) -> str:
    request, result = answer.request, answer.result
    assert result is not None
    first, *others = map(_player, request.players)
    who = f"{first} starts against {', '.join(others)}" if others else f"{first} alone"
    groups = "pairs" if request.group_size == 2 else "sets"
    lines = [f"{result.games:,} games of {request.n} {groups}: {who}"]
    if others:
        seats = (
            ["First", "Second"]
            if len(others) == 1
            else [f"Seat {n}" for n in range(len(others) + 1)]
        )
        names = [*(f"{seat} wins" for seat in seats), "Level scores", "Stalemates"]
        shares = ((*each.wins, each.draws, each.stalemates) for each in (result, result.ci95))
        spread = "" if result.margin.ci95 is None else f" +/- {result.margin.ci95:.3f}"
        lines.append(f"  {'Margin':<13}{result.margin.mean:>+7.3f}{spread} {groups}")
        lines += [
            f"  {name:<13}{share:>7.2%} +/- {ci95:.2%}"
            for name, share, ci95 in zip(names, *shares, strict=True)
        ]
        if result.scores:
            lines.append(
                f"  {'Scores':<13}" + " ".join(f"{score:>7.2f}" for score in result.scores)
            )
    if result.attempts:
        lines.append(f"  {'Attempts':<13}{result.attempts.mean:>7.2f}")
    if result.cut_off:
        lines.append(f"  {result.cut_off:,} games were cut off, and count at their standing score.")
    return "\n".join(lines)


def _player(player: Player) -> str:
    if player.level is not None:
        return f"level {player.level:g}"
    traits = ["perfect recall" if player.m is None else f"M={player.m}"]
    traits += [f"{name}={value}" for name in ("sigma", "decay") if (value := getattr(player, name))]
    return f"{player.strategy} ({', '.join(traits)})"


def _listed(numbers: Iterable[int]) -> str:
    return ", ".join(map(str, numbers))
