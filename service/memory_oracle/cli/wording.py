"""Answers as text for people."""

from collections.abc import Iterable, Mapping

from memory_oracle.schemas.questions import ParRequest
from memory_oracle.schemas.simulations import Player, Simulation
from memory_solver import (
    Advice,
    Forecast,
    LeftOut,
    Par,
    Played,
    PlayerTotal,
    Rated,
    Review,
    Verdict,
)
from memory_solver.players.style import TOP_LEVEL

_LEFT_OUT = {
    LeftOut.SENT_TWICE: "it was sent twice",
    LeftOut.COUNT_ONLY: "it is a bare count",
    LeftOut.UNKNOWN_HISTORY: "it does not say all that had been seen",
    LeftOut.REPEATED_DEAL: "another game has the same deal",
    LeftOut.NOT_SHUFFLED: "its cards were not shuffled well",
    LeftOut.SEEN_BY_ANOTHER: "another player had peeked at the cards",
}


def verdict(answer: Verdict) -> str:
    state, wrong, winners = answer.state, answer.violation, answer.winners
    ruling = "Legal."
    if wrong is not None:
        ruling = f"Illegal: {wrong.field}[{wrong.index}] is {wrong.code}: {wrong.message}."
    if not answer.finished:
        standing = f"Matches left: {answer.pairs_left}. Player {state.player} is on."
    elif not winners:
        standing = f"The game was ended. Matches left: {answer.pairs_left}."
    elif len(winners) == 1:
        standing = f"Player {winners[0]} has won."
    else:
        standing = f"Players {_listed(winners)} share the win."
    return f"{ruling}\nScores: {_listed(state.scores)}. {standing}"


def played(answer: Played) -> str:
    # A card's face is the user's text, so it is quoted.
    flips = [f"Player {f.player} turns {f.position}: {f.card!r} ({f.reason})" for f in answer.flips]
    return "\n".join([*flips, verdict(answer.verdict)])


def advice(answer: Advice) -> str:
    lines = [f"Player {answer.player}: turn position {answer.position}.", answer.explanation]
    if answer.positions:
        lines[0] = f"Player {answer.player}: name positions {_listed(answer.positions)}."
    elif others := [at for at in answer.candidates if at != answer.position]:
        lines.append(f"Just as good: {_listed(others)}.")
    if answer.value is None:
        lines.append("This is a rule of thumb, not a solved model's choice.")
    else:
        lines.append(f"Value ({answer.objective}): {answer.value:+.10f}")
    return "\n".join(lines)


def review(answer: Review) -> str:
    lines = [f"flip  player  position  {'played':<10} {'best':<10}    cost"]
    for flip in answer.flips:
        cost = "-" if flip.cost is None else f"{flip.cost:.4f}"
        row = f"{flip.index:>4}  {flip.player:>6}  {flip.position:>8}  {flip.played:<10}"
        comment = flip.comment or ""
        if flip.taken_by is not None:
            comment += f" Player {flip.taken_by} took it at flip {flip.taken_at}."
        lines.append(f"{row} {flip.best:<10} {cost:>7}  {comment}".rstrip())
    lines.append("")
    return "\n".join([*lines, *map(_total, answer.totals)])


def _total(total: PlayerTotal) -> str:
    objective = total.objective
    counts = f"attempts: {total.attempts}, mistakes: {total.mistakes}"
    counts += f", pairs overlooked: {total.pairs_overlooked}"
    accuracy = "" if total.accuracy is None else f"; accuracy {total.accuracy:.0%}"
    cost = f"no flip was judged ({objective})"
    if total.cost is not None:
        cost = f"cost {total.cost:.4f} ({objective}) over {total.flips_judged} judged flips"
    return f"Player {total.player}: {cost}; {counts}{accuracy}."


def forecast(answer: Forecast) -> str:
    lines = []
    if answer.wins and answer.ci95 and len(answer.wins) > 1:
        for seat, (wins, ci95) in enumerate(zip(answer.wins, answer.ci95.wins, strict=True)):
            score = f", with {answer.scores[seat]:.1f} on average" if answer.scores else ""
            lines.append(f"{_who(answer, seat)}: wins {wins:.1%} +/- {ci95:.1%}{score}.")
        lines.append(f"Draw: {answer.draws:.1%}.")
    if answer.games is None:
        return "\n".join([*lines, "The game is over."])
    if answer.attempts.mean is not None:
        most = dict(answer.attempts.percentiles)[90]
        lines.append(
            f"Attempts to come: {answer.attempts.mean:.1f}; in 9 games of 10, {most} or fewer."
        )
    if answer.aim and answer.aim.chance is None:
        lines.append("No level that can be played out here gives that chance.")
    elif answer.aim:
        lines.append(
            f"Bots of level {answer.aim.level:g} give a chance of {answer.aim.chance:.0%}."
        )
    unfinished = f", of which {answer.unfinished:.0%} did not finish" if answer.unfinished else ""
    return "\n".join([*lines, f"From {answer.games:,} games ({answer.basis}){unfinished}."])


def _who(answer: Forecast, seat: int) -> str:
    level, rating = answer.levels[seat], answer.ratings[seat]
    doubt = f", from {rating.low:g} to {rating.high:g}" if rating else ""
    return f"Player {seat}" + ("" if level is None else f" (level {level:g}{doubt})")


def pars(rows: Mapping[str, Par]) -> str:
    shares = (1, 10, 50, 90, 99)
    titles = [*(f"{percent}%" for percent in shares), "3 stars", "2 stars", "limit"]
    lines = [f"{'attempts':<10}{'mean':>8}" + "".join(f"{title:>8}" for title in titles)]
    for who, par in rows.items():
        attempts = [each.attempts for each in par.percentiles if each.percent in shares]
        attempts += [each.attempts for each in par.stars]
        basis = "exact" if par.games is None else f"{par.games:,} games"
        unfinished = f", {par.unfinished:.1%} unfinished" if par.unfinished else ""
        cells = "".join(f"{each or '-':>8}" for each in attempts)
        mean = "-" if par.mean is None else f"{par.mean:.1f}"
        lines.append(f"{who:<10}{mean:>8}{cells}  {basis}{unfinished}")
    return "\n".join([*lines, "Under each share of games are the attempts that it stays within."])


def samples(answer: Par) -> str:
    return "\n".join(answer.samples or ())


def strength(request: ParRequest) -> str:
    if request.rating is not None:
        return "rating"
    level = TOP_LEVEL if request.level is None else request.level
    return f"level {level:g}" if request.m is None else f"M={request.m}"


def rating(answer: Rated) -> str:
    games, level = answer.games, "unknown, since nothing tested their memory"
    if answer.level is not None:
        level = f"{answer.level:.1f} (90% interval {answer.low:.1f} to {answer.high:.1f})"
        level += f"; next time, give --rating {answer.level:g},{answer.low:g},{answer.high:g}"
    by_chance = f"where chance gives {answer.blind_matches_expected:.1f}"
    lines = [
        f"Games     {len(games)} ({sum(game.finished for game in games)} finished)",
        f"Attempts  {_listed(game.attempts for game in games)}",
        f"Level     {level}",
        f"Recalled  {answer.recalled} of {answer.chances} chances",
        f"Luck      {answer.luck:.3g} ({answer.blind_matches} blind matches, {by_chance})",
    ]
    lines += [
        f"          Game {number} is left out of luck: {_LEFT_OUT[reason]}."
        for number, game in enumerate(games, start=1)
        if (reason := game.left_out_of_luck)
    ]
    if flips := answer.flips_left_out_of_luck:
        lines.append(f"          Flips that may have been no guess, and are left out: {flips}.")
    return "\n".join(lines)


def simulation(answer: Simulation) -> str:
    request, result = answer.request, answer.result
    assert result is not None
    first, *others = map(_player, request.players)
    who = f"{first} starts against {', '.join(others)}" if others else f"{first} alone"
    groups = "pairs" if request.group_size == 2 else "sets"
    lines = [f"{result.games:,} games of {request.n} {groups}: {who}"]
    if others and result.wins:
        seats = (
            ["First", "Second"]
            if len(others) == 1
            else [f"Seat {n}" for n in range(len(others) + 1)]
        )
        names = [*(f"{seat} wins" for seat in seats), "Draws", "Stalemates"]
        shares = (
            (*(each.wins or ()), each.draws, each.stalemates) for each in (result, result.ci95)
        )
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
    if result.attempts and result.attempts.mean is not None:
        lines.append(f"  {'Attempts':<13}{result.attempts.mean:>7.2f}")
    if result.cut_off:
        lines.append(
            f"  {result.cut_off:,} games were cut off. What they leave in doubt is not shown."
        )
    return "\n".join(lines)


def _player(player: Player) -> str:
    if player.level is not None:
        return f"level {player.level:g}"
    traits = ["perfect recall" if player.m is None else f"M={player.m}"]
    traits += [f"{name}={value}" for name in ("sigma", "decay") if (value := getattr(player, name))]
    return f"{player.strategy} ({', '.join(traits)})"


def _listed(numbers: Iterable[int]) -> str:
    return ", ".join(map(str, numbers))
