"""From who clashes with what, to contestants and their pools. Nothing here is stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import Character
from conflicts.models import Contestant, Effect
from rulebook.core.dice import Part
from rulebook.core.refusals import Refusal
from rulebook.core.words import no_such
from rulebook.play import clash, durations, odds, throws
from rulebook.play.clash import MAX_CONTESTANTS, MAX_DICE, Basis
from rulebook.play.using import knowing_refusals
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.rules import Rules


@dataclass(frozen=True)
class Side:
    """A character and one of: a power, a basis, or an effect of theirs."""

    character: Character
    power: str = ""
    basis: Basis | None = None
    effect: Effect | None = None
    name: str = ""  # of a power outside the catalogue
    duration: str = ""
    present: bool = True
    aware: bool = False
    willpower: bool | None = None
    modifier: int = 0


def _fault(message: str, **facts: object) -> ValidationError:
    return ValidationError({"contestants": message % facts})


def check_basis(rules: Rules, character: Character, basis: Basis | None, field: str) -> None:
    if basis and basis.trait and not clash.find_trait(rules, character.sheet, basis.trait):
        message = _("%(name)s has no trait “%(trait)s”.")
        raise ValidationError({field: message % {"name": character, "trait": basis.trait}})


def _source(rules: Rules, side: Side) -> Power | Basis:
    if effect := side.effect:
        if effect.user_id != side.character.pk:
            raise _fault(_("That effect is not the work of %(name)s."), name=side.character)
        own = Basis(**effect.basis) if effect.basis else None
        return own or rules.powers.get(effect.power) or Basis(resistance=True)
    if not side.character.is_active:
        message = _("%(name)s is out of play. Only an effect that they left can clash.")
        raise _fault(message, name=side.character)
    if bool(side.power) == bool(side.basis):
        raise _fault(_("Give %(name)s either a power or a basis."), name=side.character)
    check_basis(rules, side.character, side.basis, "contestants")
    if source := side.basis or rules.powers.get(side.power):
        return source
    raise ValidationError({"contestants": no_such(side.power)})


def contestant(rules: Rules, side: Side, place: int = 0) -> Contestant:
    sheet = side.character.sheet
    source = _source(rules, side)
    if side.effect:
        power = side.effect.power
        name = side.effect.name
        duration = side.effect.duration
    elif isinstance(source, Power):
        power = source.slug
        name = source.name
        duration = durations.of(rules, source)
    else:
        power = ""
        name = side.name or _("Another power")
        duration = durations.OPEN_ENDED
    modifier = [Part(_("Modifier"), side.modifier)] if side.modifier else []
    return Contestant(
        chronicle_id=side.character.chronicle_id,
        place=place,
        character=side.character,
        power=power,
        name=name,
        effect=side.effect,
        terms=clash.base_pool(rules, sheet, source) + modifier,
        duration=durations.settle(side.duration or duration, sheet),
        present=side.present and side.character.is_active,
        aware=side.aware,
        willpower=side.willpower,
        thrown=rules.house.clash_by == "throw",
    )


def pools(contestants: Sequence[Contestant]) -> list[int]:
    return [x.pool or 0 for x in contestants]


def check_pools(contestants: Sequence[Contestant]) -> None:
    if max(pools(contestants)) > MAX_DICE:
        raise _fault(_("A pool may hold %(most)d dice at most."), most=MAX_DICE)


def check_number(sides: int) -> None:
    if not 2 <= sides <= MAX_CONTESTANTS:
        raise _fault(_("A clash takes from 2 to %(most)d contestants."), most=MAX_CONTESTANTS)


def line_up(rules: Rules, sides: Sequence[Side]) -> list[Contestant]:
    check_number(len(sides))
    if len({side.character.pk for side in sides}) < len(sides):
        raise _fault(_("Nobody clashes with themselves. Name each character once."))
    contestants = [contestant(rules, side, place) for place, side in enumerate(sides)]
    check_pools(contestants)
    return contestants


def willpower_refusals(rules: Rules, contestants: Sequence[Contestant]) -> Iterator[Refusal]:
    for x in contestants:
        if x.willpower:
            left = x.character.counters(rules)["willpower"]
            yield from clash.willpower_refusals(x.character.name, left, x.present, x.aware)


def refusals(rules: Rules, contestants: Sequence[Contestant]) -> Iterator[Refusal]:
    for x in contestants:
        if x.power and not x.effect:
            power = rules.powers[x.power]
            yield from knowing_refusals(rules, x.character.name, x.character.sheet, power)
    yield from willpower_refusals(rules, contestants)


def still_in(contestants: Sequence[Contestant]) -> list[Contestant]:
    if contestants[0].thrown:
        return [x for x in contestants if all(bout.won for bout in x.results)]
    return [contestants[who] for who in clash.leaders([x.rolls for x in contestants])]


def with_chances(rules: Rules, contestants: Sequence[Contestant]) -> Sequence[Contestant]:
    """Each one's chance from here: nothing for those whom an earlier round has put out."""
    tied = still_in(contestants)
    chances = throws.chances(rules, pools(tied)) if tied[0].thrown else odds.chances(pools(tied))
    found = dict(zip([x.place for x in tied], chances, strict=True))
    for x in contestants:
        x.chance = found.get(x.place, 0.0)
    return contestants
