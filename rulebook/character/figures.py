"""Health and Initiative, term by term. Every screen, ruling and printed page gets them here."""

from rulebook.character.in_force import InForce, in_force
from rulebook.character.sheet import Sheet, trait_name
from rulebook.character.state import AT_REST, State
from rulebook.core.dice import Part, size
from rulebook.core.words import _
from rulebook.rulesets.rules import Formula, Rules


def _terms(rules: Rules, sheet: Sheet, formula: Formula) -> list[Part]:
    rated = [x for x in formula.traits if sheet.rating(x)]
    return [Part(trait_name(rules, x), sheet.rating(x)) for x in rated]


def body_size(force: InForce) -> int:
    return force.rules.ruleset.health.base + force.total("size")


def health(rules: Rules, sheet: Sheet, state: State = AT_REST) -> list[Part]:
    force = in_force(rules, sheet, state)
    base = Part(_("Size") if rules.ruleset.rolls_dice else _("Base"), body_size(force))
    return [*_terms(rules, sheet, rules.ruleset.health), base, *force.parts("health")]


def boxes(parts: list[Part]) -> int:
    return max(size(parts), 1)


def health_boxes(rules: Rules, sheet: Sheet, state: State = AT_REST) -> int:
    return boxes(health(rules, sheet, state))


def initiative_modifiers(rules: Rules, sheet: Sheet, state: State) -> list[Part]:
    return in_force(rules, sheet, state).parts("initiative")


def initiative(rules: Rules, sheet: Sheet, state: State = AT_REST) -> list[Part]:
    """Before any die."""
    base = _terms(rules, sheet, rules.ruleset.initiative)
    return [*base, *initiative_modifiers(rules, sheet, state)]
