"""Each contestant's chance of winning a Clash of Wills, calculated and not simulated."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, product
from operator import mul

from rulebook.core.dice import AGAIN, succeeds

MAX_CONTESTANTS = 8  # the work triples with each one
DEPTH = 15  # more tens in a row than this are rarer than a float can tell
NEGLIGIBLE = 1e-18


def _one_die(pool: int) -> list[float]:
    import icepool  # late, because only a storyteller's preview needs it

    die = icepool.d10.explode([AGAIN], depth=DEPTH) if pool else icepool.d10
    # An exploded die totals ten for each ten, and then its last face.
    successes = die.map(lambda total: total // AGAIN + succeeds(total % AGAIN, pool))
    return [count / successes.denominator() for count in successes.quantities()]


@cache
def _spread(pool: int) -> list[float]:
    """The chance of exactly 0, 1, 2… successes. Summed in floats: fractions take seconds."""
    if pool <= 1:
        return _one_die(pool)
    die = _spread(1)
    others = _spread(pool - 1)
    spread = [0.0] * (len(die) + len(others) - 1)
    for (own, chance), (theirs, likewise) in product(enumerate(die), enumerate(others)):
        spread[own + theirs] += chance * likewise
    while spread[-1] < NEGLIGIBLE:
        spread.pop()
    return spread


def _by_group(rows: list[list[float]]) -> list[list[float]]:
    """For every group of contestants, as a bit mask, the product of its members' rows."""
    products = [[1.0] * len(rows[0])]
    for row in rows:
        products += [list(map(mul, so_far, row)) for so_far in products]
    return products


@lru_cache(maxsize=1024)
def _chances(pools: tuple[int, ...]) -> tuple[float, ...]:
    spreads = [_spread(pool) for pool in pools]
    longest = max(map(len, spreads))
    exactly = [[*spread, *[0.0] * (longest - len(spread))] for spread in spreads]
    all_at = _by_group(exactly)
    all_below = _by_group([[0.0, *accumulate(row[:-1])] for row in exactly])

    wins = {1 << who: [float(who == x) for x in range(len(pools))] for who in range(len(pools))}
    for group in range(1, len(all_at)):
        if group in wins:
            continue
        # A tie of the whole group only repeats the round, so it is left out and the rest scaled up.
        shares = [0.0] * len(pools)
        leaders = group
        while leaders := (leaders - 1) & group:
            chance = sum(map(mul, all_at[leaders], all_below[group ^ leaders]))
            shares = [old + chance * new for old, new in zip(shares, wins[leaders], strict=True)]
        settled = 1 - sum(all_at[group])
        wins[group] = [share / settled for share in shares]
    return tuple(min(chance, 1.0) for chance in wins[len(all_at) - 1])


def chances(pools: Sequence[int]) -> Sequence[float | None]:
    if len(pools) > MAX_CONTESTANTS:
        return [None] * len(pools)
    return _chances(tuple(max(pool, 0) for pool in pools))
