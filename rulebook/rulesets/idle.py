"""A modifier or an outcome that could never count, so that nobody writes one and trusts it."""

from collections.abc import Iterator

from rulebook.core.words import _
from rulebook.rulesets.catalogue import Discipline, Listing, Power, Trait
from rulebook.rulesets.modifiers import Modifier, Outcome
from rulebook.rulesets.rules import Rules

OF_POWERS = ("works", "end")  # moments that nothing else has


def has_dots(entry: Listing) -> bool:
    return isinstance(entry, Trait | Discipline)


def missing_trackers(rules: Rules) -> list[str]:
    """The fields of an outcome that mean nothing in this ruleset."""
    ruleset = rules.ruleset
    missing = ["vitae"] if ruleset.fuel == "hunger" else ["hunger", "hunger_to", "rouse_checks"]
    return missing if ruleset.has_stains else [*missing, "stains"]


def _of_other_entry(clause: Modifier | Outcome) -> Iterator[str]:
    moment = clause.at if isinstance(clause, Outcome) else ""
    if moment in OF_POWERS:
        yield _("Only a power is used or ended. Choose another moment.")
    elif clause.on == "target" and moment != "challenge":
        yield _("Outside a challenge, only a power has a target.")
    if clause.option:
        yield _("Only a power has options.")


def _of_power(power: Power, clause: Modifier | Outcome) -> Iterator[str]:
    if power.duration not in ("instant", "passive"):
        return
    if isinstance(clause, Modifier) and clause.on == "target":
        yield _("The power leaves nothing on its target. Give it a duration first.")
    if isinstance(clause, Outcome) and clause.at not in ("works", "challenge"):
        always_on_her = power.duration == "passive" and clause.on == "user" and clause.at != "end"
        if not always_on_her:
            yield _("That comes after the power is over. Give it a duration first.")


def reasons(rules: Rules, entry: Listing, clause: Modifier | Outcome) -> Iterator[str]:
    yield from _of_power(entry, clause) if isinstance(entry, Power) else _of_other_entry(clause)
    given = clause.model_dump(exclude_defaults=True)
    if "own" in (clause.dots, given.get("heal_dots")) and not has_dots(entry):
        yield _("This has no dots of its own. Name a trait.")
    if missing := [name for name in missing_trackers(rules) if name in given]:
        yield _("This ruleset has no use for “%s”.") % missing[0]
    if {*clause.when} & {*clause.unless}:
        yield _("A circumstance cannot be both needed and ruled out.")
