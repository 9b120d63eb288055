"""Modifiers and outcomes in words."""

from collections.abc import Iterable, Mapping
from itertools import groupby

from rulebook.core.dice import AGAIN, Quality
from rulebook.core.names import name_of
from rulebook.core.words import _, gettext_noop, title
from rulebook.rulesets import circumstances, describe
from rulebook.rulesets.catalogue import Gear, Listing
from rulebook.rulesets.modifiers import Clause, Modifier, Outcome
from rulebook.rulesets.remarks import translated
from rulebook.rulesets.rules import Rules

# The commonest changes are worded as what a player does: to add, and to take off.
POOL_STEPS = {
    "pool": (gettext_noop("add %s to her pool"), gettext_noop("take %s off her pool")),
    "other-pool": (
        gettext_noop("add %s to her opponent’s pool"),
        gettext_noop("take %s off her opponent’s pool"),
    ),
}
LIMITS = ("most-damage", "most-damage-taken")  # their amount is no step up or down


FIGURES = {
    "pool": gettext_noop("pool"),
    "other-pool": gettext_noop("the other side’s pool"),
    "stand-in": gettext_noop("use another Attribute or Skill instead"),
    "again": gettext_noop("dice roll again from"),
    "defence": gettext_noop("Defence"),
    "difficulty": gettext_noop("difficulty"),
    "critical": gettext_noop("pool, for criticals only"),
    "initiative": gettext_noop("Initiative"),
    "health": gettext_noop("Health"),
    "size": gettext_noop("Size"),
    "wound-penalty": gettext_noop("wound penalty eased by"),
    "injured-boxes": gettext_noop("Health boxes that give a wound penalty"),
    "potency": gettext_noop("Blood Potency"),
    "damage": gettext_noop("damage"),
    "most-damage": gettext_noop("damage at most"),
    "piercing": gettext_noop("armour pierced"),
    "armour": gettext_noop("armour"),
    "ballistic": gettext_noop("ballistic armour"),
    "aggravated-eased": gettext_noop("points of aggravated damage made lighter"),
    "damage-taken": gettext_noop("damage taken"),
    "most-damage-taken": gettext_noop("damage taken at most"),
    "hunger-taken": gettext_noop("Hunger from the next power"),
    "mending": gettext_noop("boxes mended"),
    "mending-checks": gettext_noop("cost of mending"),
    "feeding": gettext_noop("blood gained from feeding"),
    "immunity": gettext_noop("immune to"),
    "succeeds": gettext_noop("wins with no throw"),
    "fails": gettext_noop("loses with no throw"),
    "always-critical": gettext_noop("every hit is critical"),
    "never-critical": gettext_noop("no hit is critical"),
    "no-again": gettext_noop("tens do not roll again"),
    "rote": gettext_noop("rote"),
    "no-defence": gettext_noop("no Defence"),
    "half-defence": gettext_noop("half Defence"),
    "defended": gettext_noop("the target’s Defence counts"),
    "lethal": gettext_noop("does lethal damage"),
    "aggravated": gettext_noop("does aggravated damage"),
    "never-aggravated": gettext_noop("aggravated damage taken is one step lighter"),
    "ignores-armour": gettext_noop("ignores armour"),
    "free-surge": gettext_noop("the first Blood Surge of a frenzy is free"),
    "reminder": gettext_noop("a reminder"),
}
MOMENTS = {
    "works": gettext_noop("when the power is used"),
    "challenge": gettext_noop("in a challenge"),
    "turn": gettext_noop("each turn"),
    "rouse": gettext_noop("at each Rouse check"),
    "feed": gettext_noop("after feeding"),
    "end": gettext_noop("when the power is ended"),
}
MEASURE_NAMES = {
    "own": gettext_noop("its dots"),
    "potency": gettext_noop("Blood Potency"),
    "surge": gettext_noop("the Blood Surge bonus"),
    "bane-severity": gettext_noop("Bane Severity"),
    "successes": gettext_noop("its successes"),
}
HARM_NAMES = {"damage": gettext_noop("physical damage"), "wounds": gettext_noop("wound penalties")}


def condition(rules: Rules, slug: str) -> str:
    return rules.conditions[slug].name if slug in rules.conditions else name_of(slug)


def measure_name(slug: str) -> str:
    return _(MEASURE_NAMES[slug]) if slug in MEASURE_NAMES else name_of(slug)


def circumstance(slug: str) -> str:
    if slug in circumstances.WORDS:
        return _(circumstances.WORDS[slug])
    start, _hyphen, rest = slug.partition("-")
    if start == "by":
        return _("when she attacks with %s") % title(rest)
    if start == "against":
        return _("when she is attacked with %s") % title(rest)
    if start == "on":
        return _("against a %s") % translated(rest.replace("-", " "))
    return _("using %s") % title(slug)


def _signed(number: int) -> str:
    return f"{number:+d}".replace("-", "−")


def _amount(points: int, measure: str, times: float) -> str:
    """“2”, “Celerity”, or “1 + 2 × its dots”."""
    if not measure:
        return str(points)
    name = measure_name(measure)
    if abs(times) != 1:
        name = f"{abs(times):g} × {name}"
    sign = "−" if times < 0 else "+"
    return f"{points or ''} {sign} {name}".strip().removeprefix("+ ")


def step(tracker: str, by: int) -> str:
    return f"{name_of(tracker)} {_signed(by)}"


def quality(dice: Quality) -> list[str]:
    """Nothing for plain dice."""
    found = [_("%d-again") % dice.again] if dice.again < AGAIN else []
    if dice.again > AGAIN:
        found.append(_(FIGURES["no-again"]))
    return [*found, _(FIGURES["rote"])] if dice.rote else found


def rouse_checks(count: int) -> str:
    return _("a Rouse check") if count == 1 else _("%d Rouse checks") % count


def rouse_result(checks: int, cost: Mapping[str, int]) -> str:
    if "tally" in cost:
        return _("%s tallied") % rouse_checks(checks)
    if checks == 1:
        return _("Rouse check failed") if cost["hunger"] else _("Rouse check passed")
    return _("%(failed)d of %(n)d Rouse checks failed") % {"failed": cost["hunger"], "n": checks}


def _circumstances(clause: Clause) -> list[str]:
    ordered = sorted(clause.when, key=circumstances.group_of)
    found = [
        _(" or ").join(map(circumstance, group))
        for _name, group in groupby(ordered, circumstances.group_of)
    ]
    if clause.unless:
        found.append(_("but not %s") % _(" or ").join(map(circumstance, clause.unless)))
    is_later = isinstance(clause, Modifier)  # its box is on a challenge's page, not the power's
    asked = (
        (clause.tick, _("if “%s” is ticked then") if is_later else _("if “%s” is ticked")),
        (clause.unless_tick, _("unless “%s” is ticked")),
        (clause.choice, _("if “%s” is chosen")),
        (clause.option, _("with the option “%s”")),
    )
    return found + [words % translated(label) for label, words in asked if label]


def _sentence(start: str, clause: Clause) -> str:
    text = ", ".join([start, *_circumstances(clause)])
    return f"{text[0].upper()}{text[1:]}."


def _change(rules: Rules, clause: Modifier) -> str:
    name = _(FIGURES[clause.changes])
    if clause.to:
        harm = _(HARM_NAMES[clause.to]) if clause.to in HARM_NAMES else condition(rules, clause.to)
        return f"{name} {harm}"
    if clause.remark:
        return translated(clause.remark).removesuffix(".")
    if not clause.takes_amount:
        return name
    if clause.changes == "again":
        return quality(Quality(clause.by))[0]
    if clause.changes == "stand-in":
        is_attribute = clause.dots in circumstances.ATTRIBUTES
        words = _("%s in place of the Attribute") if is_attribute else _("%s in place of the Skill")
        return words % title(clause.dots)
    amount = _amount(clause.by, clause.dots, clause.times).replace("-", "−")
    if clause.changes in POOL_STEPS:
        add, take_off = POOL_STEPS[clause.changes]
        if clause.by <= 0 and (clause.times < 0 or not clause.dots):
            return _(take_off) % _amount(-clause.by, clause.dots, -clause.times)
        return _(add) % amount
    if clause.changes in LIMITS or amount.startswith("−"):
        return f"{name} {amount}"
    return f"{name} + {amount}" if clause.dots else f"{name} +{amount}"


def modifier(rules: Rules, clause: Modifier) -> str:
    """“Health +1.”, or “For the target: take 2 off her pool, using Wits.”"""
    change = _change(rules, clause)
    return _sentence(_("for the target: %s") % change if clause.on == "target" else change, clause)


def standing_changes(rules: Rules, clauses: Iterable[Modifier]) -> list[str]:
    """“Health +1”, for each that holds whatever the circumstances."""
    return [_change(rules, x) for x in clauses if not (x.remark or _circumstances(x))]


def _happenings(rules: Rules, clause: Outcome) -> list[str]:
    kind = describe.damage_kind(clause.kind or rules.ruleset.damage_kinds[0])
    if clause.kind == "same":
        kind = _("of the kind that was dealt")
    found = []
    if clause.damage or clause.dots:
        amount = _amount(clause.damage, clause.dots, clause.times)
        if clause.kind == "vitae":
            found.append(_("loses %s in Vitae") % amount)
        elif clause.dots == "successes":
            found.append(_("takes %(amount)s as %(kind)s") % {"amount": amount, "kind": kind})
        else:
            found.append(_("takes %s") % f"{amount} {kind}")
    if clause.heal or clause.heal_dots:
        healed = _amount(clause.heal, clause.heal_dots, clause.times)
        found.append(_("heals %s") % f"{healed} {kind}")
    for tracker in ("hunger", "vitae", "willpower", "stains", "humanity"):
        if by := getattr(clause, tracker):
            found.append(_("gets %s") % step(tracker, by))
    if clause.hunger_to is not None:
        found.append(_("is at Hunger %d") % clause.hunger_to)
    if clause.rouse_checks:
        found.append(_("makes %s") % rouse_checks(clause.rouse_checks))
    if clause.lifts:
        found.append(_("is no longer %s") % condition(rules, clause.lifts))
    if clause.condition:
        given = _("is %s") % condition(rules, clause.condition)
        found.append(
            f"{given} ({describe.duration(clause.duration)})" if clause.duration else given
        )
    return found


def outcome(rules: Rules, clause: Outcome) -> str:
    """“The target takes 2 aggravated, against a vampire.”"""
    who = _("the target") if clause.on == "target" else _("she")
    text = f"{who} {_(' and ').join(_happenings(rules, clause))}"
    moment = _(MOMENTS[clause.at])
    return _sentence(text if clause.at == "works" else f"{moment}, {text}", clause)


def of_entry(rules: Rules, entry: Listing) -> list[str]:
    found = [modifier(rules, x) for x in entry.modifiers]
    return found + [outcome(rules, x) for x in entry.outcomes]


def gear(rules: Rules, entry: Gear) -> str:
    """“Sturdy: Health +1.”"""
    return ": ".join(filter(None, (entry.name, " ".join(of_entry(rules, entry)))))
