"""What a throw comes to, and what a hit does, as tables in which a phone looks the answer up."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import NamedTuple

from conflicts.queries.wording import result_text
from rulebook.core.dice import Part
from rulebook.play import challenges, consequences, results
from rulebook.play.challenges import Attempt, Party, Pools
from rulebook.play.pools import Pool
from rulebook.play.results import Result
from rulebook.rulesets.rules import Rules

SIZES = range(-10, 41)  # of a pool
MOST_SUCCESSES = 12


class Blow(NamedTuple):
    """One of all the attacks that do the same to any target."""

    attacker: Party
    tried: Attempt


class Hit(NamedTuple):
    text: str
    damage: int


def _sized(pool: Pool, size: int) -> Pool:
    return replace(pool, parts=[Part("", size)])


def throws(rules: Rules) -> dict[str, object]:
    """By her pool and then the other, a 1 where she takes a tie, and where a win is critical."""

    def table(throw: str, fact: str) -> list[str]:
        def cell(own: int, other: int) -> str:
            both = Pools(_sized(Pool(), own), _sized(Pool(), other))
            return "1" if getattr(results.thrown(rules, both, throw), fact) else "0"

        return ["".join(cell(own, other) for other in SIZES) for own in SIZES]

    return {
        "least": SIZES.start,
        "ties": table("tie", "succeeded"),
        "criticals": table("win", "critical"),
    }


def _results(rules: Rules, both: Pools) -> Iterator[Result | None]:
    if rules.ruleset.rolls_dice:
        for successes in range(1, MOST_SUCCESSES + 1):
            tried = Attempt(successes=successes, target_successes=0)
            yield results.result(rules, both, tried, None)
        return
    for own, other in ((SIZES[0], SIZES[-1]), (SIZES[-1], SIZES[0])):
        lopsided = replace(both, own=_sized(both.own, own), opposing=_sized(both.opposing, other))
        yield results.thrown(rules, lopsided, "win")


def _hit(rules: Rules, both: Pools, result: Result) -> Hit:
    _on_attacker, on_target = consequences.of_challenge(both, result)
    lines = [result_text(rules, result, both.damage_kind)]
    if target := both.opposing.force:
        lines += consequences.of_outcomes(target, on_target, both.damage_kind).lines
    return Hit(", ".join(lines), result.damage)


def hits(rules: Rules, blow: Blow, target: Party) -> tuple[Hit, ...]:
    """A plain hit and a critical one. Where dice are rolled, one for each number of successes."""
    both = challenges.pools(rules, blow.attacker, blow.tried, target)
    return tuple(_hit(rules, both, x or Result(False)) for x in _results(rules, both))


def bearing(pool: Pool, *figures: str) -> Hashable:
    """Two sides for which this is the same, give and take the same hits."""
    if not (force := pool.force):
        return ()
    switches = ("never-critical", "succeeds", "fails", "immunity", "hunger-taken", "size")
    applied = force.of(*figures, *switches)
    # An immunity is named in the words of a hit.
    changes = {(x.modifier.changes, x.modifier.to and x.source.name, x.amount) for x in applied}
    following = {
        (source.slug, source.rating)
        for source in force.sources
        if any(x.at == "challenge" and not x.tick for x in source.outcomes)
    }
    return repr((sorted(changes, key=repr), sorted(following)))
