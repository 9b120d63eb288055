"""A Clash of Wills that is thrown by hand, as a challenge is."""

from collections.abc import Sequence
from typing import NamedTuple

from rulebook.play.challenges import THROWS, wins_tie
from rulebook.rulesets.rules import Rules


class Bout(NamedTuple):
    """One throw of a clash, from one contestant's side."""

    throw: str
    won: bool


def wins(rules: Rules, throw: str, pool: int, opposing: int) -> bool:
    return wins_tie(rules, pool, opposing) if throw == "tie" else throw == "win"


def bout(rules: Rules, throw: str, pool: int, opposing: int) -> tuple[Bout, Bout]:
    """How it went for the one who starts it, and for the other."""
    won = wins(rules, throw, pool, opposing)
    opposite = {"win": "loss", "tie": "tie", "loss": "win"}
    return Bout(throw, won), Bout(opposite[throw], not won)


def chances(rules: Rules, pools: Sequence[int]) -> list[float]:
    """The first meets the second, and each winner meets the next."""
    standing = [1.0]
    for next_pool in pools[1:]:
        standing = [
            chance * sum(wins(rules, x, pool, next_pool) for x in THROWS) / len(THROWS)
            for chance, pool in zip(standing, pools, strict=False)
        ]
        standing.append(1 - sum(standing))
    return standing
