"""Answers as text for people."""

from collections.abc import Iterable

from memory_oracle.schemas.advice import AdviseAnswer, ReviewAnswer
from memory_oracle.schemas.games import ValidateAnswer
from memory_oracle.schemas.moves import MoveAnswer, TableAnswer
from memory_oracle.schemas.play import PlayAnswer
from memory_oracle.schemas.simulations import Player, Simulation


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
        standing = f"Pairs left: {answer['pairs_left']}. Player {state['player']} is on."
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
    if others := [at for at in answer["candidates"] if at != answer["position"]]:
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
    lines += [
        f"Player {total['player']}: cost {total['cost']:.4f} ({answer['objective']}) over "
        f"{total['flips_judged']} judged flips; pairs overlooked: {total['pairs_overlooked']}."
        for total in answer["totals"]
    ]
    return "\n".join(lines)


def simulation(answer: Simulation) -> str:
    request, result = answer.request, answer.result
    assert result is not None
    first, second = map(_player, request.players)
    spread = "" if result.margin.ci95 is None else f" +/- {result.margin.ci95:.3f}"
    shares = {
        "First wins": (result.wins[0], result.ci95.wins[0]),
        "Second wins": (result.wins[1], result.ci95.wins[1]),
        "Level scores": (result.draws, result.ci95.draws),
        "Stalemates": (result.stalemates, result.ci95.stalemates),
    }
    lines = [
        f"{result.games:,} games of {request.n} pairs: {first} starts against {second}",
        f"  {'Margin':<13}{result.margin.mean:>+7.3f}{spread} pairs",
        *(f"  {name:<13}{share:>7.2%} +/- {ci95:.2%}" for name, (share, ci95) in shares.items()),
    ]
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
