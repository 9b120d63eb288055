"""A power's numbers for one character, each with the sum behind it."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from rulebook.character.sheet import Sheet
from rulebook.character.state import AT_REST, State
from rulebook.core.dice import Part
from rulebook.core.words import title
from rulebook.play import clash, durations, rolls
from rulebook.play.using import Choices
from rulebook.rulesets import describe
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.rules import Rules


@dataclass(frozen=True)
class PowerFigures:
    cost: str
    duration: str
    pool: list[Part]  # empty where nothing is rolled
    against: str
    clash: list[Part]


def power_figures(rules: Rules, sheet: Sheet, power: Power, state: State = AT_REST) -> PowerFigures:
    written = durations.of(rules, power)
    settled = durations.settle(written, sheet)
    against = ""
    if power.opposition and rolls.is_opposed(rules, power):
        contested = _("contested by %s + potency")
        resisted = _("less the target’s %s")
        wording = contested if power.opposition == "contested" else resisted
        against = wording % title(power.opposed_attribute or "")
    if power.against:
        against = _("against %s") % " + ".join(map(title, power.against))
    return PowerFigures(
        cost=describe.cost(power),
        # A length that goes by Blood Potency is known now; one that goes by the roll is not.
        duration=describe.duration(settled if written.endswith(":bp") else written),
        pool=rolls.own_pool(rules, sheet, state, power, Choices()).parts,
        against=against,
        clash=clash.base_pool(rules, sheet, power)
        + [Part(_("duration"), x.dice) for x in clash.bonuses(settled)],
    )


def summed(parts: list[Part]) -> str:
    return describe.terms(parts, "\xa0")  # so that no line ends between a name and its number
