"""Remorse, and losing Humanity. A breaking point is rolled in `challenges`."""

from dataclasses import dataclass

from rulebook.character.sheet import Changes, Sheet
from rulebook.play.moves import Move


def loss(sheet: Sheet) -> Changes:
    """One dot, if she has any left."""
    humanity = sheet.rating("humanity")
    return {"humanity": [humanity, humanity - 1]} if humanity else {}


@dataclass(frozen=True)
class Remorse:
    move: Move  # of her trackers
    loses_humanity: bool


def remorse(sheet: Sheet, passed: bool) -> Remorse:
    """Either way her Stains are cleared. Failing also costs Humanity."""
    return Remorse(Move(tests_remorse=True), not passed and bool(loss(sheet)))
