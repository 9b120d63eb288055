"""Remorse, and losing Humanity. A breaking point is rolled in `challenges`."""

from dataclasses import dataclass

from rulebook.character.sheet import Changes, Sheet, highest
from rulebook.play.moves import Move


def change(sheet: Sheet, by: int) -> Changes:
    """As far as it will go."""
    now = sheet.rating("humanity")
    after = min(max(now + by, 0), highest("humanity"))
    return {"humanity": [now, after]} if after != now else {}


@dataclass(frozen=True)
class Remorse:
    move: Move  # of her trackers
    loses_humanity: bool


def remorse(sheet: Sheet, passed: bool) -> Remorse:
    """Either way her Stains are cleared. Failing also costs Humanity."""
    return Remorse(Move(tests_remorse=True), not passed and bool(change(sheet, -1)))
