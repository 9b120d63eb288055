"""Defence against an attack: its traits, what wears it down, and dodging."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulebook.character.in_force import InForce
from rulebook.core.dice import Part, size
from rulebook.core.refusals import Refusal, refuse
from rulebook.core.words import _
from rulebook.play import bodies
from rulebook.play.clash import rated
from rulebook.play.pools import Pool, pool_of, stand_ins

DODGING = "dodging"  # a Condition


def _rated(force: InForce, slug: str) -> Part:
    """With no penalty for being unskilled."""
    kind = "skill" if slug in force.rules.ruleset.skill_slugs else "attribute"
    return rated(force.rules, force.sheet, f"{kind}:{slug}")


def _trait(force: InForce, choice: Sequence[str]) -> str:
    """The lowest of the choice, unless a better one may stand in for it."""
    lowest = min(choice, key=lambda x: _rated(force, x).dice)
    return max([lowest, *stand_ins(force, lowest)], key=lambda x: _rated(force, x).dice)


def _losses(force: InForce, points: int) -> Iterator[Part]:
    """None takes it below nothing."""
    if because := force.because("no-defence"):
        yield Part(because, -points)
        return
    if because := force.because("half-defence"):
        yield Part(because, points // 2 - points)
        points //= 2
    yield Part(_("Attacks faced this turn"), -min(force.state.attacks_faced, points))


def dodges(force: InForce | None) -> bool:
    if not (force and force.rules.ruleset.rolls_dice):
        return False
    return DODGING in force.state.conditions and not force.because("no-defence")


def pool(force: InForce, modifier: int) -> Pool:
    slugs = [_trait(force, choice) for choice in force.rules.tables.defence]
    base = [_rated(force, slug) for slug in slugs]
    force = force.given(*slugs)
    # Where dice are rolled Defence is no pool, so what changes pools leaves it alone.
    figures = ["defence"] if force.rules.ruleset.rolls_dice else ["pool", "defence"]
    found = pool_of(force, base, modifier, figures, hindered=False)
    parts = [*found.parts, *(x for x in _losses(force, max(found.size, 0)) if x.dice)]
    if dodges(force):
        parts.append(Part(_("Dodge"), max(size(parts), 0)))
    return replace(found, parts=parts)


def check_dodge(name: str, force: InForce) -> Iterator[Refusal]:
    yield from bodies.check_able(name, force.state.conditions)
    if because := force.given("defence").because("no-defence"):
        message = _("%(name)s has no Defence to dodge with: %(because)s.")
        yield refuse("cannot-act", message, name=name, because=because)
