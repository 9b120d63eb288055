"""What a throw or a roll between two pools comes to."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random

from rulebook.character.figures import body_size
from rulebook.core.dice import EXCEPTIONAL, Part, Roll, is_dramatic, roll, size
from rulebook.play import harm
from rulebook.play.challenges import Attempt, Pools, wins_tie
from rulebook.play.pools import Pool
from rulebook.rulesets.rules import Rules

HEAVY = 5  # points of damage


@dataclass(frozen=True)
class Result:
    succeeded: bool
    critical: bool = False
    wounds: dict[str, int] = field(default_factory=dict)  # by kind, the worst first
    rolls: Sequence[Roll] = ()  # hers, and then the target's in a contest or a dodge
    stunning: bool = False
    dramatic: bool = False

    @property
    def damage(self) -> int:
        return sum(self.wounds.values())

    @property
    def worst(self) -> str:
        return next(iter(self.wounds), "")

    @property
    def lighter(self) -> int:
        """The damage that is not of the worst kind."""
        return self.damage - self.wounds.get(self.worst, 0)

    @property
    def facts(self) -> list[str]:
        """Its circumstances."""
        more = {"heavy": self.damage >= HEAVY, "stunning": self.stunning, "dramatic": self.dramatic}
        return [*result_facts(self.succeeded, self.critical), *(x for x in more if more[x])]


def result_facts(succeeded: bool, critical: bool = False) -> list[str]:
    if not succeeded:
        return ["lost"]
    return ["won", "critical"] if critical else ["won"]


def _success(both: Pools, points: int, critical: bool = False) -> Result:
    """An attack's `points` are its damage before weapons and armour."""
    if not (both.damage_kind and (target := both.opposing.force)):
        return Result(True, critical)
    weapon = both.own.total("damage")
    dealt = min([points + weapon, *(x.amount for x in both.own.of("most-damage"))])
    damage = harm.suffered(target, dealt - both.armour)
    wounds = harm.by_kind(target.rules, both.damage_kind, damage, both.lighter)
    stunning = bool(damage) and damage + weapon >= body_size(target)
    return Result(True, critical, wounds, stunning=stunning)


def _is_critical(rules: Rules, both: Pools, throw: str | None) -> bool:
    if both.own.because("never-critical") or both.opposing.because("never-critical"):
        return False
    if both.own.because("always-critical"):
        return True
    own, other = (max(x.size + x.total("critical"), 0) for x in (both.own, both.opposing))
    enough = {"double": own >= 2 * other, "higher": True, "never": False}[rules.house.critical]
    return throw == "win" and bool(both.opposing.parts) and own > other and enough


def _succeeds(rules: Rules, both: Pools, throw: str | None) -> bool | None:
    if both.foregone is not None:
        return both.foregone
    if throw != "tie":
        return throw == "win" if throw else None
    if not both.opposing.parts:
        return None
    return wins_tie(rules, both.own.size, both.opposing.size)


def _won(rules: Rules, both: Pools, throw: str | None) -> Result:
    critical = _is_critical(rules, both, throw)
    return _success(both, 2 if critical else 1, critical)


def thrown(rules: Rules, both: Pools, throw: str | None) -> Result | None:
    """None where that does not settle it, as with a tie and no other pool to compare."""
    succeeds = _succeeds(rules, both, throw)
    if succeeds is None:
        return None
    return _won(rules, both, throw) if succeeds else Result(False)


def _roll(typed: int | None, pool: Pool, dice: list[Part], source: Random) -> Roll:
    return roll(size(dice), source, pool.quality) if typed is None else Roll(None, typed)


def _rolled(both: Pools, tried: Attempt, source: Random) -> Result:
    rolls = [_roll(tried.successes, both.own, both.dice, source)]
    if tried.against or both.dodged:
        rolls.append(_roll(tried.target_successes, both.opposing, both.opposing.parts, source))
    own = rolls[0].successes
    other = sum(x.successes for x in rolls[1:])
    wins = own > other if both.foregone is None else both.foregone  # a tie is the defender's
    if not wins:
        return Result(False, rolls=rolls, dramatic=is_dramatic(rolls[0].dice, size(both.dice)))
    if both.dodged:
        own -= other
    return replace(_success(both, max(own, 1), own >= EXCEPTIONAL), rolls=rolls)


def result(rules: Rules, both: Pools, tried: Attempt, source: Random | None) -> Result | None:
    """None if what is given does not settle it. Without a `source`, nothing is rolled."""
    if tried.succeeded is False:
        return Result(False)
    if not rules.ruleset.rolls_dice:
        return _won(rules, both, None) if tried.succeeded else thrown(rules, both, tried.throw)
    if tried.succeeded:
        return _success(both, tried.successes or 1)
    waits = (tried.against or both.dodged) and tried.target_successes is None
    typed = tried.successes is not None and not waits
    return _rolled(both, tried, source or Random(0)) if source or typed else None
