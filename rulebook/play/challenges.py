"""A challenge: what is tried, and the two pools. `results` says what they come to."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from rulebook.character.in_force import InForce, in_force
from rulebook.character.sheet import Sheet, kind_of
from rulebook.character.state import Source, State
from rulebook.core.dice import WILLPOWER_DICE, Part, size
from rulebook.core.refusals import Refusal, refuse
from rulebook.core.value import Value
from rulebook.core.words import _, no_such, title
from rulebook.play import bodies, defending, harm
from rulebook.play.clash import potency
from rulebook.play.pools import (
    Pool,
    as_ruled,
    facts_about,
    pool_of,
    specialty_parts,
    stand_ins,
    terms,
    willpower,
)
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
    specialty: bool = False  # one of hers fits
    again: Literal[8, 9, 10] = 10
    rote: bool = False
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
    dodged: bool = False  # the target rolls against it, and takes nothing off it

    @property
    def lighter(self) -> int:
        """How much of a hit is one step lighter. Piercing goes through ballistic armour first."""
        if not (target := self.opposing.force):
            return 0
        if self.damage_kind != "lethal":
            return harm.eased(target, self.damage_kind)
        return max(self.opposing.total("ballistic") - self.own.total("piercing"), 0)

    @property
    def armour(self) -> int:
        piercing = max(self.own.total("piercing") - self.opposing.total("ballistic"), 0)
        armour = self.opposing.total("armour")
        return armour - min(piercing, max(armour, 0))

    @property
    def margin(self) -> int:
        """What weapons and powers add to a hit, less armour."""
        return self.own.total("damage") - self.armour

    @property
    def foregone(self) -> bool | None:
        """Whether it succeeds, where something in force settles that with no throw."""
        if self.own.because("fails") or self.opposing.because("succeeds"):
            return False
        return True if self.own.because("succeeds") or self.opposing.because("fails") else None

    @property
    def resistance(self) -> list[Part]:
        return as_resistance(self.opposing.parts) if self.damage_kind and not self.dodged else []

    @property
    def dice(self) -> list[Part]:
        return self.own.parts + self.resistance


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
    if tried.specialty and (tried.frenzy or tried.breaking_point):
        yield "specialty", _("No Specialty helps with this.")
    if tried.potency and not tried.traits:
        yield "potency", _("Potency is added only to some traits.")
    if tried.target_potency and not tried.against:
        yield "target_potency", _("Potency is added only to some traits.")
    foreign = ["throw", "difficulty"]
    if not ruleset.rolls_dice:
        foreign = ["successes", "target_successes", "breaking_point", "spend_willpower"]
        foreign += ["specialty", "again", "rote"]
    for name in foreign:
        if getattr(tried, name) != Attempt.model_fields[name].default:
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


def traits_of(rules: Rules, tried: Attempt) -> Sequence[str]:
    if tried.attack:
        return rules.tables.attacks[tried.attack].attribute, tried.attack
    return tried.traits


def _doing(rules: Rules, tried: Attempt, target: Party | None) -> list[str]:
    if tried.frenzy:
        return ["frenzy", *rules.tables.frenzy]
    if tried.breaking_point:
        return ["breaking-point"]
    attacking = ["attack", f"by-{tried.attack}"] if tried.attack else []
    return ["starts", *attacking, *_facts_about(rules, target)]


def own_pool(rules: Rules, party: Party, tried: Attempt, target: Party | None = None) -> Pool:
    """Before any Defence. A player's is made with no `target`, whose nature may be a secret."""
    facts = _doing(rules, tried, target)
    force = in_force(rules, party.sheet, party.state, facts, tried.ticks, tried.weapon)
    slugs = [next(iter(stand_ins(force, x)), x) for x in traits_of(rules, tried)]
    force = as_ruled(force.given(*slugs), tried.again, tried.rote)
    force = force.with_sources(Source("test", tried.name, outcomes=rules.tables.outcomes))
    base = [*terms(rules, party.sheet, slugs), *specialty_parts(tried.specialty)]
    if tried.frenzy:
        base = _frenzy(rules, party)
    if tried.breaking_point:
        base = _breaking_point(rules, party, tried.breaking_point)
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
    anyway: bool = False,
) -> Pool:
    """`anyway` is for a weapon so slow that she defends against it, whatever the attack."""
    facts = ["defence", f"against-{attack}", *_facts_about(rules, attacker)]
    force = in_force(rules, party.sheet, party.state, facts, ticks)
    if anyway or rules.tables.attacks[attack].defended:
        return defending.pool(force, modifier)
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
    kind = kinds[-2] if cuts or own.because("lethal") else kinds[0]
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


def _resisting(rules: Rules, target: Party, tried: Attempt, starter: Party | None = None) -> Pool:
    modifier = tried.target_modifier
    return opposing_traits(
        rules, target, tried.against, modifier, tried.ticks, starter, tried.target_potency
    )


def pools(rules: Rules, party: Party, tried: Attempt, target: Party | None) -> Pools:
    own = own_pool(rules, party, tried, target)
    modifier = tried.target_modifier
    if target and tried.attack:
        if own.because("ignores-armour"):
            target = _without_armour(rules, target)
        slow = bool(own.because("defended"))
        against = defence(rules, target, tried.attack, modifier, tried.ticks, party, slow)
        both = facing(own, against, _damage_kind(rules, tried, own, against, target))
        defended = slow or rules.tables.attacks[tried.attack].defended
        return replace(both, dodged=defended and defending.dodges(against.force))
    if target and tried.against:
        return facing(own, _resisting(rules, target, tried, party))
    base = tried.difficulty
    if tried.frenzy and base is None and not rules.ruleset.rolls_dice:
        base = rules.house.frenzy_difficulty
    return Pools(own, difficulty(base, own, modifier))


def as_each_knows(rules: Rules, party: Party, tried: Attempt, target: Party | None) -> Pools:
    """From the state that each side knows, and with nothing that goes by the other side."""
    own = own_pool(rules, party, tried)
    if target and tried.attack:
        slow = bool(own.because("defended"))
        against = defence(
            rules, target, tried.attack, tried.target_modifier, tried.ticks, anyway=slow
        )
        return Pools(own, against)
    if target and tried.against:
        return Pools(own, _resisting(rules, target, tried))
    return Pools(own)


def wins_tie(rules: Rules, pool: int, opposing: int) -> bool:
    """For whoever starts it."""
    return pool > opposing or (pool == opposing and rules.house.equal_pools == "attacker")


def aftermath(rules: Rules, tried: Attempt, succeeded: bool) -> str:
    """The Condition that it leaves on her, if any."""
    if not tried.frenzy:
        return ""
    if not succeeded:
        return "frenzy"
    return "tempted" if "tempted" in rules.conditions else ""


def costs_humanity(tried: Attempt, succeeded: bool) -> bool:
    return bool(tried.breaking_point) and not succeeded
