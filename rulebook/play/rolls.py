"""Whether a power works: its pool, what opposes it, and the dice or the throw."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from rulebook.character.in_force import InForce, in_force
from rulebook.character.sheet import Sheet
from rulebook.character.state import AT_REST, Source, State
from rulebook.core.dice import AGAIN, EXCEPTIONAL, WILLPOWER_DICE, Part, Roll, roll, size
from rulebook.core.words import _
from rulebook.play import challenges, focus, results
from rulebook.play.challenges import Party, Pools
from rulebook.play.clash import rated
from rulebook.play.pools import SURGE, Pool, as_ruled, facts_about, pool_of, specialty_parts, terms
from rulebook.play.using import Choices, Target
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.circumstances import ATTRIBUTES
from rulebook.rulesets.rules import Rules

WILLPOWER_RESISTANCE = 2


def is_rolled(rules: Rules, power: Power) -> bool:
    return rules.ruleset.rolls_dice and bool(power.attribute or power.traits)


def is_thrown(rules: Rules, power: Power) -> bool:
    return not rules.ruleset.rolls_dice and bool(power.traits)


def needs_ruling(rules: Rules, power: Power) -> bool:
    """A rite is an extended roll, for which the catalogue has no pool. The table makes it."""
    return rules.ruleset.rolls_dice and power.kind == "rite" and not is_rolled(rules, power)


def traits_of(power: Power) -> list[str]:
    return [*(power.traits or filter(None, (power.attribute, power.skill)))]


def is_opposed(rules: Rules, power: Power) -> bool:
    return is_rolled(rules, power) and bool(power.opposition or power.against)


def is_against_another(power: Power) -> bool:
    """Somebody resists it, or must attend to it."""
    return bool(power.opposition or power.against or power.attack) or focus.needs_focus(power)


def pool(rules: Rules, sheet: Sheet, power: Power) -> list[Part]:
    """Her traits for it. Dice add all dots in the Discipline. Empty where it simply works."""
    if power.traits or not is_rolled(rules, power):
        return terms(rules, sheet, power.traits)
    parts = terms(rules, sheet, filter(None, (power.attribute, power.skill)))
    pick = max if power.pool_takes == "higher" else min
    discipline = pick(power.pool_disciplines or power.disciplines, key=sheet.dots)
    return [*parts, rated(rules, sheet, f"discipline:{discipline}")]


def _is_resisted(power: Power) -> bool:
    return power.opposition == "resisted" and not power.against


def _party(target: Target) -> Party:
    """Her Blood Surge is left alone, since its going would betray a secret power."""
    state = replace(target.state, conditions={*target.state.conditions} - {SURGE})
    return Party(target.name, target.sheet, state)


def bearing_on(rules: Rules, target: Target, power: Power, ticks: Sequence[str]) -> InForce:
    """She defends against a power that is an attack, and resists any other."""
    facts = ["resists", *power.against]
    if power.attack:
        facts = ["defence", f"against-{power.attack}"]
    return in_force(rules, target.sheet, _party(target).state, facts, ticks)


def _resistance(force: InForce, attribute: str) -> list[Part]:
    """It is no roll, so only what changes the Attribute itself counts."""
    changing = [x for x in force.of("pool") if ATTRIBUTES.intersection(x.modifier.when)]
    rating = rated(force.rules, force.sheet, f"attribute:{attribute}")
    return [rating, *(Part(x.source.name, x.amount) for x in changing if x.amount)]


def defence(rules: Rules, target: Target, power: Power, choices: Choices) -> Pool:
    """What the victim rolls in a contest, or takes off the pool in a resisted roll."""
    if not is_opposed(rules, power) or target.relents:
        return Pool()
    against = power.against or (power.opposed_attribute or "",)
    if _is_resisted(power):
        force = bearing_on(rules, target, power, choices.ticks).given(*against)
        found = Pool(_resistance(force, against[0]), force)
    else:
        found = challenges.opposing_traits(
            rules, _party(target), against, ticks=choices.ticks, with_potency=not power.against
        )
    parts = [*found.parts]
    if target.resists:
        spent = WILLPOWER_RESISTANCE if _is_resisted(power) else WILLPOWER_DICE
        parts.append(Part(_("Willpower"), spent))
    if choices.target_modifier:
        parts.append(Part(_("Modifier"), choices.target_modifier))
    return replace(found, parts=parts)


@dataclass(frozen=True)
class TargetResult:
    """How it went for one target. `parts` and `roll` are theirs, in a contest."""

    succeeded: bool
    parts: list[Part]
    roll: Roll | None = None
    critical: bool = False


@dataclass(frozen=True)
class PowerResult:
    succeeded: bool
    own: Pool
    resistance: list[Part]  # what the best defended victim takes off it
    roll: Roll | None
    fates: list[TargetResult]
    difficulty: int | None = None
    critical: bool = False  # against nobody


def own_pool(
    rules: Rules,
    sheet: Sheet,
    state: State,
    power: Power,
    choices: Choices,
    target: Target | None = None,
) -> Pool:
    """A player's is made with no `target`, whose nature may be a secret."""
    if not (parts := pool(rules, sheet, power)):
        return Pool()
    if choices.spend_willpower and is_rolled(rules, power):
        parts.append(Part(_("Willpower"), WILLPOWER_DICE))
    parts += specialty_parts(choices.specialty)
    facts = ["starts", "any-power", *traits_of(power)]
    if power.against or power.opposition or target:
        facts.append("power")
    if power.attack:
        facts += ["attack", f"by-{power.attack}"]
    if target:
        facts += facts_about(rules, target.sheet, target.state)
    force = in_force(rules, sheet, state, facts, choices.ticks)
    force = as_ruled(force, choices.again, choices.rote)
    if power.duration == "instant":  # it leaves no effect, so its modifiers are for this challenge
        own = [x for x in power.modifiers if x.on == "user" and not x.tick]
        force = force.with_sources(Source(power.slug, power.name, own))
    return pool_of(force, parts, choices.modifier)


def _opposing_pool(
    rules: Rules, user: Party, own: Pool, power: Power, target: Target | None, choices: Choices
) -> Pool:
    """Empty where a storyteller has yet to supply it."""
    modifier = choices.target_modifier
    if choices.difficulty is not None:
        return challenges.difficulty(choices.difficulty, own, modifier)
    options = (modifier, choices.ticks, user)
    if target and power.attack:
        return challenges.defence(rules, _party(target), power.attack, *options)
    if target and power.against:
        return challenges.opposing_traits(rules, _party(target), power.against, *options)
    harder = terms(rules, user.sheet, filter(None, [power.harder_by]))
    return challenges.difficulty(power.difficulty, own, modifier, *harder)


def resisting(rules: Rules, user: Party, power: Power, target: Target, choices: Choices) -> Pool:
    """The side of a target who has a pool against it, before what the user's side adds to that."""
    if is_thrown(rules, power):
        return _opposing_pool(rules, user, Pool(), power, target, choices)
    return defence(rules, target, power, choices)


def taken_off(power: Power, resistance: Sequence[Part]) -> list[Part]:
    """What a victim's resistance takes off the user's dice. In a contest it takes nothing."""
    if not _is_resisted(power):
        return []
    return [Part(_("Target’s %(trait)s") % {"trait": x.name}, -x.dice) for x in resistance]


def pools(
    rules: Rules, user: Party, power: Power, target: Target | None, choices: Choices
) -> Pools:
    """Both sides of a power against one target, or against nobody."""
    own = own_pool(rules, user.sheet, user.state, power, choices, target)
    if is_thrown(rules, power):
        return challenges.facing(own, _opposing_pool(rules, user, own, power, target, choices))
    return Pools(own, defence(rules, target, power, choices) if target else Pool())


def faults(
    rules: Rules, user: Party, power: Power, targets: Sequence[Target], choices: Choices
) -> Iterator[tuple[str, str]]:
    """Field and message for a throw that cannot settle it, or dice that it does not have."""
    if choices.throw and rules.ruleset.rolls_dice:
        yield challenges.foreign_to(rules, "throw")
    asked = {"specialty": choices.specialty, "again": choices.again != AGAIN, "rote": choices.rote}
    if not is_rolled(rules, power):
        yield from ((x, _("This power rolls no dice.")) for x in asked if asked[x])
    if is_thrown(rules, power) and choices.throw == "tie" and choices.succeeded is None:
        resisting = [x for x in targets if not x.relents] if targets else [None]
        if not all(pools(rules, user, power, x, choices).opposing.parts for x in resisting):
            yield challenges.unsettled(choices.throw)


def _throw(
    rules: Rules, user: Party, own: Pool, power: Power, targets: Sequence[Target], choices: Choices
) -> PowerResult:
    def fate(target: Target | None) -> TargetResult:
        if target and target.relents:
            return TargetResult(True, [])
        both = pools(rules, user, power, target, choices)
        if choices.succeeded is not None:
            return TargetResult(choices.succeeded, both.opposing.parts)
        result = results.thrown(rules, both, choices.throw or "win") or results.Result(False)
        return TargetResult(result.succeeded, both.opposing.parts, critical=result.critical)

    fates = list(map(fate, targets))
    if fates:
        return PowerResult(any(x.succeeded for x in fates), own, [], None, fates)
    alone = fate(None)
    difficulty = size(alone.parts) if alone.parts else None
    return PowerResult(alone.succeeded, own, [], None, [], difficulty, alone.critical)


def attempt(
    rules: Rules,
    sheet: Sheet,
    power: Power,
    targets: Sequence[Target],
    choices: Choices,
    source: Random,
    state: State = AT_REST,
) -> PowerResult:
    only_target = targets[0] if len(targets) == 1 else None
    own_side = own_pool(rules, sheet, state, power, choices, only_target)
    if is_thrown(rules, power):
        return _throw(rules, Party("", sheet, state), own_side, power, targets, choices)
    parts = own_side.parts
    defences = [defence(rules, target, power, choices) for target in targets]
    resistance = taken_off(power, max(defences, key=lambda x: x.size, default=Pool()).parts)

    own = None
    if choices.successes is not None:
        own = Roll(None, choices.successes)
    elif parts and choices.succeeded is None:
        own = roll(size(parts + resistance), source, own_side.quality)
    needed = max(power.target_successes, 1) if needs_ruling(rules, power) else 1
    reached = not own or own.successes >= needed
    works = reached if choices.succeeded is None else choices.succeeded
    exceptional = bool(own and own.successes >= EXCEPTIONAL)

    def fate(target: Target, opposing: Pool) -> TargetResult:
        theirs = [] if _is_resisted(power) else opposing.parts
        if not (own and theirs) or choices.succeeded is not None:
            return TargetResult(works or target.relents, theirs, critical=exceptional)
        against = roll(size(theirs), source, opposing.quality)
        wins = own.successes > against.successes  # a tie is the defender's
        return TargetResult(wins, theirs, against, exceptional)

    fates = list(map(fate, targets, defences))
    succeeded = any(x.succeeded for x in fates) if fates else works
    return PowerResult(succeeded, own_side, resistance, own, fates, critical=exceptional)


def sign_of_the_beast(signs: Sequence[str], source: Random) -> str:
    return source.choice(signs) if signs else _("The lights flicker.")
