"""Pools of d10s. The source of chance is always passed in."""

from collections.abc import Iterable
from random import Random
from typing import NamedTuple

SUCCESS = 8
AGAIN = 10
NEVER_AGAIN = 11  # which no die shows
EXCEPTIONAL = 5  # successes
WILLPOWER_DICE = 3
MAX_TRIES = 2000


class Part(NamedTuple):
    """One term in the sum behind a pool."""

    name: str
    dice: int


class Roll(NamedTuple):
    dice: list[int] | None  # None where real dice were rolled and only the successes typed in
    successes: int


class Quality(NamedTuple):
    """How the dice of a roll behave."""

    again: int = AGAIN  # a die that shows this or more earns another
    rote: bool = False  # each die of the pool that fails is rolled once more


PLAIN = Quality()


def size(parts: Iterable[Part]) -> int:
    return sum(part.dice for part in parts)


def succeeds(die: int, pool: int) -> bool:
    return die >= (SUCCESS if pool > 0 else AGAIN)


def roll_alike(pool: int, successes: int, source: Random, quality: Quality = PLAIN) -> Roll:
    """Dice of another pool with the same successes, for one who must not learn the true pool."""
    rolls = (roll(pool, source, quality) for _try in range(MAX_TRIES))
    return next((x for x in rolls if x.successes == successes), Roll(None, successes))


def roll(pool: int, source: Random, quality: Quality = PLAIN) -> Roll:
    """Each die is followed by those that it earned. An empty pool rolls one chance die."""
    dice = []
    for _die in range(max(pool, 1)):
        dice.append(source.randint(1, 10))
        if quality.rote and not succeeds(dice[-1], pool) and not is_dramatic(dice, pool):
            dice.append(source.randint(1, 10))
        while pool > 0 and dice[-1] >= quality.again:
            dice.append(source.randint(1, 10))
    return Roll(dice, sum(succeeds(die, pool) for die in dice))


def is_dramatic(dice: list[int] | None, pool: int) -> bool:
    """A dramatic failure is a 1 on a chance die."""
    return pool <= 0 and dice == [1]
