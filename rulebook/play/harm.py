"""What wounds do, how they mend, and what a Rouse check costs."""

from collections.abc import Iterator, Mapping
from random import Random

from rulebook.character.sheet import Sheet
from rulebook.character.trackers import MAX_HUNGER
from rulebook.character.wounds import Wounds
from rulebook.core.refusals import Refusal, refuse
from rulebook.core.words import _
from rulebook.play.bodies import counts_as_mortal
from rulebook.rulesets.rules import Blood, Rules

COLLAPSES = TORPOR, UNCONSCIOUS = "torpor", "unconscious"
RESONANCE = "resonance-"  # how the Condition that notes her last meal begins


def blood(rules: Rules, sheet: Sheet) -> Blood:
    table = rules.ruleset.blood_potency
    return table[min(sheet.potency, max(table))]


def _falls_to_torpor(rules: Rules, sheet: Sheet) -> bool:
    return sheet.creature == "vampire" and not counts_as_mortal(rules, sheet)


def penalty(rules: Rules, wounds: Wounds) -> int | None:
    """To every pool. It is 0 where she is only Injured, and None where wounds do not tell."""
    table = rules.ruleset.wound_penalties
    return table[wounds.left] if wounds.marks and wounds.left < len(table) else None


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


def mending(rules: Rules, sheet: Sheet, wounds: Wounds) -> dict[str, int]:
    """What one Rouse check or one Vitae would heal. Empty if it would heal nothing."""
    ruleset = rules.ruleset
    rates = rules.ruleset.mended_by_vitae
    if ruleset.blood_potency:
        rates = {ruleset.damage_kinds[0]: blood(rules, sheet).mend}
    kind = next((kind for kind in rates if wounds.damage[kind]), "")
    return {kind: min(rates[kind], wounds.damage[kind])} if kind else {}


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


def feeding(
    rules: Rules, sheet: Sheet, counters: Mapping[str, int], amount: int, killed: bool
) -> dict[str, int]:
    """Only a kill takes Hunger below what her Blood Potency allows."""
    if "hunger" not in counters:
        return {"vitae": amount}
    floor = 0 if killed else blood(rules, sheet).hunger_floor
    return {"hunger": -max(min(amount, counters["hunger"] - floor), 0)}
