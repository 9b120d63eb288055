"""What wounds do, how they mend, and what a Rouse check costs."""

from collections.abc import Iterator, Mapping
from random import Random

from rulebook.character import figures, trackers
from rulebook.character.in_force import InForce
from rulebook.character.sheet import Sheet
from rulebook.character.state import Source, source_of
from rulebook.character.trackers import MAX_HUNGER
from rulebook.character.wounds import Wounds
from rulebook.core.refusals import Refusal, refuse
from rulebook.core.words import _
from rulebook.play.bodies import counts_as_mortal
from rulebook.rulesets import sentences
from rulebook.rulesets.modifiers import HARMS, Modifier
from rulebook.rulesets.rules import Rules

COLLAPSES = TORPOR, UNCONSCIOUS = "torpor", "unconscious"
RESONANCE = "resonance-"  # how the Condition that notes her last meal begins


def _falls_to_torpor(rules: Rules, sheet: Sheet) -> bool:
    return sheet.creature == "vampire" and not counts_as_mortal(rules, sheet)


def wounds_of(force: InForce) -> Wounds:
    boxes = figures.health_boxes(force.rules, force.sheet, force.state)
    return trackers.wounds(force.rules, force.sheet, force.state.counters, boxes)


def penalty(force: InForce) -> int | None:
    """To every pool. It is 0 where she is only Injured, and None where wounds do not tell."""
    table = force.rules.ruleset.wound_penalties
    if not any(trackers.damage(force.rules, force.sheet, force.state.counters).values()):
        return None
    left = max(wounds_of(force).left - force.total("injured-boxes"), 0)
    if left >= len(table) or force.immunity("wounds"):
        return None
    if not table[left]:
        return None if force.immunity("injured") else 0
    return min(table[left] + force.total("wound-penalty"), 0) or None


def hindrances(force: InForce) -> list[Source]:
    """Her wounds, as a source of modifiers like any other."""
    if (points := penalty(force)) is None:
        return []
    if points:
        return [Source("wounds", _("Wounds"), [Modifier(changes="pool", by=points)])]
    if "injured" in force.state.conditions:
        return []
    return [source_of(force.rules.conditions["injured"])]


def check_immunity(name: str, force: InForce, condition: str) -> Iterator[Refusal]:
    if condition not in HARMS and (because := force.immunity(condition)):
        message = _("%(name)s is immune to %(condition)s, by %(power)s.")
        named = sentences.condition(force.rules, condition)
        yield refuse("immune", message, name=name, condition=named, power=because)


def kind_suffered(force: InForce, kind: str) -> str:
    kinds = force.rules.ruleset.damage_kinds
    return kinds[-2] if kind == kinds[-1] and force.because("never-aggravated") else kind


def suffered(force: InForce, points: int) -> int:
    """What she takes of so much damage from a blow or a power, once armour has come off it."""
    if points <= 0 or force.immunity("damage"):
        return 0
    limits = [x.amount for x in force.of("most-damage-taken")]
    return max(min([points + force.total("damage-taken"), *limits]), 0)


def by_kind(rules: Rules, kind: str, points: int, lighter: int) -> dict[str, int]:
    """So much damage, of which some is one step lighter. The worst comes first."""
    kinds = rules.ruleset.damage_kinds
    less = min(lighter, points) if kind != kinds[0] else 0
    found = {kind: points - less, kinds[kinds.index(kind) - 1]: less}
    return {name: count for name, count in found.items() if count}


def eased(force: InForce, kind: str) -> int:
    """How many points of that kind she takes one step lighter."""
    is_worst = kind == force.rules.ruleset.damage_kinds[-1]
    return max(force.total("aggravated-eased"), 0) if is_worst else 0


def collapse(rules: Rules, sheet: Sheet, wounds: Wounds, overflowed: bool) -> str:
    """The Condition that such wounds bring, if any. `overflowed` is damage past a full track."""
    if wounds.left:
        return ""
    if not _falls_to_torpor(rules, sheet):
        return UNCONSCIOUS
    if rules.ruleset.wounds_worsen:
        return TORPOR if wounds.marks[0] != rules.ruleset.damage_kinds[0] else ""
    return TORPOR if overflowed else ""


def may_be_dying(rules: Rules, sheet: Sheet, wounds: Wounds) -> bool:
    """Whether a storyteller should be asked. No damage kills by itself."""
    frail = not (rules.ruleset.wounds_worsen or _falls_to_torpor(rules, sheet))
    return not wounds.left and (frail or wounds.marks[0] == rules.ruleset.damage_kinds[-1])


def failed_checks(rules: Rules, checks: int, source: Random) -> int:
    return sum(source.random() >= rules.house.rouse_success_chance for _check in range(checks))


def check_rouse(name: str, counters: Mapping[str, int]) -> Iterator[Refusal]:
    if counters.get("hunger") == MAX_HUNGER:
        message = _("%(name)s is at Hunger 5 and can make no Rouse check. They must feed first.")
        yield refuse("cannot-pay", message, name=name)


def mending_rates(force: InForce) -> dict[str, int]:
    """The boxes of each kind that one mending would heal. Nothing takes that below one."""
    ruleset = force.rules.ruleset
    force = force.given("mend")
    rates = ruleset.mended_by_vitae
    if ruleset.blood_potency:
        rates = {ruleset.damage_kinds[0]: force.blood.mend}
    return {kind: max(rate + force.total("mending"), 1) for kind, rate in rates.items()}


def mending(rates: Mapping[str, int], damage: Mapping[str, int]) -> dict[str, int]:
    """Empty if it would heal nothing."""
    kind = next((kind for kind in damage if damage[kind] and kind in rates), "")
    return {kind: min(rates[kind], damage[kind])} if kind else {}


def check_mend(
    rules: Rules, name: str, sheet: Sheet, counters: Mapping[str, int]
) -> Iterator[Refusal]:
    yield from check_rouse(name, counters)
    if counters.get("vitae") == 0:
        yield refuse("cannot-pay", _("%(name)s has no Vitae. They must feed first."), name=name)
    if sheet.rating("flaw:mortal-frailty"):
        yield refuse(
            "cannot-mend", _("%(name)s has Mortal Frailty, and heals as mortals do."), name=name
        )


def rouse_cost(
    rules: Rules, checks: int, failures: int | None, in_combat: bool, source: Random
) -> dict[str, int]:
    """`failures` were thrown by hand. Otherwise the checks are tallied, or thrown here."""
    if failures is None and in_combat and rules.house.tally_rouse_checks:
        return {"tally": checks}
    return {"hunger": failed_checks(rules, checks, source) if failures is None else failures}


def tally_is_lost(rules: Rules, tally: int, throw: str) -> bool:
    return throw == "loss" or (throw == "tie" and tally >= rules.house.tally_lost_on_tie)


def hunger_floor(force: InForce, killed: bool = False) -> int:
    """Only a kill takes Hunger below what her Blood Potency allows."""
    if killed or not force.rules.ruleset.blood_potency:
        return 0
    return force.blood.hunger_floor


def feeding(counters: Mapping[str, int], amount: int, floor: int) -> dict[str, int]:
    if "hunger" not in counters:
        return {"vitae": amount}
    return {"hunger": -max(min(amount, counters["hunger"] - floor), 0)}
