"""Reads the objects of a REST body: flips, events and snapshots. A None counts as left out."""

from collections.abc import Mapping
from dataclasses import fields
from enum import StrEnum
from typing import Any

from memory_solver.errors import InputError, choice, required
from memory_solver.game.events import Action, Cell, End, Flip, Leave, Show, Shuffle, Skip
from memory_solver.game.snapshot import Peeked, Preview, Seen, Snapshot

Written = Mapping[str, Any]
"""An object as it stands in a REST body."""

_OF_A_CARD = ("card", "col", "position", "row")


class Event(StrEnum):
    SKIP = "skip"
    LEAVE = "leave"
    SHOW = "show"
    SHUFFLE = "shuffle"
    END = "end"


def read_action(written: Written) -> Action:
    given = given_fields(written, (*_OF_A_CARD, "player", "at_ms", "event", "board"))
    event = choice(Event, given["event"], "event") if "event" in given else None
    card, player = given.get("card"), given.get("player")
    of_a_card = [name for name in _OF_A_CARD if name in given]
    if "board" in given and event is not Event.SHUFFLE:
        raise InputError("board", "only a shuffle deals a new board; leave this out")
    if event is None:
        return Flip(_place(given), card, player, given.get("at_ms"))
    if event is Event.SHOW:
        return Show(_place(given) if of_a_card else None, card, player)
    if of_a_card:
        raise InputError(of_a_card[0], f"the event {event} turns no card; leave this out")
    if event is Event.SHUFFLE:
        return Shuffle(given.get("board"))
    if event is Event.END:
        return End()
    return Skip(player) if event is Event.SKIP else Leave(player)


def read_snapshot(written: Written) -> Snapshot:
    given = given_fields(written, tuple(field.name for field in fields(Snapshot)), "start.")
    for name, kind in (("seen", Seen), ("peeks", Peeked), ("named", Seen), ("previews", Preview)):
        given[name] = tuple(
            _card(each, kind, f"start.{name}[{index}].")
            for index, each in enumerate(given.get(name, ()))
        )
    return Snapshot(**given)


def _card(written: Written, kind: Any, place: str) -> Any:
    given = kind._field_defaults | given_fields(written, kind._fields, place)
    return kind(*(required(given, name, place) for name in kind._fields))


def _place(given: Written) -> Any:
    if "row" not in given and "col" not in given:
        return required(given, "position")
    if "position" in given:
        raise InputError("position", "row and col say the same; give position, or those two")
    return Cell(required(given, "row"), required(given, "col"))


def given_fields(written: Written, names: tuple[str, ...], place: str = "") -> dict[str, Any]:
    for name in written:
        if name not in names:
            raise InputError(f"{place}{name}", f"there is no such field; use {', '.join(names)}")
    return {name: value for name, value in written.items() if value is not None}
