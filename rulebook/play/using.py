"""Whether a power may be used, and what it costs."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from rulebook.character.sheet import Sheet, comes_with_dots, knows
from rulebook.character.state import State
from rulebook.character.trackers import vitae_per_turn
from rulebook.core.dice import AGAIN
from rulebook.core.refusals import Refusal, refuse
from rulebook.core.words import _
from rulebook.play import bodies, focus, harm
from rulebook.play.natures import natures_of
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.rules import Rules

SIGHTS = ("own-senses", "technology", "none")
MAX_WORDS = 1000  # characters
BY_TRACKERS = ("cannot-pay", "no-willpower")  # waived for a power used on an earlier night


@dataclass(frozen=True)
class User:
    name: str
    sheet: Sheet
    levels: Mapping[str, int] = field(default_factory=dict)  # the trackers
    transformed: bool = False
    vitae_this_turn: int | None = None  # None outside combat
    conditions: Collection[str] = ()


@dataclass(frozen=True)
class Target:
    name: str
    sheet: Sheet
    there: bool = True  # as far as the user can tell
    attending: bool = False  # to the user
    relents: bool = False
    resists: bool = False  # with a point of Willpower
    willpower: int = 0
    state: State = field(default_factory=State)


@dataclass(frozen=True)
class Choices:
    """The options for one use of a power."""

    sight: str = "own-senses"
    had_attention: bool = False
    unseen: bool = False  # the targets are told of the power, but not whose it is
    miles: float | None = None
    body_location: str = ""
    words: str = ""  # a command, a trigger or a planted memory
    weapon: bool = False
    vitae: int | None = None  # where the cost is a range; the least if not given
    willpower: int | None = None
    spend_willpower: bool = False  # for dice, on top of the cost
    specialty: bool = False  # one of hers fits
    again: int = AGAIN
    rote: bool = False
    ticks: Sequence[str] = ()
    modifier: int = 0
    target_modifier: int = 0
    difficulty: int | None = None  # in place of the defender's pool
    throw: str | None = None
    rouse_failures: int | None = None  # thrown by hand
    succeeded: bool | None = None  # decided at the table
    successes: int | None = None


def faults(power: Power, choices: Choices) -> Iterator[tuple[str, str]]:
    """Choices that mean nothing for this power, as field and message."""
    ranges = {"vitae": power.vitae, "willpower": power.willpower}
    ranges["rouse_failures"] = (0, power.rouse_checks + power.optional_rouse_checks)
    for name, (least, most) in ranges.items():
        if (chosen := getattr(choices, name)) is not None and not least <= chosen <= most:
            yield name, _("Choose from %(least)d to %(most)d.") % {"least": least, "most": most}


def price(power: Power, choices: Choices) -> dict[str, int]:
    willpower = choices.willpower or power.willpower[0]
    if choices.spend_willpower and (power.attribute or power.traits):
        willpower += 1
    return {
        "vitae": choices.vitae or power.vitae[0],
        "willpower": willpower,
    }


def usual_vitae(power: Power) -> int:
    """What a form suggests. Celerity's dots count for nothing spent, and its use needs a point."""
    needs_some = any("paid" in x.when for x in (*power.modifiers, *power.outcomes))
    return min(max(power.vitae[0], 1), power.vitae[1]) if needs_some else power.vitae[0]


def payment(
    rules: Rules, power: Power, choices: Choices, source: Random, in_combat: bool = False
) -> dict[str, int]:
    """How each tracker moves, whether or not the power works."""
    staining = any(rules.disciplines[x].stains for x in power.disciplines)
    may_tally = in_combat and not staining  # a Stain goes by the power's own check
    cost = harm.rouse_cost(rules, power.rouse_checks, choices.rouse_failures, may_tally, source)
    stains = power.stains
    if staining:
        stains += cost.get("hunger", 0)
    paid = {slug: -n for slug, n in price(power, choices).items()}
    return paid | cost | ({"stains": stains} if stains else {})


def knowing_refusals(rules: Rules, name: str, sheet: Sheet, power: Power) -> Iterator[Refusal]:
    if knows(rules, sheet, power):
        return
    facts = {"name": name, "power": power.name, "level": power.level}
    if comes_with_dots(rules, power):
        message = _("%(power)s is level %(level)d, above the dots of %(name)s. Choose another.")
        yield refuse("power-too-high", message, **facts)
    else:
        message = _("%(name)s has not learned %(power)s. Choose another.")
        yield refuse("power-not-known", message, **facts)


def over_a_turn(
    rules: Rules, name: str, sheet: Sheet, power: Power, choices: Choices
) -> Refusal | None:
    """In combat: the power alone costs more Vitae than any turn allows."""
    if rules.ruleset.fuel != "vitae":
        return None
    due = price(power, choices)["vitae"]
    limit = vitae_per_turn(rules, sheet)
    if due <= limit:
        return None
    message = _(
        "This costs %(due)d Vitae, and %(name)s can spend %(limit)d a turn. "
        "A storyteller rules on when it is paid."
    )
    return refuse("cannot-pay", message, name=name, due=due, limit=limit)


def cost_refusals(rules: Rules, user: User, power: Power, choices: Choices) -> Iterator[Refusal]:
    due = price(power, choices)
    if power.rouse_checks:
        yield from harm.check_rouse(user.name, user.levels)
    if due["willpower"] > user.levels.get("willpower", 0):
        message = _("%(name)s needs %(due)d Willpower for this. They must regain some first.")
        yield refuse("cannot-pay", message, name=user.name, due=due["willpower"])
    if rules.ruleset.fuel != "vitae" or not due["vitae"]:
        return
    if due["vitae"] > user.levels.get("vitae", 0):
        message = _("%(name)s needs %(due)d Vitae for this, and has %(held)d.")
        held = user.levels.get("vitae", 0)
        yield refuse("cannot-pay", message, name=user.name, due=due["vitae"], held=held)
    limit = vitae_per_turn(rules, user.sheet)
    if user.vitae_this_turn is not None and user.vitae_this_turn + due["vitae"] > limit:
        message = _("%(name)s can spend %(limit)d Vitae a turn. Wait for the next one.")
        waits = refuse("cannot-pay", message, name=user.name, limit=limit)
        yield over_a_turn(rules, user.name, user.sheet, power, choices) or waits


def target_refusals(
    rules: Rules, user: User, power: Power, target: Target, choices: Choices
) -> Iterator[Refusal]:
    names = {"user": user.name, "target": target.name}
    if not target.there:
        yield bodies.absence_refusal(rules, user.name)
    elif rules.ruleset.needs_line_of_sight and choices.sight != "own-senses":
        message = _("%(user)s must see %(target)s with their own senses. A camera will not do.")
        yield refuse("no-line-of-sight", message, **names)
    if focus.needs_focus(power) and not (target.attending or choices.had_attention):
        message = _("%(user)s needs their target’s attention: a gaze, a conversation or an attack.")
        yield refuse("no-focus", message, **names)
    if target.resists and target.willpower < 1:
        message = _("%(target)s has no Willpower left. They must resist without it.")
        yield refuse("no-willpower", message, **names)


def refusals(
    rules: Rules, user: User, power: Power, targets: Sequence[Target], choices: Choices
) -> list[Refusal]:
    found = [
        *knowing_refusals(rules, user.name, user.sheet, power),
        *bodies.check_able(user.name, user.conditions),
        *cost_refusals(rules, user, power, choices),
        *(no for target in targets for no in target_refusals(rules, user, power, target, choices)),
        *bodies.journey_refusals(
            rules, "out-of-body" in power.marks, choices.miles, choices.body_location
        ),
    ]
    if user.transformed and (choices.weapon or "weapon" in natures_of(rules, power)):
        found.append(bodies.weapon_refusal(user.name))
    return list(dict.fromkeys(found))
