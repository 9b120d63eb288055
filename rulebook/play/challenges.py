"""A challenge: the two pools, and what a throw or a roll between them comes to."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Literal

from rulebook.character.in_force import InForce, in_force
from rulebook.character.sheet import Sheet, kind_of
from rulebook.character.state import State
from rulebook.core.dice import EXCEPTIONAL, WILLPOWER_DICE, Part, Roll, roll, size
from rulebook.core.refusals import Refusal, refuse
from rulebook.core.value import Value
from rulebook.core.words import _, no_such, title
from rulebook.play import bodies, harm
from rulebook.play.clash import potency, rated
from rulebook.play.pools import Pool, facts_about, pool_of, term, terms, willpower
from rulebook.rulesets.rules import Rules

THROWS = ("win", "tie", "loss")


@dataclass(frozen=True)
class Party:
    name: str
    sheet: Sheet
    state: State = field(default_factory=State)
    touchstones: int = 0


class Attempt(Value):
    """What is tried: an attack, some traits, a frenzy or a breaking point. And how it went."""

    attack: str = ""
    weapon: tuple[str, ...] = ()  # gear
    traits: tuple[str, ...] = ()
    against: tuple[str, ...] = ()
    frenzy: bool = False
    breaking_point: int | None = None  # its level
    difficulty: int | None = None
    modifier: int = 0
    target_modifier: int = 0
    spend_willpower: bool = False
    potency: bool = False  # is added to her pool
    target_potency: bool = False
    ticks: tuple[str, ...] = ()

    throw: Literal["win", "tie", "loss"] | None = None
    successes: int | None = None  # of real dice
    target_successes: int | None = None
    succeeded: bool | None = None  # decided at the table

    @property
    def name(self) -> str:
        if self.attack:
            return _("Attack with %s") % title(self.attack)
        if self.traits:
            return " + ".join(map(title, self.traits))
        return _("Resisting frenzy") if self.frenzy else _("A breaking point")


@dataclass(frozen=True)
class Pools:
    own: Pool
    opposing: Pool = field(default_factory=Pool)  # empty where nothing opposes it
    damage_kind: str = ""  # of an attack

    @property
    def margin(self) -> int:
        """What weapons and powers add to a hit, less armour."""
        return self.own.total("damage") - self.opposing.total("armour")

    @property
    def foregone(self) -> bool | None:
        """Whether it succeeds, where something in force settles that with no throw."""
        if self.own.because("fails") or self.opposing.because("succeeds"):
            return False
        return True if self.own.because("succeeds") or self.opposing.because("fails") else None

    @property
    def resistance(self) -> list[Part]:
        return as_resistance(self.opposing.parts) if self.damage_kind else []


@dataclass(frozen=True)
class Result:
    succeeded: bool
    critical: bool = False
    damage: int = 0
    rolls: Sequence[Roll] = ()  # hers, and then the target's in a contest


def result_facts(succeeded: bool, critical: bool = False) -> list[str]:
    if not succeeded:
        return ["lost"]
    return ["won", "critical"] if critical else ["won"]


def as_resistance(defence: Sequence[Part]) -> list[Part]:
    """Where dice are rolled, Defence comes off the attacker's."""
    points = size(defence)
    return [Part(_("Target’s Defence"), -points)] if points > 0 else []


def faults(rules: Rules, tried: Attempt, targeted: bool) -> Iterator[tuple[str, str]]:
    """Field and message for whatever makes no challenge."""
    ruleset = rules.ruleset
    tables = rules.tables
    if sum(map(bool, (tried.attack, tried.traits, tried.frenzy, tried.breaking_point))) != 1:
        yield "traits", _("Say what is tried: an attack, some traits, frenzy or a breaking point.")
    for name in ("traits", "against"):
        yield from ((name, no_such(x)) for x in getattr(tried, name) if x not in rules.pool_traits)
    if tried.attack and tried.attack not in tables.attacks:
        yield "attack", _("Attack with one of these: %s.") % ", ".join(tables.attacks)
    for slug in tried.weapon:
        if slug not in rules.gear:
            yield "weapon", no_such(slug)
        elif tried.attack not in rules.gear[slug].attacks:
            yield "weapon", _("%s is not a weapon for that attack.") % rules.gear[slug].name
    if (tried.attack or tried.against) and not targeted:
        yield "target", _("Choose whom it is against.")
    if (tried.frenzy or tried.breaking_point) and targeted:
        yield "target", _("That is against nobody else.")
    if tried.against and (tried.difficulty is not None or not tried.traits):
        yield "against", _("Give these only with traits, and in place of a difficulty.")
    if tried.attack and tried.difficulty is not None:
        yield "difficulty", _("An attack is against the target’s defence. Give a modifier.")
    if tried.spend_willpower and (tried.frenzy or tried.breaking_point):
        yield "spend_willpower", _("Willpower adds no dice to this.")
    if tried.potency and not tried.traits:
        yield "potency", _("Potency is added only to some traits.")
    if tried.target_potency and not tried.against:
        yield "target_potency", _("Potency is added only to some traits.")
    foreign = ["throw", "difficulty"]
    if not ruleset.rolls_dice:
        foreign = ["successes", "target_successes", "breaking_point", "spend_willpower"]
    for name in foreign:
        if getattr(tried, name) is not Attempt.model_fields[name].default:
            yield foreign_to(rules, name)


def foreign_to(rules: Rules, field: str) -> tuple[str, str]:
    return field, _("%s has no such thing.") % rules.ruleset.name


def unsettled(throw: str | None) -> tuple[str, str]:
    """Field and message for a throw that gave no result."""
    if throw:
        return "difficulty", _("A tie compares the pools. Give the other one.")
    return "throw", _("Say how the throw went.")


def refusals(
    rules: Rules, party: Party, tried: Attempt, transformed: bool, there: bool
) -> Iterator[Refusal]:
    yield from bodies.check_able(party.name, party.state.conditions)
    if (tried.frenzy or tried.breaking_point) and party.sheet.creature != "vampire":
        yield refuse("no-test", _("%(name)s is no vampire."), name=party.name)
    elif (tried.breaking_point or 0) > party.sheet.rating("humanity"):
        message = _("That breaking point is above the Humanity of %(name)s.")
        yield refuse("no-test", message, name=party.name)
    if not there:
        yield bodies.absence_refusal(rules, party.name)
    if transformed and _is_armed(rules, tried):
        yield bodies.weapon_refusal(party.name)
    if tried.spend_willpower and not willpower(rules, party.sheet, party.state):
        message = _("%(name)s has no Willpower left. Roll without it.")
        yield refuse("no-willpower", message, name=party.name)


def _is_armed(rules: Rules, tried: Attempt) -> bool:
    return bool(tried.weapon or (tried.attack and rules.tables.attacks[tried.attack].armed))


def _breaking_point(rules: Rules, party: Party, level: int) -> list[Part]:
    by_touchstones = rules.tables.touchstone_dice
    touchstones = by_touchstones[min(party.touchstones, len(by_touchstones) - 1)]
    banes = sum(kind_of(trait) == "bane" for trait in party.sheet.traits)
    parts = [
        Part(_("Level %d gives") % level, rules.tables.breaking_point_dice[level - 1]),
        Part(_("Touchstones") if party.touchstones else _("No Touchstone"), touchstones),
    ]
    if banes:
        parts.append(Part(_("Banes"), -banes))
    return parts


def _frenzy(rules: Rules, party: Party) -> list[Part]:
    if rules.tables.frenzy:
        return terms(rules, party.sheet, rules.tables.frenzy)
    bonus = rules.tables.frenzy_by_humanity[min(party.sheet.rating("humanity"), 10)]
    left = willpower(rules, party.sheet, party.state)
    return [Part(_("Willpower"), left), Part(_("Humanity’s bonus"), bonus)]


def _facts_about(rules: Rules, other: Party | None) -> list[str]:
    return facts_about(rules, other.sheet, other.state) if other else []


def own_pool(rules: Rules, party: Party, tried: Attempt, target: Party | None = None) -> Pool:
    """Before any Defence. A player's is made with no `target`, whose nature may be a secret."""
    slugs = tried.traits
    facts = ["starts", *_facts_about(rules, target)]
    if tried.attack:
        slugs = (rules.tables.attacks[tried.attack].attribute, tried.attack)
        facts += ["attack", f"by-{tried.attack}"]
    base = terms(rules, party.sheet, slugs)
    if tried.frenzy:
        base = _frenzy(rules, party)
        facts = ["frenzy", *rules.tables.frenzy]
    if tried.breaking_point:
        base = _breaking_point(rules, party, tried.breaking_point)
        facts = ["breaking-point"]
    force = in_force(rules, party.sheet, party.state, [*slugs, *facts], tried.ticks, tried.weapon)
    if tried.potency:
        base += potency_in(force)
    if tried.spend_willpower:
        base.append(Part(_("Willpower"), WILLPOWER_DICE))
    return pool_of(force, base, tried.modifier, hindered=not tried.breaking_point)


def potency_in(force: InForce) -> list[Part]:
    rated = potency(force.rules, force.sheet)
    return [*rated, *force.parts("potency")] if rated else []


def defence(
    rules: Rules,
    party: Party,
    attack: str,
    modifier: int = 0,
    ticks: Collection[str] = (),
    attacker: Party | None = None,
) -> Pool:
    sheet = party.sheet
    choices = rules.tables.defence
    slugs = [min(choice, key=lambda x: term(rules, sheet, x).dice) for choice in choices]
    traits = [f"{'skill' if x in rules.ruleset.skill_slugs else 'attribute'}:{x}" for x in slugs]
    base = [rated(rules, sheet, trait) for trait in traits]  # with no penalty for being unskilled
    facts = [*slugs, "defence", f"against-{attack}", *_facts_about(rules, attacker)]
    force = in_force(rules, sheet, party.state, facts, ticks)
    if rules.tables.attacks[attack].defended:
        return pool_of(force, base, modifier, ("pool", "defence"), hindered=False)
    return pool_of(force, [], modifier, figures=(), hindered=False)


def opposing_traits(
    rules: Rules,
    party: Party,
    against: Sequence[str],
    modifier: int = 0,
    ticks: Collection[str] = (),
    other: Party | None = None,
    with_potency: bool = False,
) -> Pool:
    facts = [*against, "resists", *_facts_about(rules, other)]
    force = in_force(rules, party.sheet, party.state, facts, ticks)
    base = terms(rules, party.sheet, against)
    return pool_of(force, base + potency_in(force) if with_potency else base, modifier)


def difficulty(base: int | None, own: Pool, modifier: int, *more: Part) -> Pool:
    if base is None:
        return Pool()
    harder = [Part(x.source.name, x.amount) for x in own.of("difficulty")]
    extra = [*more, *harder, Part(_("Modifier"), modifier)]
    return Pool([Part(_("Difficulty"), base), *(part for part in extra if part.dice)])


def _damage_kind(rules: Rules, tried: Attempt, own: Pool, against: Pool, target: Party) -> str:
    kinds = rules.ruleset.damage_kinds
    cuts = _is_armed(rules, tried) and target.sheet.creature != "vampire"
    kind = kinds[-2] if cuts else kinds[0]
    if own.because("aggravated"):
        kind = kinds[-1]
    return harm.kind_suffered(against.force, kind) if against.force else kind


def facing(own: Pool, opposing: Pool, damage_kind: str = "") -> Pools:
    """Each with what the other side adds to it."""

    def helped(pool: Pool, other: Pool) -> Pool:
        added = [Part(x.source.name, x.amount) for x in other.of("other-pool") if x.amount]
        return replace(pool, parts=[*pool.parts, *added]) if pool.parts else pool

    return Pools(helped(own, opposing), helped(opposing, own), damage_kind)


def _without_armour(rules: Rules, party: Party) -> Party:
    ready = [slug for slug in party.state.worn if rules.gear[slug].attacks]
    return replace(party, state=replace(party.state, worn=ready))


def pools(rules: Rules, party: Party, tried: Attempt, target: Party | None) -> Pools:
    own = own_pool(rules, party, tried, target)
    modifier = tried.target_modifier
    if target and tried.attack:
        if own.because("ignores-armour"):
            target = _without_armour(rules, target)
        against = defence(rules, target, tried.attack, modifier, tried.ticks, party)
        return facing(own, against, _damage_kind(rules, tried, own, against, target))
    if target and tried.against:
        options = (modifier, tried.ticks, party, tried.target_potency)
        return facing(own, opposing_traits(rules, target, tried.against, *options))
    base = tried.difficulty
    if tried.frenzy and base is None and not rules.ruleset.rolls_dice:
        base = rules.house.frenzy_difficulty
    return Pools(own, difficulty(base, own, modifier))


def as_each_knows(rules: Rules, party: Party, tried: Attempt, target: Party | None) -> Pools:
    """From the state that each side knows, and with nothing that goes by the other side."""
    own = own_pool(rules, party, tried)
    options = (tried.target_modifier, tried.ticks)
    if target and tried.attack:
        return Pools(own, defence(rules, target, tried.attack, *options))
    if target and tried.against:
        against = opposing_traits(
            rules, target, tried.against, *options, None, tried.target_potency
        )
        return Pools(own, against)
    return Pools(own)


def _hit(both: Pools, points: int) -> int:
    if not (both.damage_kind and both.opposing.force):
        return 0
    dealt = min(
        [points + both.own.total("damage"), *(x.amount for x in both.own.of("most-damage"))]
    )
    return harm.suffered(both.opposing.force, dealt - both.opposing.total("armour"))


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


def wins_tie(rules: Rules, pool: int, opposing: int) -> bool:
    """For whoever starts it."""
    return pool > opposing or (pool == opposing and rules.house.equal_pools == "attacker")


def _won(rules: Rules, both: Pools, throw: str | None) -> Result:
    critical = _is_critical(rules, both, throw)
    return Result(True, critical, _hit(both, 2 if critical else 1))


def thrown(rules: Rules, both: Pools, throw: str | None) -> Result | None:
    """None where that does not settle it, as with a tie and no other pool to compare."""
    succeeds = _succeeds(rules, both, throw)
    if succeeds is None:
        return None
    return _won(rules, both, throw) if succeeds else Result(False)


def dice(both: Pools) -> list[Part]:
    return both.own.parts + both.resistance


def _rolled(both: Pools, tried: Attempt, source: Random) -> Result:
    def made(typed: int | None, pool: int) -> Roll:
        return roll(pool, source) if typed is None else Roll(None, typed)

    rolls = [made(tried.successes, size(dice(both)))]
    if tried.against:
        rolls.append(made(tried.target_successes, both.opposing.size))
    own = rolls[0].successes
    other = rolls[1].successes if tried.against else 0
    wins = own > other if both.foregone is None else both.foregone  # a tie is the defender's
    if not wins:
        return Result(False, rolls=rolls)
    return Result(True, own >= EXCEPTIONAL, _hit(both, max(own, 1)), rolls)


def result(rules: Rules, both: Pools, tried: Attempt, source: Random | None) -> Result | None:
    """None if what is given does not settle it. Without a `source`, nothing is rolled."""
    if tried.succeeded and not rules.ruleset.rolls_dice:
        return _won(rules, both, None)
    if tried.succeeded is not None:
        points = max(tried.successes or 1, 1)
        return Result(tried.succeeded, damage=_hit(both, points) if tried.succeeded else 0)
    if not rules.ruleset.rolls_dice:
        return thrown(rules, both, tried.throw)
    typed = tried.successes is not None and not (tried.against and tried.target_successes is None)
    return _rolled(both, tried, source or Random(0)) if source or typed else None


def aftermath(rules: Rules, tried: Attempt, succeeded: bool) -> str:
    """The Condition that it leaves on her, if any."""
    if not tried.frenzy:
        return ""
    if not succeeded:
        return "frenzy"
    return "tempted" if "tempted" in rules.conditions else ""


def costs_humanity(tried: Attempt, succeeded: bool) -> bool:
    return bool(tried.breaking_point) and not succeeded
